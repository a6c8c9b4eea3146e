"""The state of one walk, and how a value enters a pattern or a function."""

from __future__ import annotations

from collections.abc import Callable

from edge_sync.infer import calls
from edge_sync.infer.flow.events import ITEM, Caller, Carried, Event, Flow, Kind, Library
from edge_sync.infer.values import Function
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import PARAMETERS, assignments, binding, references

_MAX_STEPS = 3000
_MAX_CALLS = 6  # inside one another
_MAX_PATH = 12


class Walk:
    def __init__(self, step: Callable[[Walk, Carried], None], library: Library | None) -> None:
        self._step, self.library = step, library
        self._flow = Flow()
        self._pending: list[Carried] = []
        self._seen = self._flow.carried

    def finish(self) -> Flow:
        while self._pending:
            self._step(self, self._pending.pop())
        return self._flow

    def note(self, kind: Kind, one: Carried) -> None:
        if not one.inside or kind in ("escape", "return"):
            state = one.is_certain, one.is_awaited, one.inside, one.callers
            self._flow.events.append(Event(kind, one.path, one.code, one.env, *state))

    def go(self, one: Carried) -> None:
        if len(self._seen) > _MAX_STEPS or len(one.path) + len(one.inside) > _MAX_PATH:
            self.note("escape", one)
        elif one not in self._seen:
            self._seen.add(one)
            self._pending.append(one)

    def member(self, one: Carried, name: str, site: Code) -> Carried | None:
        """What the member `name` of `one` stands for, if it is any part of the value."""
        if one.inside:
            return one.replace(inside=one.inside[1:]) if name == one.inside[0] else None
        part = one.replace(path=(*one.path, name))
        self.note("read", part.at(site))
        return part

    def bind(self, one: Carried) -> None:
        """`one.code` is a parameter, a pattern or a name that is given the value."""
        code = one.code
        if code.kind in PARAMETERS or code.kind.endswith("assignment_pattern"):
            self._bind_with_default(one)
        elif code.kind == "object_pattern":
            for entry in code.children:
                self._bind_entry(one, entry)
        elif code.kind == "array_pattern":
            for entry in code.children:
                self._bind_part(one, ITEM, entry, entry)
        elif code.is_name:
            self._bind_name(one)
        else:
            self.note("escape", one)

    def _bind_with_default(self, one: Carried) -> None:
        code = one.code
        if code.field("value") or code.field("right"):
            self.note("default", one)
        if written := code.field("type"):
            self.note("type", one.at(written))
        self.bind(one.at(code.field("pattern") or code.children[0]))

    def _bind_entry(self, one: Carried, entry: Code) -> None:
        key = entry.children[0] if entry.children else entry
        if key.kind == "computed_property_name":
            self.note("escape", one)
        else:
            self._bind_part(one, key.key, key, entry.field("value") or entry)

    def _bind_part(self, one: Carried, name: str, site: Code, target: Code) -> None:
        if target.kind == "rest_pattern":
            self.bind(one.at(target.children[0]))
        elif part := self.member(one, name, site):
            self.bind(part.at(target))

    def _bind_name(self, one: Carried) -> None:
        name = one.code if "pattern" in one.code.kind else binding(one.code)
        if name is None or _is_seen_from_outside(name):
            self.note("escape", one)
        if name:
            is_certain = one.is_certain and all(w.contains(one.code) for w in assignments(name))
            for use in references(name):
                self.go(one.replace(code=use, is_certain=is_certain))

    def enter(self, one: Carried, callee: Function, position: int, call: Code | None) -> None:
        """Give the value to a parameter. What the function returns goes on from `call`."""
        function = callee.code
        assert function
        parameters = calls.parameter_list(function)
        has_rest = any(parameter.rest for parameter in callee.parameters or ())
        if (
            has_rest
            or len(one.callers) >= _MAX_CALLS
            or function.module.names("arguments", function)
        ):
            self.note("escape", one)
        elif position < len(parameters):
            env = callee.env
            if call and one.code.parent.parent is call and one.code.parent.kind == "arguments":
                env = calls.entered(callee, calls.given(call, one.env))
            callers = (*one.callers, Caller(function, call or function, one.env))
            self.bind(one.replace(code=parameters[position], env=env, callers=callers))


def _is_seen_from_outside(name: Code) -> bool:
    """By another file, or by the markup of its own."""
    if name.module.has_in_markup(name.text):
        return True
    return not name.enclosing(FUNCTIONS) and bool(name.enclosing(("export_statement",)))
