"""The guards that the UI has put before an operation, and that a tool does not pass through."""

from __future__ import annotations

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import safety_level
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.before_calls import Guard, guards_before, terms_before, words_of
from edge_sync.tools.guards.in_templates import Asked, source_file, tests_before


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


def skipped_tests(
    tool: Tool, operation: Code, path: str, calls: tuple[list[Code], list[Code]], then: Snapshot
) -> list[Asked]:
    """The same for the template of a component. The state must be another file's."""
    old, new = then.project.module(path), then.now.project.module(path)
    if not old or not new:
        return []
    name = definitions.addressed(operation)
    before, now = tests_before(name, calls[0], old), tests_before(name, calls[1], new)
    if not before or not now:
        return []
    gained = _in_all(now) - _in_all(before)
    found = {test.word: test for test in now[0] if test.word in gained}.values()
    # A control is often disabled by the operation's own store, while that is under way.
    own = ("", operation.file)
    shared = (test for test in found if source_file(test.root, new, then.now.project) not in own)
    return [test for test in shared if not _spells(tool, test.word.lstrip("$"))]


def _in_all(controls: list[list[Asked]]) -> set[str]:
    return set.intersection(*({test.word for test in tests} for tests in controls))


def _is_asked(guard: Guard, tool: Tool) -> bool:
    """By the tool, by the code behind it, or for a dialog by the browser."""
    if guard.is_dialog and safety_level(tool.annotations) == "confirm":
        return True
    return all(_spells(tool, word) for word in guard.words)


def _spells(tool: Tool, word: str) -> bool:
    return any(code.module.names(word, code) for code in (*tool.trace.pieces, *tool.reached))
