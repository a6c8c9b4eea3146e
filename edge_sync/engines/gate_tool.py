"""The tool with which an agent asks the gate.

It runs in the engine's process and the gate in ours, so question and answer are files in the
session's scratch folder. Run with that folder as its argument, this is an MCP server.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

NAME = "check"
DESCRIPTION = (
    "Ask whether your edits so far would be accepted. This also happens when you finish,"
    " so call it only in doubt, in the same turn as your last edits."
)


def ask(scratch: Path) -> str:
    question = scratch / f"{uuid4().hex}.question"
    question.touch()
    while question.exists():
        time.sleep(0.05)
    return question.with_suffix(".answer").read_text("utf-8")


def answer(scratch: Path, gate: Callable[[], str]) -> None:
    """Answer the questions that are waiting."""
    for question in scratch.glob("*.question"):
        question.with_suffix(".answer").write_text(gate(), "utf-8", "replace")
        question.unlink()


def _serve(scratch: Path) -> None:
    from mcp.server.mcpserver import MCPServer

    def check() -> str:
        return ask(scratch)

    server = MCPServer("gate")
    server.add_tool(check, NAME, description=DESCRIPTION, structured_output=False)
    server.run()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
