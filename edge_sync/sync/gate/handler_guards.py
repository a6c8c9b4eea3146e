"""A handler keeps the confirmations and permission checks that stand before its operations.

A guard is a condition that asks the app, the page or the user. One that only looks at the agent's
input validates it, and may change.
"""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter

from edge_sync.infer.calls import call_of
from edge_sync.infer.values import Function, Input, Missing, options
from edge_sync.sync.gate.comparison import first_lost
from edge_sync.sync.gate.flow.operations import Operation, operations_of
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import qualified
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import references
from edge_sync.tools.descriptor import HANDLER_KEYS, Tool, first_of
from edge_sync.tools.guards.assertions import conditions_before, conditions_of_wrapper
from edge_sync.tools.guards.conditions import (
    Condition,
    to_pass,
)
from edge_sync.tools.guards.questions import Check, Question, Reader, shown

_MAX_WAYS = 16
_MAX_CALLERS = 6


def dropped_guards(proposal: Proposal) -> Iterator[Refusal]:
    for old, new in proposal.lineage:
        if not proposal.touches(old):
            continue
        was, now = _Handler(old, proposal.readers[0]), _Handler(new, proposal.readers[1])
        for old_sites, new_sites in _same_operations(was, now):
            guards = [was.guards(way, site) for site in old_sites for way in was.ways(site)]
            for site in new_sites if any(guards) else ():
                if lost := first_lost(proposal, guards, now.ways(site), _keeps):
                    reason = f"{new.label} drops or weakens the check {shown(lost)}"
                    yield Refusal.at(site, f"{reason}, which guards its operation")


def dropped_wrappers(proposal: Proposal) -> Iterator[Refusal]:
    """The same for code that runs the handlers of many tools, as a registrar may."""
    for old, new in proposal.modules:
        guards = [_guards(way) for way in _ways_to_handlers(old, proposal.readers[0])]
        ways = _ways_to_handlers(new, proposal.readers[1]) or [[]]
        if lost := first_lost(proposal, guards, ways, _keeps):
            reason = f"drops or weakens the check {shown(lost)}, which guards the tools"
            yield Refusal(new.path, proposal.new_line(new.path), reason)


def _ways_to_handlers(module: Module | None, reader: Reader) -> list[list[Check]]:
    calls = _handler_calls(module.root) if module else []
    return [reader.checks(conditions_before(call, reader)) for call in calls]


def _handler_calls(within: Code) -> list[Code]:
    """Each `tool.execute(…)` inside a handler, which wraps another."""
    names = (name for key in HANDLER_KEYS for name in within.module.names(key, within))
    calls = (call_of(name) for name in names if name.kind == "property_identifier")
    return [call for call in calls if call and "execute" in qualified(call).split(".")]


def _same_operations(was: _Handler, now: _Handler) -> Iterator[tuple[list[Code], list[Code]]]:
    """Where each operation is called, before and after. A new one stands in for one that goes."""
    for key, sites in now.sites.items():
        if key in was.sites:
            yield was.sites[key], sites
    gone, added = _last_only_in(was, now), _last_only_in(now, was)
    # A mended import brings a helper's calls into sight, and they stand in for nothing.
    if gone and added and not (was.is_dead(gone) and added.file != gone.file):
        yield [gone], [added]


def _last_only_in(one: _Handler, other: _Handler) -> Code | None:
    sites = (site for key in one.sites.keys() - other.sites.keys() for site in one.sites[key])
    return max(sites, key=attrgetter("end"), default=None)


def _guards(way: list[Check]) -> list[Check]:
    return [check for check in way if any(question.sources for question in check)]


def _keeps(was: Question, now: Question) -> bool:
    if was.sources:
        return was.is_kept_by(now)
    return not now.sources and was.inputs == now.inputs


class _Handler:
    def __init__(self, tool: Tool, reader: Reader) -> None:
        self._tool, self._reader = tool, reader
        self.sites: dict[Operation, list[Code]] = operations_of(tool, with_unlinked_calls=True)
        self._inputs: dict[Code, Input] = {}
        self._callers: dict[Code, list[Code]] = {}
        for use in tool.trace.uses:
            for value in options(use.value):
                if isinstance(value, Input):
                    self._inputs[use.site] = value
                elif isinstance(value, Function) and value.code and use.call:
                    self._callers.setdefault(value.code, []).append(use.call)

    def is_dead(self, site: Code) -> bool:
        """Whether it calls what an import no longer brings."""
        uses = (use for use in self._tool.trace.uses if site in (use.site, use.call))
        return any(isinstance(use.value, Missing) and use.value.kind == "module" for use in uses)

    def ways(self, site: Code) -> list[list[Check]]:
        """The checks on each way from the start of the handler to `site`."""
        wrapper = first_of(self._tool.structs[0], HANDLER_KEYS)
        calls = _handler_calls(wrapper.code) if wrapper and wrapper.code else []
        around = [one for call in calls[:1] for one in conditions_before(call, self._reader)]
        return [self._reader.checks(around + way, self._inputs) for way in self._ways(site, 0)]

    def guards(self, way: list[Check], site: Code) -> list[Check]:
        flags = [check for check in way if len(check) == 1 and self._is_consent(check[0])]
        return [check for check in _guards(way) if not _is_null_check(check, site)] + flags

    def _is_consent(self, question: Question) -> bool:
        """A true-or-false input that must be true for the tool to do anything, as `confirm`."""
        path = max(question.inputs, key=len, default=())
        if not path and question.code.kind == "member_expression":
            path = (question.code.children[-1].text,)
        field = self._tool.schema.fields.get(path)
        if not field or field.schema.get("type") != "boolean" or not question.truth:
            return False
        return self._ends_the_call(question)

    def _ends_the_call(self, question: Question) -> bool:
        branch = question.code.enclosing(("if_statement", "ternary_expression"))
        others = (site for sites in self.sites.values() for site in sites)
        return bool(branch and to_pass(branch) and all(s.start > branch.end for s in others))

    def _ways(self, code: Code, depth: int) -> list[list[Condition]]:
        here = conditions_before(code, self._reader)
        function = code.enclosing(FUNCTIONS)
        if function is None or depth > _MAX_CALLERS:
            return [here]
        here += conditions_of_wrapper(function, self._reader)
        outer: list[list[Condition]] = []
        for call in self._calls_of(function):
            if len(outer) < _MAX_WAYS:
                outer += self._ways(call, depth + 1)
        return [here + way for way in outer[:_MAX_WAYS]] or [here]

    def _calls_of(self, function: Code) -> list[Code]:
        """A callback runs where it is handed over."""
        calls = [call for call in self._callers.get(function, ()) if not function.contains(call)]
        if self._is_inside(function) and (not calls or function.parent.kind == "arguments"):
            return [function]
        return list(dict.fromkeys(calls))

    def _is_inside(self, function: Code) -> bool:
        """Whether it is made while the handler runs, as a callback in an object is."""
        outer = function.enclosing(FUNCTIONS)
        return bool(outer and any(piece.contains(outer) for piece in self._tool.trace.pieces))


def _is_null_check(check: Check, site: Code) -> bool:
    """Whether it only makes sure that there is something to call, or to call it with."""
    call = site if site.kind == "call_expression" else call_of(site)
    if call is None or len(check) > 1 or not check[0].truth:
        return False
    tested = check[0].code
    holder = tested.wrapped().parent
    if holder.kind == "variable_declarator":
        return any(map(call.contains, references(holder.children[0])))
    return tested.kind != "call_expression" and tested.raw in call.raw
