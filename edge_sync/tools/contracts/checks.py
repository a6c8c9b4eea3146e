"""What a tool finds out about an input before it sends it, so that its schema is not all."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from edge_sync.contract.model import Path
from edge_sync.infer import calls
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.changes import adds_members
from edge_sync.infer.flow.events import Carried, Event, Flow
from edge_sync.infer.values import Input, as_function, ready
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import assignments, binding, references
from edge_sync.tools.contracts.passing import (
    condition_around,
    holders,
    passing,
)
from edge_sync.tools.contracts.reachable import ends_early
from edge_sync.tools.contracts.routes.validation import parser_called
from edge_sync.tools.descriptor import HANDLER_KEYS, Tool, first_of

_CONVERT = ("Number", "String", "encodeURIComponent")
_ASSERTS = re.compile(rb"(assert|check|ensure|invariant|require|validate)(?![a-z])")
_ASK = ("Boolean", "includes", "has", "test", "indexOf")
_NO_VALUE = ("undefined", "null", '""', "''", '"undefined"', "'undefined'")


def input_flow(tool: Tool) -> Flow | None:
    """All that happens to the tool's input. None if the handler is not a plain function."""
    return tool.made.env.project.once_for(_follow_input, tool)


def _follow_input(tool: Tool) -> Flow | None:
    member = first_of(tool.made.struct, HANDLER_KEYS)
    handler = as_function(member.load()) if member else None
    if not handler or not handler.code or not handler.code.field("body"):
        return None
    parameters = calls.parameter_list(handler.code)
    if not parameters:
        return Flow()
    return follow_parameter(parameters[0], calls.entered(handler, [ready(Input())]), _handed_back)


def _handed_back(call: Code, one: Carried) -> Carried | None:
    """What a conversion or a validator gives still stands for the input."""
    parser, result = parser_called(call, one.env), one.replace(code=call, is_certain=False)
    if parser and parser.holder:
        return result.replace(inside=(parser.holder, *one.inside))
    return result if parser or calls.callee_of(call).text in _CONVERT else None


class Checks:
    """Those in the tool's own code and in the functions around `way`, the calls that send."""

    def __init__(self, tool: Tool, way: Sequence[Code]) -> None:
        self._tool, self._flow, self._way = tool, input_flow(tool), way
        self._pieces = [*tool.trace.pieces, *(call.enclosing(FUNCTIONS) or call for call in way)]

    def let_through(
        self, path: Path, schema: Mapping[str, Any], site: Code | None
    ) -> dict[str, Any] | None:
        """The keywords that still hold at `site`. None if no value is kept from it."""
        if self._flow is None:
            return {}
        tests, is_vetted = self._tests_of(path, site), self._may_be_vetted(path)
        if not tests and not is_vetted:
            return None
        site = site or self._way[0]
        inside = (one for one in self._flow.carried if site.contains(one.code))
        sites = {site, *(caller.call for one in inside for caller in one.callers)}
        return passing({"type": schema.get("type")} if is_vetted else schema, path, tests, sites)

    def _tests_of(self, path: Path, site: Code | None) -> list[Event]:
        tests = (event for event in self._events(site) if _sorts_values(event, path))
        return [one for one in tests if not self._is_too_late(one.code)] + self._in_guards(path)

    def _in_guards(self, path: Path) -> list[Event]:
        """What happens to it in the functions that a condition asks, or that assert something."""
        found = []
        for event in self._flow.events if self._flow else ():
            is_it = _is_about(event, path) or path[: len(event.path)] == event.path
            is_judged = _sorts_values(event, path) or event.kind in ("escape", "return")
            if is_it and is_judged and any(self._is_a_guard(one.call) for one in event.callers):
                found.append(event)
        return found

    def _is_a_guard(self, call: Code) -> bool:
        if not self._tool.owns(call) or any(call.contains(one) for one in self._way):
            return False
        is_asked = any(map(condition_around, holders(call)))
        return bool(is_asked or _ASSERTS.match(call.raw)) and not self._is_too_late(call)

    def _is_too_late(self, code: Code) -> bool:
        first = self._way[0]
        return code.start > first.end and code.enclosing(FUNCTIONS) is first.enclosing(FUNCTIONS)

    def _may_be_vetted(self, path: Path) -> bool:
        """Whether it is looked up, or given to code that we cannot read and that may throw."""
        for event in self._flow.events if self._flow else ():
            is_it = bool(event.path) and path[: len(event.path)] == event.path
            is_before = not any(call.contains(event.code) for call in self._way)
            if is_it and is_before and _is_vetting(event) and self._tool.owns(event.code):
                return True
        return False

    def ensure(self, path: Path, site: Code | None) -> bool:
        """Whether the tool may stop, or fill it in, when the input is left out."""
        if self._may_be_vetted(path):
            return True
        for event in self._events(site):
            if event.kind == "test" and _picks_a_case(event):  # which may say what else is needed
                return True
            if event.kind == "test" and _is_about(event, path):
                branch = condition_around(event.code)
                if not (branch and site and self._only_leaves_out(branch, site)):
                    return True
        return False

    def _only_leaves_out(self, branch: Code, site: Code) -> bool:
        """Whether the condition decides on one member, and not on sending at all."""
        return branch.contains(site) and not any(map(branch.contains, self._way))

    def changes(self, path: Path) -> bool:
        """Whether the input, or a member of it, is assigned or deleted."""
        for event in self._flow.events if self._flow else ():
            is_it = path in (event.path, event.path[:-1])
            if is_it and (adds_members(event) or event.code.parent.has("delete")):
                return True
        return False

    def _events(self, site: Code | None) -> list[Event]:
        pieces = [*self._pieces, *filter(None, [site and site.enclosing(FUNCTIONS)])]
        events = self._flow.events if self._flow else []
        tests = [event for event in events if event.kind in ("test", "escape", "use")]
        return [event for event in tests if any(piece.contains(event.code) for piece in pieces)]


