"""The summary that an agent ends with: how it is asked for, and how it is read."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any, get_args

from edge_sync.engines.task import Summary, Task
from edge_sync.report.results import Judgement

_ASK = """\
End your last message with one JSON object, in a ```json block:
{"verdicts": [{"review": "<id>", "verdict": "<holds, fixed or stale>", "reason": "<one sentence>"}],
 "tools": {"<name of each tool that you added, changed or removed>": "<why, in one sentence>"},
 "flags": ["<each thing that a person should look at, such as a live-state resource>"]}"""
_ASK_TO_DELETE = """
To delete files, add "delete": ["<path>"] to that object. They are deleted when you finish."""
_START = re.compile(r'\{\s*"(?:verdicts|tools|flags|delete)"')


def instructions(task: Task, *, has_delete_tool: bool) -> str:
    """The task's system text, and what every engine adds to it."""
    ask = _ASK if has_delete_tool else _ASK + _ASK_TO_DELETE
    return f"{task.system}\n\n{ask}"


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
    flags, verdicts = tuple(_texts(found.get("flags"))), _verdicts(found.get("verdicts"))
    return Summary(reasons, flags, verdicts), _texts(found.get("delete"))


def _verdicts(entries: object) -> dict[str, tuple[Judgement, str]]:
    """One that gives no reason is no verdict."""
    verdicts: dict[str, tuple[Any, str]] = {}
    for entry in entries if isinstance(entries, list) else ():
        if not isinstance(entry, dict):
            continue
        word, reason = str(entry.get("verdict")).strip().lower(), entry.get("reason")
        if word in get_args(Judgement) and isinstance(reason, str) and reason.strip():
            verdicts[str(entry.get("review")).strip()] = word, reason.strip()
    return verdicts


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str) and item]
