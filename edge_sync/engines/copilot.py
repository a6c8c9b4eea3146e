"""The GitHub Copilot CLI as an engine."""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edge_sync.engines import closing, copilot_command, copilot_login
from edge_sync.engines.environment import child_env
from edge_sync.engines.session import CUT_OFF, EMPTY, REFUSED, Session, advice
from edge_sync.engines.task import EngineError, LimitReached, Outcome, Task, Usage

DEFAULT_MODEL: str | None = None  # the CLI knows what the user's plan offers
SETUP = copilot_login.SETUP

# Not COPILOT_*: COPILOT_ALLOW_ALL would lift the limits and run the repository's hooks.
_VARIABLES = (
    "COPILOT_PROVIDER_*", "COPILOT_MODEL", "COPILOT_OFFLINE", "COPILOT_*CACHE_HOME",
    "COPILOT_GH_HOST", "GH_HOST", "GH_CONFIG_DIR",
    "DBUS_SESSION_BUS_ADDRESS",  # the way to the keychain on Linux
    "VOLTA_HOME", "ASDF_*_DIR", "MISE_*_DIR",  # for a launcher that a version manager installed
)  # fmt: skip
_VERBS = {"view": "read", "grep": "search", "rg": "search", "glob": "find", "create": "write"}
_UNKNOWN_FLAG = re.compile(r"(?:unexpected argument|unknown option) '(-[\w-]+)")
_NO_LOGIN = re.compile(r"^Error: .*authentication", re.I | re.M)
_FINISH_REASON = re.compile(rb'"finishReason":"(\w+)"')
_STOPS = {b"content_filter": REFUSED, b"length": CUT_OFF}


def credentials(env: Mapping[str, str]) -> str | None:
    copilot_command.program(env)  # without it, the advice to log in could not be followed
    return copilot_login.source(env)


def examine(env: Mapping[str, str], model: str | None) -> str:
    program = copilot_command.program(env)
    manual = _ask(program, "--help", env)
    for word in copilot_command.flags(env):
        flag = word.partition("=")[0]
        if flag.startswith("--") and not re.search(rf"{re.escape(flag)}(?![\w-])", manual):
            raise EngineError(copilot_command.lacking(flag, env))
    version = _ask(program, "--version", env).partition("\n")[0].rstrip(". \r")
    model = model or env.get("COPILOT_MODEL") or "its default model"
    return f"{version} ({program}); {model} with {credentials(env)}, which only a run can check"


def _ask(program: str, question: str, env: Mapping[str, str]) -> str:
    with tempfile.TemporaryDirectory() as home:
        quiet = child_env(env, *_VARIABLES) | {"COPILOT_HOME": home, "COPILOT_AUTO_UPDATE": "false"}
        try:
            answer = subprocess.check_output(
                [program, question],
                input=b"",
                stderr=subprocess.PIPE,
                cwd=home,
                env=quiet,
                timeout=60,
            )
        except (OSError, subprocess.SubprocessError):
            raise EngineError(f"`{program} {question}` fails; reinstall the Copilot CLI") from None
    return answer.decode(errors="replace")


def run(task: Task) -> Outcome:
    with Session(task) as session:
        usage_file = session.scratch / "usage.json"
        command = copilot_command.command(task, session.scratch, usage_file)
        env = child_env(task.env, *_VARIABLES) | {"COPILOT_AUTO_UPDATE": "false"}
        home = session.scratch / "home"
        env |= copilot_login.hand_over(task.env, home)
        talk = _Talk(session, task.model)
        if task.transcript:
            talk.hold([*command, "--continue"], env, task.prompt)
        else:
            instructions = closing.instructions(task, has_delete_tool=False)
            talk.hold(command, env, f"{instructions}\n\n{task.prompt}")
        while talk.error and talk.is_overloaded:  # the CLI gives up after some 15 seconds
            session.request_failed(talk.error, 500)
            talk.hold([*command, "--continue"], env, "The server failed. Go on.")
        _require_whole_answer(home)
        if session.exit_code:
            raise talk.error or _failure_to_start(session)
        if talk.is_working:
            raise talk.error or _failure(session, "it stopped before the agent had finished", 500)
        last_message = talk.last_message if talk.turns else "\n".join(session.plain_output)
        records = filter(Path.is_file, home.glob("session-state/*/*"))
        usage = _usage(usage_file, talk.turns, task.carried)
        return session.outcome(talk.model, usage, last_message, records)


