"""The default engine: the Claude Agent SDK.

The SDK hands its whole environment on and cannot unset a variable, so it runs in a process of
its own (`claude_worker`), which has only what it needs.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from edge_sync.config import CLOUD_PREFIXES
from edge_sync.engines import closing
from edge_sync.engines.environment import child_env, python_path
from edge_sync.engines.providers import chosen_cloud
from edge_sync.engines.session import CUT_OFF, REFUSED, Session, advice
from edge_sync.engines.task import EngineError, LimitReached, Outcome, Task, Usage

if TYPE_CHECKING:
    from anthropic import Anthropic

DEFAULT_MODEL: str | None = "claude-opus-5-6"
SETUP = "set ANTHROPIC_API_KEY in the environment or in an untracked .env.local"

_KEYS = ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN")  # as the SDK ranks
_VARIABLES = (
    "ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_SKIP_*_AUTH", "CLAUDE_CODE_CLIENT_*",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS", "CLAUDE_CODE_GIT_BASH_PATH",
)  # fmt: skip
_NO_PROGRAM = (
    "the anthropic engine needs Claude Code, which the Claude Agent SDK does not bring on this"
    " platform; install it so that `claude` is on PATH, or pass `--engine copilot` or `builtin`"
)
_LIMITS = {"error_max_turns": "max_turns", "error_max_budget_usd": "max_cost_usd"}
_STOPS = {"refusal": REFUSED, "max_tokens": CUT_OFF, "model_context_window_exceeded": CUT_OFF}
_VERBS = {"Grep": "search", "Glob": "find"}
_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def credentials(env: Mapping[str, str]) -> str | None:
    return chosen_cloud(env) or next(filter(env.get, _KEYS), None)


def examine(env: Mapping[str, str], model: str | None) -> str:
    source, model = credentials(env), str(model or DEFAULT_MODEL)
    if source not in _KEYS[:2]:
        return f"{model} with {source}, which only a run can check"
    import anthropic

    try:
        with _client(env) as client:
            try:
                client.models.list(limit=1)
            except anthropic.NotFoundError:  # as from many a gateway
                return f"{model} with {source}; the server lists no models, so only a run can check"
            if not model.startswith("claude-"):
                return f"the server accepts {source}; only a run can check the name {model}"
            client.models.retrieve(model.removesuffix("[1m]"))
    except Exception as error:  # a mangled key or address fails in the HTTP client's own ways
        status = 401 if isinstance(error, UnicodeError) else getattr(error, "status_code", None)
        raise EngineError(_refusal(status, f"asked for {model}", env)) from None
    return f"the server accepts {source} and has {model}"


def _client(env: Mapping[str, str]) -> Anthropic:
    from anthropic import Anthropic

    headers = (line.partition(":") for line in env.get("ANTHROPIC_CUSTOM_HEADERS", "").splitlines())
    return Anthropic(
        api_key=env.get("ANTHROPIC_API_KEY", "").strip() or None,
        auth_token=env.get("ANTHROPIC_AUTH_TOKEN", "").strip() or None,
        base_url=env.get("ANTHROPIC_BASE_URL") or None,
        default_headers={name.strip(): value.strip() for name, _, value in headers if value},
        max_retries=0,
        timeout=10,
    )


def run(task: Task) -> Outcome:
    model = task.model or DEFAULT_MODEL
    with Session(task) as session:
        command = [sys.executable, "-P", "-m", f"{__name__}_worker"]
        result: dict[str, Any] = {}
        for event in session.events(command, _env(session), _order(session, model)):
            _follow(session, event)
            if event["type"] == "result":
                result = event
        if not result:
            raise session.error(
                f"the Claude Agent SDK stopped: {session.last_words()};"
                " if that repeats, reinstall edge-sync"
            )
        usage = _usage(result, task.carried)
        records = session.scratch.glob("config/projects/*/*.jsonl")
        return session.outcome(model, usage, result["result"] or "", records)


def _require_finished(session: Session, result: dict[str, Any]) -> None:
    if result["subtype"] in _LIMITS:
        raise LimitReached(_LIMITS[result["subtype"]], session.task.limits)
    if result["stop_reason"] in _STOPS:
        raise EngineError(_STOPS[result["stop_reason"]])
    if not result["is_error"]:
        return
    cause = result["result"] or " ".join(result["errors"] or [result["subtype"]])
    # The SDK asks the model to go on a few times, and then tells of the cut only in words.
    if "output token maximum" in cause:
        raise EngineError(f"{CUT_OFF}, or raise CLAUDE_CODE_MAX_OUTPUT_TOKENS")
    raise session.error(_refusal(result["api_error_status"], cause, session.task.env))


def _env(session: Session) -> dict[str, str]:
    env = session.task.env
    wanted = list(_VARIABLES)
    if cloud := chosen_cloud(env):
        wanted += [cloud, *(f"{prefix}*" for prefix in CLOUD_PREFIXES[cloud])]
    return child_env(env, *wanted) | {
        "PYTHONPATH": python_path(),
        "CLAUDE_CONFIG_DIR": str(session.scratch / "config"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
        "CLAUDE_CODE_RETRY_WATCHDOG": "1",  # it retries until our session gives up
        "CLAUDE_CODE_OVERLOADED_RETRY_BASE_DELAY_MS": "650",  # the seventh retry is at about 90 s
        "ENABLE_TOOL_SEARCH": "false",  # our tools must be in plain sight
        "CLAUDE_AGENT_SDK_MCP_NO_PREFIX": "1",  # and be `Read`, not `mcp__files__Read`
    }


def _order(session: Session, model: str | None) -> str:
    task = session.task
    # As an argument, a long system text would pass the operating system's limit.
    system = session.scratch / "system.md"
    system.write_bytes(closing.instructions(task, has_delete_tool=True).encode(errors="replace"))
    return json.dumps(
        {
            "stage": str(task.stage),
            "cwd": str(task.cwd),
            "folders": task.folders,
            "files": task.files,
            "scratch": str(session.scratch),
            "system": str(system),
            "prompt": task.prompt,
            "continues": bool(task.transcript),
            "has_gate": bool(task.gate),
            "model": model,
            "max_turns": task.left.max_turns,
            "max_cost_usd": task.max_cost_usd,
        },
        ensure_ascii=False,
    )


def _follow(session: Session, event: dict[str, Any]) -> None:
    if event["type"] == "answer":
        session.request_answered()
        for name, arguments in event["calls"]:
            session.doing(*_action(name, arguments))
    elif event["type"] == "denied":
        session.denied(*_action(event["tool"], event["arguments"]))
    elif event["type"] == "result":
        _require_finished(session, event)
    elif event["type"] == "no-program":
        raise EngineError(_NO_PROGRAM)
    elif event["type"] == "retry":
        status = event.get("error_status")
        error = session.error(_refusal(status, event.get("error", ""), session.task.env))
        if status in (401, 403):  # a wrong key does not come right
            raise error
        session.request_failed(error, status, event.get("retry_delay_ms", 0) / 1000)


def _action(tool: str, arguments: Mapping[str, object]) -> tuple[str, str]:
    target = arguments.get("file_path") or arguments.get("pattern") or arguments.get("path")
    return _VERBS.get(tool, tool.lower()), str(target or "")


def _refusal(status: int | None, detail: str, env: Mapping[str, str]) -> str:
    answer = f"answered HTTP {status}" if status else "gave no answer"
    detail = "" if detail in ("", "unknown") else f" ({detail})"
    return f"Claude's server {answer}{detail}; {advice(status, credentials(env))}"


def _usage(result: dict[str, Any], carried: Usage) -> Usage:
    tokens, cost = result["usage"] or {}, result["total_cost_usd"]
    return Usage(
        input_tokens=sum(tokens.get(kind) or 0 for kind in _INPUT_TOKENS),
        output_tokens=tokens.get("output_tokens") or 0,
        cost_usd=cost and cost - (carried.cost_usd or 0),
        turns=result["num_turns"],
    )
