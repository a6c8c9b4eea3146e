"""A bound that a tool's schema copies has changed, in code that we cannot trace the input to.

That may be code behind the operation, or a form that checks the value before it calls that.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.contract.model import Path
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.difference import Difference
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changes.change import Change
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.module import Module
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.usage import calls_named

_LIMIT = re.compile(rb"\b(min|max)[A-Za-z]{0,6}+(?:\(|: )(-?\d++(?:\.\d++)?)[,)\s]")


def bound_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    for path, field in tool.schema.fields.items():
        stated = {key: one for key, one in field.schema.items() if key.startswith(("min", "max"))}
        if not stated or not field.code:
            continue
        for member, before, now in _edited(path[-1], snapshot, facts):
            if not _is_lost_from_sight(path, tool) and not _is_in_a_caller(member, path, tool):
                continue
            for keyword, old in stated.items():
                new, place = now.get(keyword[:3], old), place_of(member)
                if before.get(keyword[:3]) == old != new:
                    found = Difference("input", path, keyword, old, new, None, (None, place))
                    yield Change(place.file, field.code, [found], [])


def _is_lost_from_sight(given: Path, tool: Tool) -> bool:
    """It is sent, and nothing that receives it is known to read it."""
    are_read = []
    for one in exchanges_of(tool):
        paths = (path for path, origin in one.origins.items() if origin.input == given)
        are_read += [path in one.app.inputs.known for path in paths]
    return bool(are_read) and not any(are_read)


def _is_in_a_caller(member: Code, given: Path, tool: Tool) -> bool:
    """In another file that calls a function to which the tool gives the input."""
    for one in exchanges_of(tool):
        is_given = any(origin.input == given for origin in one.origins.values())
        is_apart = one.kind == "function" and one.code and one.code.file != member.file
        if is_given and is_apart and calls_named(member.module, one.app.address.name):
            return True
    return False


def _edited(
    name: str, snapshot: Snapshot, facts: Facts
) -> Iterator[tuple[Code, dict[str, float], dict[str, float]]]:
    """Each member of that name in a changed file, with its limits then and now."""
    for file in snapshot.spelling(name, _has_another_limit):
        then, now = (_limited(name, one.module(file)) for one in (snapshot.project, facts.project))
        for old, new in zip(then, now, strict=True) if len(then) == len(now) else ():
            if not facts.index.is_own(new):
                yield new, _limits(old), _limits(new)


def _has_another_limit(name: str, old: Module, new: Module) -> bool:
    """By the changed lines alone."""
    before, now = (sorted(_LIMIT.findall(lines)) for lines in old.lines_unlike(new))
    return bool(before and now) and before != now


def _limited(name: str, module: Module | None) -> list[Code]:
    if module is None or not _LIMIT.search(module.data):
        return []
    keys = (code for code in module.names(name) if code.parent.field("key") is code)
    return [key.parent for key in keys if _limits(key.parent)]


def _limits(member: Code) -> dict[str, float]:
    found = _LIMIT.findall(member.raw)
    return {end.decode(): float(n) if b"." in n else int(n) for end, n in found}
