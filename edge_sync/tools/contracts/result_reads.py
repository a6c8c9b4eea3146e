"""The members that a tool counts on in a result."""

from __future__ import annotations

import re

from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import Field, Fields, Path
from edge_sync.frozen import Frozen
from edge_sync.infer.builtins import GIVES_ITEMS
from edge_sync.infer.calls import call_of, callee_of
from edge_sync.infer.flow.changes import adds_members
from edge_sync.infer.flow.events import ITEM, Event, Flow
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.tools.contracts.offered import field_at
from edge_sync.tools.contracts.passing import condition_around
from edge_sync.tools.contracts.reachable import ends_early
from edge_sync.tools.contracts.stand_ins import is_supplied

_USES = ("read", "use", "escape", "return")
_ALLOW_FOR_NONE = ("test", "default", "write")
_FAILED_STATUS = re.compile(r"[=>]\s*[345]\d\d|!==?\s*2\d\d")
_ALSO_OF_TEXTS = (ITEM, "length")
# The built-in members by which a tool shows what it takes a value for.
KIND_WITH = {
    **dict.fromkeys((*_ALSO_OF_TEXTS, *GIVES_ITEMS, "join", "flat", "reverse"), "array"),
    **dict.fromkeys("toLowerCase toUpperCase trim split startsWith endsWith".split(), "string"),
    "toFixed": "number",
}
_GOOD_STATUS = re.compile(r"[^!=]===?\s*2\d\d")


class Reads(Frozen):
    fields: Fields  # a member that the tool can do without is not required
    sites: dict[Path, tuple[Code, ...]]


def result_reads(flow: Flow, data: Path, given: Fields, spare: Path = ()) -> Reads:
    """`data` leads from the followed value to the result. `given` is what a success holds.

    No member that is named in `spare` is counted on.
    """
    events, tests = [], []
    for event in flow.events:
        if event.path[: len(data)] == data:
            event = event.replace(path=event.path[len(data) :])
            events.append(event)
        if event.kind == "test":
            tests.append(event)
    sites, firm = _sites(events), _firm(events, _Failures(tests, given), spare)
    paths = [(), *sites] if any(event.path for event in firm) or sites else []
    known = {path: _field(path, sites.get(path, ()), events, firm, given) for path in paths}
    known |= _spared(known, flow, data, given)
    passed_on = frozenset(event.path for event in events if _goes_on(event))
    return Reads(Fields(known, passed_on=passed_on), sites)


def after_success(reply: Flow) -> list[Event]:
    """The members of a reply that are taken when the request has gone well."""
    failures = _Failures(reply.of("test"), Fields())
    return [one for one in reply.of("read") if one.is_certain and not failures.contain(one)]


def _spared(known: dict[Path, Field], flow: Flow, data: Path, given: Fields) -> dict[Path, Field]:
    found = (path for path in known if given.lacks(path) and is_supplied((*data, *path), flow))
    return {path: known[path].replace(required=False) for path in found}


def _firm(events: list[Event], failures: _Failures, spare: Path) -> list[Event]:
    unsure = _of_either_shape(events)
    usual = [one for one in events if one.kind in _USES and not failures.contain(one)]
    firm = [one for one in usual if _is_firm(one, usual)]
    return [one for one in firm if one.code not in unsure and set(one.path[:1]).isdisjoint(spare)]


def _of_either_shape(events: list[Event]) -> set[Code]:
    """The code that is given a part or else what holds it, as after `reply.data ?? reply`."""
    paths: dict[tuple[Code, object], set[int]] = {}
    for event in events:
        way = event.kind, event.callers, event.inside
        paths.setdefault((event.code, way), set()).add(len(event.path))
    return {code for (code, _), lengths in paths.items() if len(lengths) > 1}


def _goes_on(event: Event) -> bool:
    around = event.code.parent
    if event.kind == "escape" and around.kind == "arguments":
        return callee_of(around.parent).text == "JSON.stringify"
    return event.kind == "return"


def _field(
    path: Path, sites: tuple[Code, ...], events: list[Event], firm: list[Event], given: Fields
) -> Field:
    site = sites[0] if sites else None
    is_optional = any(_can_do_without(path, one) for one in events)
    kind = _kind(path, firm, events, given)
    if is_optional or any(map(_is_spare, sites)) or not any(_needs(one, path) for one in firm):
        return field_at(site, kind, required=False)
    return field_at(site, kind)


def _can_do_without(path: Path, event: Event) -> bool:
    """Also as after `Array.isArray(result)` in a condition, or `Object.assign(result, more)`."""
    if event.path != path:
        return event.kind == "escape" and event.path == path[:-1] and adds_members(event)
    is_asked_about = event.kind == "escape" and condition_around(event.code) is not None
    return is_asked_about or event.kind in _ALLOW_FOR_NONE