def _is_vetting(event: Event) -> bool:
    around = event.code.parent
    if event.kind == "use":  # `table[key]` and `key in table`
        return around.kind == "subscript_expression" or around.has("in")
    if event.kind != "escape" or around.kind != "arguments":
        return event.kind == "escape" and _is_asked_of_a_validator(event)
    callee = calls.callee_of(around.parent)
    is_assertion = callee.is_name and around.parent.wrapped().parent.kind == "expression_statement"
    return is_assertion or callee.text.rpartition(".")[2] in _ASK or _is_asked_of_a_validator(event)


def _is_asked_of_a_validator(event: Event) -> bool:
    call = event.code.enclosing(("call_expression",))
    return bool(call and (parser := parser_called(call, event.env)) and parser.holder)


def checked_type(use: Code) -> str | None:
    """Of a variable that is given several values, and then let through only with one type."""
    name = binding(use) if use.kind == "identifier" else None
    if name is None or not assignments(name):
        return None
    for question in (one.parent for one in references(name) if one.parent.has("typeof")):
        if question.parent.has("!==") and _stands_between(question, assignments(name)[-1], use):
            return question.parent.children[-1].string
    return None


def _stands_between(question: Code, write: Code, use: Code) -> bool:
    branch = condition_around(question)
    if branch is None or not branch.parent.contains(use) or "&&" in branch.children[0].text:
        return False
    return write.end < branch.start and branch.end < use.start and ends_early(branch.children[1])


def _sorts_values(event: Event, path: Path) -> bool:
    if event.kind == "escape":
        return path[: len(event.path)] == event.path and bool(condition_around(event.code))
    if event.kind == "use":  # as in `qty * price > 100`
        return _is_about(event, path) and bool(condition_around(event.code))
    return event.kind == "test" and _is_about(event, path) and not _asks_presence(event, path)


def _is_about(event: Event, path: Path) -> bool:
    """The input itself, or what is worked out from it, as its length is."""
    return event.path[: len(path)] == path


def _asks_presence(event: Event, path: Path) -> bool:
    if event.path != path:
        return False
    around = event.code.parent
    if around.kind == "unary_expression":
        return around.has("!")
    if around.kind != "binary_expression" or around.has("&&"):
        return around.kind != "switch_statement"
    return any(side.text in _NO_VALUE for side in around.children)


def _picks_a_case(event: Event) -> bool:
    around = event.code.parent
    is_compared = around.kind == "binary_expression" and any(c.string for c in around.children)
    return is_compared or around.kind == "switch_statement"