def _require_whole_answer(home: Path) -> None:
    """Only the CLI's own log says why the model stopped: its output and exit code do not."""
    for log in home.rglob("events.jsonl"):
        reasons = _FINISH_REASON.findall(log.read_bytes())
        if reasons and reasons[-1] in _STOPS:
            raise EngineError(_STOPS[reasons[-1]])


@dataclass
class _Talk:
    """What the CLI's events have told us so far."""

    session: Session
    model: str | None
    turns: int = 0
    is_working: bool = False
    last_message: str = ""
    error: EngineError | None = None
    is_overloaded: bool = False
    calls: dict[str, tuple[str, str]] = field(default_factory=dict)

    def hold(self, command: list[str], env: Mapping[str, str], prompt: str) -> None:
        self.error, self.is_overloaded = None, False
        for event in self.session.events(command, env, prompt):
            self._follow(event["type"], event.get("data") or {})

    def _follow(self, kind: str, data: dict[str, Any]) -> None:
        if kind == "model.call_failure":
            status = data.get("statusCode")
            cause = f"its server answered HTTP {status}" if status else "its server gave no answer"
            self.session.request_failed(_failure(self.session, cause, status), status)
        elif kind == "assistant.message":
            self._message(data)
        elif kind.startswith("tool."):
            self._tool_event(kind, data)
        elif kind == "session.warning" and data.get("warningType") == "session_limits":
            # The CLI would exit 0, half done.
            raise LimitReached("max_cost_usd", self.session.task.limits)
        elif kind == "session.error":
            self._error(data)

    def _message(self, data: dict[str, Any]) -> None:
        self.session.request_answered()
        self.turns += 1
        self.model = data.get("model") or self.model
        self.last_message = data.get("content") or ""
        self.is_working = bool(data.get("toolRequests"))
        # The CLI has no turn limit of its own.
        if self.is_working and self.turns >= self.session.task.left.max_turns:
            raise LimitReached("max_turns", self.session.task.limits)

    def _tool_event(self, kind: str, data: dict[str, Any]) -> None:
        error = data.get("error") or {}
        if kind == "tool.execution_start":
            self.calls[data["toolCallId"]] = _action(data["toolName"], data.get("arguments"))
            self.session.doing(*self.calls[data["toolCallId"]])
        elif kind == "tool.execution_complete" and error.get("code") == "denied":
            self.session.denied(*self.calls.get(data["toolCallId"], ("use a tool", "")))

    def _error(self, data: dict[str, Any]) -> None:
        status = data.get("statusCode")
        self.is_overloaded = (status or 0) >= 500
        if self.turns and not (self.is_working or self.last_message.strip() or status):
            self.error = EngineError(EMPTY)
        else:
            self.error = _failure(self.session, data.get("message", ""), status or 400)


def _failure(session: Session, cause: str, status: int | None) -> EngineError:
    fix = advice(status, copilot_login.source(session.task.env))
    return session.error(f"Copilot failed: {cause.rstrip('. ')}; {fix}")


def _action(tool: str, arguments: object) -> tuple[str, str]:
    if isinstance(arguments, dict):
        return _VERBS.get(tool, tool), str(arguments.get("path") or arguments.get("pattern") or "")
    return "edit", ", ".join(re.findall(r"^\*\*\* \w+ File: (.+)", str(arguments), re.M))  # a patch


def _failure_to_start(session: Session) -> EngineError:
    output = "\n".join(session.plain_output)
    if flag := _UNKNOWN_FLAG.search(output):
        return session.error(copilot_command.lacking(flag[1], session.task.env))
    if _NO_LOGIN.search(output):
        source = credentials(session.task.env)
        return session.error(f"Copilot could not sign in with {source}; {SETUP}")
    # The rest of its words is advice for an interactive session.
    cause = "; ".join(re.findall(r"^Error: (.+?)\.?$", output, re.M)) or session.last_words()
    status = 404 if "--model" in cause else None if "sending request" in cause else 400
    return _failure(session, cause, status)


def _usage(file: Path, turns: int, carried: Usage) -> Usage:
    """The events hold no token counts."""
    report: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        report = json.loads(file.read_bytes())
    models = [metrics.get("usage", {}) for metrics in report.get("modelMetrics", {}).values()]
    cost = report.get("totalNanoAiu", 0) / 1e9 / copilot_command.CREDITS_PER_USD
    return Usage(
        input_tokens=sum(one.get("inputTokens", 0) for one in models) - carried.input_tokens,
        output_tokens=sum(one.get("outputTokens", 0) for one in models) - carried.output_tokens,
        cost_usd=cost - (carried.cost_usd or 0) if cost else None,
        turns=turns,
    )