def _sites(events: list[Event]) -> dict[Path, tuple[Code, ...]]:
    """Of the members that are data. A method, and what it gives, is no part of a result."""
    reads = [event for event in events if event.kind == "read"]
    methods = {event.path for event in reads if event.path[-1:] != (ITEM,) and _is_called(event)}
    found: dict[Path, tuple[Code, ...]] = {}
    for event in sorted(reads, key=lambda event: event.code.start):
        if event.path and not any(event.path[: len(one)] == one for one in methods):
            found[event.path] = (*found.get(event.path, ()), event.code)
    return found


def _is_called(event: Event) -> bool:
    return event.path[-1:] != () and (event.path[-1][0:1] == "(" or bool(call_of(event.code)))


def _is_firm(event: Event, events: list[Event]) -> bool:
    if event.kind == "return" and event.inside:  # as an item among others, which is no fallback
        return any(one.is_certain and one.path == event.path for one in events)
    return event.is_certain


def _needs(event: Event, path: Path) -> bool:
    """Taking a member out, as a pattern does, is not yet a use of it."""
    return event.path[: len(path)] == path and (event.kind != "read" or event.path != path)


def _is_spare(key: Code) -> bool:
    """Followed by `?.`, or itself the fallback in `a.items ?? a.results`."""
    access = key.parent.wrapped()
    if access.parent.child("optional_chain") and access.parent.children[0] is access:
        return True
    while access.parent.kind == "member_expression":
        access = access.parent
    around = access.parent
    return (around.has("??") or around.has("||")) and around.children[-1] is access


def _kind(path: Path, firm: list[Event], events: list[Event], given: Fields) -> dict[str, str]:
    """By what is taken from it, unless the tool is ready for several kinds."""
    if any(one.path == path and _asks_its_kind(one) for one in events):
        return {}
    taken = _members_taken(path, firm, events)
    if "string" in kinds_of(given.known.get(path, Field()).schema):
        taken = [one for one in taken if one.path[-1] not in _ALSO_OF_TEXTS]
    kinds = set(filter(None, map(_kind_with, taken)))
    is_counted_on = any(_kind_with(one) and not _is_spare(one.code) for one in taken)
    return {"type": kinds.pop()} if len(kinds) == 1 and is_counted_on else {}


def _asks_its_kind(event: Event) -> bool:
    around = event.code.parent
    if event.kind == "escape":
        return bool(condition_around(event.code)) or around.parent.text.startswith("Array.isArray(")
    return around.has("typeof") or around.has("instanceof")


def _kind_with(read: Event) -> str | None:
    name = read.path[-1]
    if name == "size" or read.code.kind == "number":  # a set's, or a key of anything
        return None
    if name in (ITEM, "length") or _is_called(read):
        return KIND_WITH.get(name)
    return "object"


def _members_taken(path: Path, firm: list[Event], events: list[Event]) -> list[Event]:
    """Less those that are tested first, as `rows.error` may be of a list."""
    tried = {one.path for one in events if one.kind == "test"} - {(*path, ITEM), (*path, "length")}
    reads = (one for one in firm if one.kind == "read" and one.path and one.path[:-1] == path)
    return [one for one in reads if one.path not in tried]


class _Failures:
    """The code that may run only when the operation has failed, and has given something else."""

    def __init__(self, tests: list[Event], given: Fields) -> None:
        self._spans: list[tuple[Code, int]] = []  # a piece, from an offset on
        for test in tests:
            branch = condition_around(test.code)
            if branch and len(test.path) == 1 and not _is_content(test.path, given):
                self._add(branch, _means_success(test, branch, given))
            elif not branch and test.path in (("ok",), ("status",)):  # the answer is kept for later
                self._spans.append((test.code.enclosing(FUNCTIONS) or test.code, test.code.end))

    def _add(self, branch: Code, is_success: bool | None) -> None:
        condition, taken = branch.children[:2]
        if is_success is False:
            self._spans.append((taken, 0))
            return
        self._spans.append((branch, taken.end if is_success else condition.end))
        if ends_early(taken):
            self._spans.append((branch.parent, branch.end))

    def contain(self, event: Event) -> bool:
        inner = (one.call for one in event.callers if one.function.contains(event.code))
        return any(map(self._holds, (event.code, *inner)))

    def _holds(self, code: Code) -> bool:
        if code.enclosing(("throw_statement", "catch_clause")):
            return True
        return any(piece.contains(code) and code.start >= start for piece, start in self._spans)


def _is_content(path: Path, given: Fields) -> bool:
    """A list or an object, whose being empty is no failure."""
    field = given.known.get(path)
    kind = field.schema.get("type") if field else None
    return path == ("length",) or kind in ("array", "object")


def _means_success(test: Event, branch: Code, given: Fields) -> bool | None:
    """Whether the first branch is for a success. None where the condition does not tell."""
    condition = branch.children[0].unwrapped()
    if condition.has("&&"):
        return None
    is_ok, is_lacking = test.path == ("ok",), given.lacks(test.path)
    if test.code.parent.has("!"):
        return None if is_lacking and not is_ok else False
    if test.code.wrapped().parent is branch and (is_ok or is_lacking):
        return is_ok
    if _FAILED_STATUS.search(condition.text):
        return False
    return True if _GOOD_STATUS.search(condition.text) else None
