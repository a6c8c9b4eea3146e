"""The guards that the UI has put before an operation, and that a tool does not pass through."""

from __future__ import annotations

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import safety_level
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.before_calls import Guard, guards_before, terms_before, words_of


def skipped_guards(tool: Tool, old: list[Code], new: list[Code], then: Snapshot) -> list[Guard]:
    """`old` and `new` are the calls of the operation in one file. A guard is before all of them."""
    project = then.now.project
    before = [terms_before(call, then.project) for call in old]
    now = [terms_before(call, project) for call in new]
    if min(map(len, now)) <= min(map(len, before)):  # a test that is only put another way
        return []
    had = [{words_of(term.code) for term in terms} for terms in before]
    has = [{words_of(term.code) for term in terms} for terms in now]
    gained = set.intersection(*has) - set.intersection(*had)
    guards = (guard for guard in guards_before(new[0], project) if guard.words in gained)
    return [guard for guard in guards if not _is_asked(guard, tool)]


def _is_asked(guard: Guard, tool: Tool) -> bool:
    """By the tool, by the code behind it, or for a dialog by the browser."""
    if guard.is_dialog and safety_level(tool.annotations) == "confirm":
        return True
    pieces = [*tool.trace.pieces, *tool.reached]
    return all(any(code.module.names(word, code) for code in pieces) for word in guard.words)
