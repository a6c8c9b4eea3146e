"""The constants that a call hands to a function, and the conditions that they decide."""

from __future__ import annotations

from edge_sync.frozen import Frozen
from edge_sync.infer.calls import arguments_of, callee_of, has_spread, parameter_list
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import name_of
from edge_sync.syntax.scopes import PARAMETERS, WRITES, binding, references
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.guards.conditions import is_equality, is_inequality

UNDEFINED = b"undefined"
_LITERALS = frozenset(("string", "number", "true", "false", "null", "undefined"))
_NOTHING = (b"null", UNDEFINED)
_FALSY = (b"false", b"0", b'"', *_NOTHING)
_MAX_DEPTH = 8


class Record(Frozen):
    """An object, or the list of a call's arguments."""

    entries: tuple[tuple[str | int, Known], ...] = ()
    is_complete: bool = False

    def get(self, key: str | int) -> Known:
        return dict(self.entries).get(key, UNDEFINED if self.is_complete else None)


Known = bytes | Record | None  # a literal as its token; None where it may be anything


def request_with(method: str) -> Record:
    """What the handler of a route is given: the request, or a context that holds it."""
    if not method:
        return Record()
    request = Record((("method", b'"' + method.upper().encode()),))
    return Record(((0, Record((*request.entries, ("request", request), ("req", request)))),))


class Constants:
    """What is fixed inside `function`, in a call with `arguments`."""

    def __init__(self, function: Code | None = None, arguments: Record | None = None) -> None:
        self._parameters = parameter_list(function) if function else []
        self._arguments = arguments or Record()

    def __bool__(self) -> bool:
        return bool(self._parameters) and self._arguments != Record()

    def passed_by(self, call: Code) -> Record:
        if has_spread(call):
            return Record()
        return Record(tuple(enumerate(map(self.value, arguments_of(call)))), True)

    def truth(self, condition: Code) -> bool | None:
        """None where it may come out either way."""
        code = condition.unwrapped()
        if code.kind == "unary_expression" and code.has("!"):
            inner = self.truth(code.children[0])
            return None if inner is None else not inner
        if is_equality(code):
            return self._compared(code)
        if code.kind == "binary_expression" and (code.has("&&") or code.has("||")):
            return self._combined(code)
        value = self.value(code)
        return None if value is None else value not in _FALSY

    def _combined(self, test: Code) -> bool | None:
        decisive, sides = test.has("||"), set(map(self.truth, test.children))
        if decisive in sides:
            return decisive
        return None if None in sides else not decisive

    def _compared(self, test: Code) -> bool | None:
        left, right = map(self.value, test.children)
        if not isinstance(left, bytes) or not isinstance(right, bytes):
            return None
        if left != right and (test.has("==") or test.has("!=")):  # these convert what they compare
            if left not in _NOTHING and right not in _NOTHING:
                return None
            return (left in _NOTHING and right in _NOTHING) != is_inequality(test)
        return (left == right) != is_inequality(test)

    def value(self, code: Code, depth: int = 0) -> Known:
        code = code.unwrapped()
        if depth > _MAX_DEPTH:
            return None
        if code.kind in _LITERALS:
            return fingerprint(code)
        if code.kind == "object":
            return self._record(code, depth)
        if code.kind == "member_expression":
            return _member(self.value(code.children[0], depth + 1), code.children[-1].text)
        if code.kind == "call_expression" and callee_of(code).raw.endswith(b".toUpperCase"):
            return _in_capitals(self.value(callee_of(code).children[0], depth + 1))
        name = binding(code) if code.is_name else None
        return self._bound(name, depth + 1) if name and not _may_change(name) else None

    def _record(self, literal: Code, depth: int) -> Known:
        entries: list[tuple[str | int, Known]] = []
        for entry in literal.children:
            name = name_of(entry)
            if name is None or name.kind == "computed_property_name":
                return None
            is_data = entry.kind != "method_definition"
            value = self.value(entry.field("value") or entry, depth + 1) if is_data else None
            entries.append((name.key, value))
        return Record(tuple(entries), True)

    def _bound(self, target: Code, depth: int) -> Known:
        """What a name or a pattern is given."""
        around = target.parent
        if target in self._parameters:
            return self._arguments.get(self._parameters.index(target))
        if around.kind in PARAMETERS:
            return self._or_default(self._bound(around, depth), around.field("value"), depth)
        if around.kind == "object_assignment_pattern":
            return self._or_default(self._entry(around, depth), around.field("right"), depth)
        if around.kind == "object_pattern":
            return self._entry(target, depth)
        if around.kind == "pair_pattern":
            return self._entry(around, depth)
        given = around.field("value") if around.kind == "variable_declarator" else None
        # An object that has a name may be changed by whatever is handed it.
        if given is None or given.unwrapped().kind == "object" or not around.parent.has("const"):
            return None
        return self.value(given, depth)

    def _entry(self, entry: Code, depth: int) -> Known:
        key = entry.children[0] if entry.children else entry
        if key.kind == "computed_property_name":
            return None
        return _member(self._bound(entry.parent, depth), key.key)

    def _or_default(self, value: Known, default: Code | None, depth: int) -> Known:
        return self.value(default, depth) if default and value == UNDEFINED else value


def _member(owner: Known, key: str) -> Known:
    if owner == UNDEFINED:  # as in `options?.key`
        return UNDEFINED
    return owner.get(key) if isinstance(owner, Record) else None


def _in_capitals(text: Known) -> Known:
    return text.upper() if isinstance(text, bytes) and text[:1] == b'"' and text.isascii() else None


def _may_change(name: Code) -> bool:
    """Whether the variable, or a member of it, is ever assigned."""
    for use in references(name):
        while use.parent.kind in ("member_expression", "subscript_expression"):
            use = use.parent
        if use.parent.kind in WRITES and use.parent.children[0] is use:
            return True
    return False
