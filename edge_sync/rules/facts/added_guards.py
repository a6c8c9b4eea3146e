"""The guards that the UI has put before an operation, and that a tool does not pass through."""

from __future__ import annotations

from collections.abc import Callable

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import safety_level
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.before_calls import (
    Guard,
    guards_before,
    limits_before,
    terms_before,
    words_of,
)
from edge_sync.tools.guards.in_templates import Asked, handler_names, source_file, tests_before
from edge_sync.tools.linking.templates import script_path

_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")

CallsIn = Callable[[Project], list[Code]]  # those of one operation, in a version of one file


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


def skipped_limits(tool: Tool, old: list[Code], new: list[Code], then: Snapshot) -> list[Code]:
    """The tests by which every call now holds an argument to a number that the tool lacks."""
    had = {limit for call in old for limit in limits_before(call, then.project)}
    first, *others = (limits_before(call, then.now.project) for call in new)
    gained = set(first).intersection(*others) - had
    return [first[limit] for limit in sorted(gained) if not _knows(tool, limit)]


def _knows(tool: Tool, limit: float) -> bool:
    """Its own code or the app's behind it has the number, or its schema has only lower ones."""
    schemas = (field.schema for field in tool.schema.fields.values())
    stated = [one[key] for one in schemas for key in _UPPER_BOUNDS if isinstance(one.get(key), int)]
    if stated and max(stated) <= limit:
        return True
    pieces = (tool.site, *tool.trace.pieces, *tool.reached)
    return any(list(whole_offsets(code.raw, f"{limit:g}")) for code in pieces)


def skipped_tests(
    tool: Tool, operation: Code, path: str, calls_in: CallsIn, then: Snapshot
) -> list[Asked]:
    """The same for the template of a component. The state must be another file's."""
    project = then.now.project
    script = script_path(project, path)

    def controls(version: Project) -> list[list[Asked]]:
        module = version.module(path)
        if module is None:
            return []
        names = handler_names(definitions.addressed(operation), calls_in(version), module)
        return tests_before(names, module)

    # A control is often disabled by the operation's own store, while that is under way.
    def is_skipped(test: Asked) -> bool:
        if test.is_dialog:
            return safety_level(tool.annotations) != "confirm"
        is_shared = source_file(test.root, script, project) not in ("", operation.file)
        return (is_shared or test.is_of_the_record) and not _spells(tool, test.word.lstrip("$"))

    now = controls(project)
    found = list(filter(is_skipped, _in_all(now)))
    before = controls(then.project) if found else []
    had = {test.word for test in _in_all(before)}
    return [test for test in found if before and test.word not in had]


def _in_all(controls: list[list[Asked]]) -> list[Asked]:
    common = {test.word: test for tests in controls[:1] for test in tests}
    for tests in controls[1:]:
        common = {test.word: common[test.word] for test in tests if test.word in common}
    return list(common.values())


def _is_asked(guard: Guard, tool: Tool) -> bool:
    """By the tool, by the code behind it, or for a dialog by the browser."""
    if guard.is_dialog and safety_level(tool.annotations) == "confirm":
        return True
    return all(_spells(tool, word) for word in guard.words)


def _spells(tool: Tool, word: str) -> bool:
    return any(code.module.names(word, code) for code in (*tool.trace.pieces, *tool.reached))
