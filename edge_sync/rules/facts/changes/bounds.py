"""A bound that a tool's schema copies has changed, in code that we cannot trace the input to.

That may be code behind the operation, or a form whose validator or control limits the value
before it calls that.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.contract.model import Path
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changes.change import Change
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.usage import calls_named

_LIMIT = re.compile(
    rb"""(?<![\w-])(min|max)[A-Za-z]{0,6}+(?:\(|: |=["{])(-?\d++(?:\.\d++)?)[,)\s"}]"""
)
_CONTROL = re.compile(rb"<(?:input|textarea)\b[^<]*+", re.I)


class _Limited(NamedTuple):
    module: Module
    place: Place
    limits: dict[str, float]


def bound_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    for path, field in tool.schema.fields.items():
        stated = {key: one for key, one in field.schema.items() if key.startswith(("min", "max"))}
        if not stated or not field.code:
            continue
        for before, (module, place, now) in _edited(path[-1], snapshot, facts):
            if not _is_lost_from_sight(path, tool) and not _is_a_caller(module, path, tool):
                continue
            for keyword, old in stated.items():
                new = now.get(keyword[:3], old)
                if before.limits.get(keyword[:3]) == old != new:
                    found = Difference("input", path, keyword, old, new, None, (None, place))
                    yield Change(place.file, field.code, [found], [])


def _is_lost_from_sight(given: Path, tool: Tool) -> bool:
    """It is sent, and nothing that receives it is known to read it."""
    are_read = []
    for one in exchanges_of(tool):
        paths = (path for path, origin in one.origins.items() if origin.input == given)
        are_read += [path in one.app.inputs.known for path in paths]
    return bool(are_read) and not any(are_read)


def _is_a_caller(module: Module, given: Path, tool: Tool) -> bool:
    """Another file that calls a function to which the tool gives the input."""
    for one in exchanges_of(tool):
        is_given = any(origin.input == given for origin in one.origins.values())
        is_apart = one.kind == "function" and one.code and one.code.file != module.path
        name = one.app.address.name
        if is_given and is_apart and (calls_named(module, name) or module.has_in_markup(name)):
            return True
    return False


def _edited(name: str, snapshot: Snapshot, facts: Facts) -> Iterator[tuple[_Limited, _Limited]]:
    """Each member or control of that name in a changed file, then and now."""
    for file in snapshot.spelling(name, _has_another_limit):
        each = (snapshot.project.module(file), facts.project.module(file))
        then, now = (_limited(name, one, facts) if one else [] for one in each)
        if len(then) == len(now):
            yield from zip(then, now, strict=True)


def _has_another_limit(name: str, old: Module, new: Module) -> bool:
    """By the changed lines alone."""
    before, now = (sorted(_LIMIT.findall(lines)) for lines in old.lines_unlike(new))
    return bool(before and now) and before != now


def _limited(name: str, module: Module, facts: Facts) -> list[_Limited]:
    members = [key.parent for key in module.names(name) if key.parent.field("key") is key]
    texts = [(place_of(one), one.raw) for one in members if not facts.index.is_own(one)]
    for tag in _CONTROL.finditer(module.data):
        if any(whole_offsets(tag[0], name)):
            texts.append((Place(module.path, module.line_at(tag.start()), name), tag[0]))
    return [_Limited(module, place, limits) for place, text in texts if (limits := _limits(text))]


def _limits(text: bytes) -> dict[str, float]:
    return {end.decode(): float(n) if b"." in n else int(n) for end, n in _LIMIT.findall(text)}
