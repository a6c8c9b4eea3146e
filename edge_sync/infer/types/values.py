"""The values that only a type can be, and what the readers of types ask of any value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from copy import copy

from edge_sync.frozen import Frozen
from edge_sync.infer.values import (
    Choice,
    Const,
    Items,
    Lazy,
    Member,
    Primitive,
    Struct,
    Unknown,
    Value,
    either,
    options,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS

MAX_UNION = 2000

ANY = ("any", "unknown")
UNDEFINED = ("undefined", "void")
NUMERALS = {"number": r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", "bigint": r"-?\d+"}
_SPECIAL = re.compile(r"[\\^$.*+?()[\]{}|]")


class ArrayType(Items):
    def __init__(
        self,
        known: Sequence[Lazy],
        rest: Lazy | None = None,
        code: Code | None = None,
        least: int | None = None,
        readonly: bool = False,
    ) -> None:
        super().__init__(known, rest, code)
        self.least = len(known) if least is None else least  # the others of `known` are optional
        self.readonly = readonly


class Shape(Struct):
    """An object type."""

    def __init__(
        self,
        members: dict[str, Member],
        code: Code | None = None,
        rest: Lazy | None = None,
        key: Value | None = None,
        unread: Value | None = None,
    ) -> None:
        super().__init__(members, rest is None and unread is None, code, rest)
        self.key = key or Primitive("string")  # the keys that `rest` is for
        self.unread = unread  # a part, such as a base type, whose members we do not know


class Text(Primitive):
    """A template literal type with gaps that no list of strings can fill."""

    def __init__(self, parts: Sequence[str | Value], code: Code | None) -> None:
        super().__init__("string", code)
        self.parts = parts

    def pattern(self, gap: str = r"[\s\S]*") -> str:
        return "".join(
            _SPECIAL.sub(r"\\\g<0>", part)
            if isinstance(part, str)
            else NUMERALS.get(part.name, gap)
            if isinstance(part, Primitive)
            else f"({gap})"
            for part in self.parts
        )


class Branded(Primitive):
    """`string & {…}`, which a union does not merge with its literals."""


class Placeholder(Unknown):
    """`infer T`."""


class Stated(Frozen):
    """The JSON Schema keywords that a validator adds to a type. As text, equal ones are equal."""

    json: str


def as_shape(struct: Struct) -> Shape:
    if isinstance(struct, Shape):
        return struct
    unread = None if struct.closed else Unknown(struct.code)
    return Shape(struct.members, struct.code, struct.rest, None, unread)


def fits_other_sorts(value: Value) -> bool:
    """As anything fits `{}`, a text `{ length: number }` and a list `Record<number, T>`."""
    if not isinstance(value, Shape) or (value.rest and not is_a(value.key, "number")):
        return False
    methods = {name for name, one in value.members.items() if _is_a_method(one)}
    return value.members.keys() <= (methods & BUILT_IN_METHODS) | {"length"}


def _is_a_method(member: Member) -> bool:
    return member.code is not None and member.code.kind == "method_signature"


def as_array(items: Items) -> ArrayType:
    return items if isinstance(items, ArrayType) else ArrayType(items.known, items.rest, items.code)


def reshaped(struct: Struct, members: dict[str, Member]) -> Shape:
    shape = as_shape(struct)
    return Shape(members, shape.code, shape.rest, shape.key, shape.unread)


def is_a(value: Value, *names: str) -> bool:
    return isinstance(value, Primitive) and value.name in names


def union(values: Iterable[Value], code: Code | None = None) -> Value:
    flat = [one for value in values for one in options(value) if not is_a(one, "never")]
    return either(flat, code) if len(flat) <= MAX_UNION else Unknown(code)


def cases(value: Value) -> list[Value]:
    """What a union distributes over: `boolean` is two cases, and `never` is none."""
    return [
        case
        for one in options(value)
        if not is_a(one, "never")
        for case in ([Const(True), Const(False)] if is_a(one, "boolean") else [one])
    ]


def defined(load: Lazy) -> Value:
    """Less `undefined`."""
    value = load()
    if not isinstance(value, Choice):
        return value
    return union((one for one in value.options if not is_a(one, *UNDEFINED)), value.code)


def kind_of(literal: Const) -> str:
    """Its type's name, which TypeScript and JSON Schema spell alike."""
    kinds = {str: "string", bool: "boolean", int: "number", float: "number"}
    return kinds.get(type(literal.value), "null")


def spelling(literal: Const) -> str:
    """As JavaScript turns it into a string."""
    value = literal.value
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def is_private(member: Member) -> bool:
    code = member.code
    if code is None or code.parent.kind not in ("class_body", "formal_parameters"):
        return False
    modifier = code.child("accessibility_modifier")
    return modifier.text != "public" if modifier else member.name.startswith("#")


def public(struct: Struct) -> dict[str, Member]:
    return {name: one for name, one in struct.members.items() if not is_private(one)}


def noted(value: Value, *declarations: Code | Stated) -> Value:
    """With the documented declarations that it came through. A union hands them to its options."""
    if isinstance(value, Choice):
        return Choice([noted(one, *declarations) for one in value.options], value.code)
    marked = copy(value)
    vars(marked)["notes"] = (*notes(value), *declarations)
    return marked


def notes(value: Value) -> tuple[Code | Stated, ...]:
    found: tuple[Code | Stated, ...] = vars(value).get("notes", ())
    return found
