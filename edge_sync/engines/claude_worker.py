"""The process in which the Claude Agent SDK runs: an order on stdin, JSON lines on stdout."""

from __future__ import annotations

import asyncio
import inspect
import json
import re
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from claude_agent_sdk import (
    AssistantMessage,
    ClaudeAgentOptions,
    ClaudeSDKClient,
    CLINotFoundError,
    ResultMessage,
    SdkMcpTool,
    SystemMessage,
    ToolUseBlock,
    create_sdk_mcp_server,
)

from edge_sync.engines import gate_tool
from edge_sync.engines.file_tools import Denied, FileTools
from edge_sync.engines.task import Writable

_LONGEST_MESSAGE = 64_000_000  # the default, 1 MB, is less than an edit of a large file echoes
_JSON_TYPES = {"str": "string", "int": "integer", "bool": "boolean"}


async def _work(order: dict[str, Any]) -> None:
    async with ClaudeSDKClient(_options(order)) as client:
        await client.query(order["prompt"])
        attempt = None
        async for message in client.receive_response():
            if isinstance(message, AssistantMessage) and not message.error:
                calls = [(b.name, b.input) for b in message.content if isinstance(b, ToolUseBlock)]
                _tell("answer", {"calls": calls})
                attempt = None
            elif isinstance(message, SystemMessage) and message.subtype == "api_retry":
                if message.data.get("attempt") != attempt:  # a long wait is told of again and again
                    _tell("retry", message.data)
                attempt = message.data.get("attempt")
            elif isinstance(message, ResultMessage):
                _tell("result", asdict(message))


def _options(order: dict[str, Any]) -> ClaudeAgentOptions:
    tools = _tools(order)
    return ClaudeAgentOptions(
        model=order["model"],
        system_prompt={"type": "file", "path": order["system"]},
        max_turns=order["max_turns"],
        max_budget_usd=order["max_cost_usd"],
        continue_conversation=order["continues"],
        tools=[],  # none of Claude Code's own
        mcp_servers={"files": create_sdk_mcp_server("files", tools=tools)},
        permission_mode="dontAsk",
        allowed_tools=[f"mcp__files__{tool.name}" for tool in tools],
        settings=json.dumps({"disableAllHooks": True}),
        setting_sources=[],  # none of the repository's hooks or instructions
        strict_mcp_config=True,
        verbatim_prompts=True,  # or `@path` in a diff would send that file
        max_buffer_size=_LONGEST_MESSAGE,
    )


def _tools(order: dict[str, Any]) -> list[SdkMcpTool[Any]]:
    cwd = Path(order["cwd"])
    files = FileTools(Path(order["stage"]), cwd, Writable.of(cwd, order["folders"], order["files"]))
    actions = (files.read, files.grep, files.glob, files.edit, files.write, files.delete)
    tools = [_tool(each.__name__.title(), str(each.__doc__), each) for each in actions]
    if order["has_gate"]:
        ask = partial(gate_tool.ask, Path(order["scratch"]))
        tools.append(_tool(gate_tool.NAME, gate_tool.DESCRIPTION, ask))
    return tools


def _tool(name: str, description: str, action: Callable[..., str]) -> SdkMcpTool[Any]:
    parameters = inspect.signature(action).parameters
    schema = {
        "type": "object",
        "properties": {key: {"type": _JSON_TYPES[p.annotation]} for key, p in parameters.items()},
        "required": [key for key, p in parameters.items() if p.default is p.empty],
    }

    async def call(arguments: dict[str, Any]) -> dict[str, Any]:
        # A model may add an option that it knows from Claude Code's tool of this name.
        known = {key: value for key, value in arguments.items() if key in parameters}
        try:
            return _result(await asyncio.to_thread(action, **known), is_error=False)
        except Denied as denial:
            _tell("denied", {"tool": name, "arguments": arguments})
            return _result(f"Denied: {denial}.", is_error=True)
        except (OSError, ValueError, re.error) as error:
            return _result(str(error), is_error=True)

    return SdkMcpTool(name, description, schema, call)


def _result(text: str, is_error: bool) -> dict[str, Any]:
    valid = text.encode(errors="replace").decode()
    return {"content": [{"type": "text", "text": valid}], "is_error": is_error}


def _tell(kind: str, facts: dict[str, Any]) -> None:
    print(json.dumps({**facts, "type": kind}, default=str), flush=True)


if __name__ == "__main__":
    sys.tracebacklimit = 0  # the last lines become the user's message
    try:
        asyncio.run(_work(json.load(sys.stdin.buffer)))
    except CLINotFoundError:
        _tell("no-program", {})
