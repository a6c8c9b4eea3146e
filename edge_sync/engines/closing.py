"""The summary that an agent ends with: how it is asked for, and how it is read."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from edge_sync.engines.task import Summary, Task

_ASK = """\
End your last message with one JSON object, in a ```json block:
{"tools": {"<name of each tool that you added, changed or removed>": "<why, in one sentence>"},
 "flags": ["<each thing that a person should look at, such as a live-state resource>"]}"""
_ASK_TO_DELETE = """
To delete files, add "delete": ["<path>"] to that object. They are deleted when you finish."""
_START = re.compile(r'\{\s*"(?:tools|flags|delete)"')


def instructions(task: Task, *, has_delete_tool: bool) -> str:
    """The task's system text, and what every engine adds to it."""
    ask = _ASK if has_delete_tool else _ASK + _ASK_TO_DELETE
    return f"{task.system}\n\nThe working folder is {task.cwd}.\n{ask}"


def read(message: str) -> tuple[Summary, list[str]]:
    """The summary and the paths to delete. Whatever has the wrong shape is left out."""
    found: dict[str, Any] = {}
    end = 0
    for start in _START.finditer(message):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = json.JSONDecoder(strict=False).raw_decode(message, start.start())
    tools = found["tools"] if isinstance(found.get("tools"), dict) else {}
    reasons = {name: why for name, why in tools.items() if isinstance(why, str)}
    return Summary(reasons, tuple(_texts(found.get("flags")))), _texts(found.get("delete"))


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str) and item]
