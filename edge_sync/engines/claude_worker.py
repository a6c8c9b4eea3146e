"""The process in which the Claude Agent SDK runs: an order on stdin, JSON lines on stdout."""

from __future__ import annotations

import asyncio
import json
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from claude_agent_sdk import (
    AssistantMessage,
    ClaudeAgentOptions,
    ClaudeSDKClient,
    McpSdkServerConfig,
    ResultMessage,
    SystemMessage,
    ToolUseBlock,
    create_sdk_mcp_server,
    tool,
)

from edge_sync.engines.task import Writable

_LONGEST_MESSAGE = 64_000_000  # the default, 1 MB, is less than an edit of a large file echoes


async def _work(order: dict[str, Any]) -> None:
    async with ClaudeSDKClient(_options(order)) as client:
        await client.query(order["prompt"])
        async for message in client.receive_response():
            if isinstance(message, AssistantMessage) and not message.error:
                calls = [(b.name, b.input) for b in message.content if isinstance(b, ToolUseBlock)]
                _tell("answer", {"calls": calls})
            elif isinstance(message, SystemMessage) and message.subtype == "api_retry":
                _tell("retry", message.data)
            elif isinstance(message, ResultMessage):
                _tell("result", asdict(message))


def _options(order: dict[str, Any]) -> ClaudeAgentOptions:
    writable = Writable.of(Path.cwd(), order["folders"], order["files"])
    # `Edit` rules govern Write too. They go in a file, as the flag splits paths at commas.
    allow = [f"Edit({_rule_path(folder)}/**)" for folder in writable.folders]
    allow += [f"Edit({_rule_path(file)})" for file in writable.files]
    settings = Path(order["scratch"], "settings.json")
    settings.write_text(json.dumps({"permissions": {"allow": allow}, "disableAllHooks": True}))
    return ClaudeAgentOptions(
        model=order["model"],
        system_prompt={"type": "file", "path": order["system"]},
        max_turns=order["max_turns"],
        max_budget_usd=order["max_cost_usd"],
        add_dirs=[order["stage"]],
        tools=["Read", "Grep", "Glob", "Edit", "Write"],
        mcp_servers={"files": _delete_tool(writable)},
        permission_mode="dontAsk",
        allowed_tools=["mcp__files__delete"],
        disallowed_tools=["Read(//**/.env*)"],
        settings=str(settings),
        setting_sources=[],  # none of the repository's hooks or instructions
        strict_mcp_config=True,
        verbatim_prompts=True,  # or `@path` in a diff would send that file
        extra_args={"no-session-persistence": None},
        max_buffer_size=_LONGEST_MESSAGE,
    )


def _rule_path(path: Path) -> str:
    """An absolute path as a permission rule spells it: a gitignore pattern within brackets."""
    pattern = re.sub(r"^/", "//", path.as_posix()).replace("[", "[[]").replace("*", "[*]")
    return re.sub(r"[()]", r"\\\g<0>", pattern)


def _delete_tool(writable: Writable) -> McpSdkServerConfig:
    @tool("delete", "Delete one of the files that you may edit.", {"path": str})
    async def delete(arguments: dict[str, Any]) -> dict[str, Any]:
        done = writable.delete(Path.cwd() / arguments["path"])
        if not done:
            _tell("denied", {"path": arguments["path"]})
        text = "Deleted." if done else "That is not a file that you may delete."
        return {"content": [{"type": "text", "text": text}], "is_error": not done}

    return create_sdk_mcp_server("files", tools=[delete])


def _tell(kind: str, facts: dict[str, Any]) -> None:
    print(json.dumps({**facts, "type": kind}, default=str), flush=True)


if __name__ == "__main__":
    sys.tracebacklimit = 0  # the last lines become the user's message
    asyncio.run(_work(json.load(sys.stdin.buffer)))
