"""What `suggest` returns, and its text."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from edge_sync.report.results import Level
from edge_sync.report.text import count, one_line

_LEFT_OUT = {
    "covered": "with a tool",
    "auth": "for signing in",
    "admin": "for admins",
    "withheld": "withheld",
    "declined": "declined",
    "helper": "as helper code",
}


@dataclass(frozen=True)
class OperationInfo:
    file: str
    line: int
    symbol: str  # what `add` takes after the colon
    level: Level
    reason: str
    by_hand: str | None = None  # why `add` cannot write its tool

    @property
    def command(self) -> str | None:
        return None if self.by_hand else add_command(self.file, self.symbol)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"command": self.command}


@dataclass(frozen=True)
class SuggestResult:
    operations: tuple[OperationInfo, ...]  # best first
    more: int  # how many follow these
    left_out: Mapping[str, int]  # by the reason
    notices: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "operations": [one.to_json() for one in self.operations],
            "more": self.more,
            "left_out": dict(self.left_out),
            "notices": list(self.notices),
        }


def first_steps(is_set_up: bool) -> str:
    """What a message says to do in an app with no tools."""
    steps = "`edge-mcp suggest` lists what to expose, and `edge-mcp add` writes the tools"
    return steps if is_set_up else f"`edge-mcp init` sets the app up, {steps}"


def add_command(file: str, symbol: str) -> str:
    ending_options = "-- " if file.startswith("-") else ""
    return f"edge-mcp add {ending_options}{shlex.quote(f'{file}:{symbol}')}"


def suggest_text(result: SuggestResult) -> str:
    lines = []
    for one in result.operations:
        step = one.command or f"Not for `add`: {one.by_hand}"
        lines += [f"{one.symbol} ({one.level}): {one.reason}", f"  {step}", ""]
    total = len(result.operations) + result.more
    summary = f"{count(total, 'operation')} with no tool"
    if result.more:
        summary += f"; `--all` shows the other {result.more}"
    if not total:
        summary = "Found no operation to suggest. `edge-mcp add FILE:SYMBOL` takes any function"
    lines.append(f"{summary}.")
    parts = [
        f"{result.left_out[key]} {words}"
        for key, words in _LEFT_OUT.items()
        if key in result.left_out
    ]
    if parts:
        lines.append(f"Left out: {', '.join(parts)}.")
    return "\n".join(map(one_line, lines))
