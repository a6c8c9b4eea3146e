"""`A & B`, and what an interface makes of its bases."""

from __future__ import annotations

from functools import partial, reduce

from edge_sync.infer.types.assignability import assignable
from edge_sync.infer.types.values import (
    ANY,
    MAX_UNION,
    ArrayType,
    Branded,
    Shape,
    as_shape,
    is_a,
    noted,
    notes,
    union,
)
from edge_sync.infer.values import (
    Const,
    Foreign,
    Function,
    Items,
    Lazy,
    Member,
    Primitive,
    Struct,
    Unknown,
    Value,
    is_nothing,
    options,
)
from edge_sync.syntax.code import Code


def extended(parts: list[Value], code: Code) -> Value:
    """An interface of its bases and its bodies. Of two members with one name, the later stands."""
    filled = [part for part in parts if not _is_empty(part)] or parts[:1]
    if len(filled) == 1 and (len(parts) == 1 or isinstance(filled[0], Items)):
        return filled[0]
    members: dict[str, Member] = {}
    indexed, unread = _shape(filled[0]), None
    for shape in map(_shape, filled):
        members |= shape.members
        unread = unread or shape.unread
        if shape.rest:
            indexed = shape
    return Shape(members, code, indexed.rest, indexed.key, unread)


def intersection(parts: list[Value], code: Code | None) -> Value:
    return reduce(partial(_distributed, code), parts)


def _distributed(code: Code | None, left: Value, right: Value) -> Value:
    if len(options(left)) * len(options(right)) > MAX_UNION * 10:
        return Unknown(code)
    return union((_both(a, b, code) for a in options(left) for b in options(right)), code)


def _both(left: Value, right: Value, code: Code | None) -> Value:
    if absorbed := _absorbed(left, right):
        return absorbed
    if isinstance(left, Struct) and isinstance(right, Struct):
        return _merged(as_shape(left), as_shape(right), code)
    if isinstance(left, Struct) or isinstance(right, Struct):
        return _with_object(left, right, code)
    if isinstance(left, Function) and isinstance(right, Function):
        return Function(right.code, right.env, None, False)  # overloads
    if assignable(right, left):
        return right
    return left if assignable(left, right) else _unrelated(left, right, code)


def _absorbed(left: Value, right: Value) -> Value | None:
    """Where one side is the other, `never`, `any` or `unknown`."""
    if left is right:
        return left
    for one, other in ((left, right), (right, left)):
        if is_a(one, "never", "any") or is_a(other, *ANY):
            return other if is_a(other, "any") and not is_a(one, "never") else one
    return None


def _unrelated(left: Value, right: Value, code: Code | None) -> Value:
    if isinstance(left, Items) and isinstance(right, Items):
        if left.rest and right.rest and not (left.known or right.known):
            return ArrayType([], partial(_common, left.rest, right.rest, code), code)
        return Unknown(code)
    return _unrelated_scalars(left, right, code)


def _unrelated_scalars(left: Value, right: Value, code: Code | None) -> Value:
    scalars = isinstance(left, Const | Primitive) and isinstance(right, Const | Primitive)
    patterns = is_a(left, "string") and is_a(right, "string")
    return Primitive("never", code) if scalars and not patterns else Unknown(code)


def _with_object(left: Value, right: Value, code: Code | None) -> Value:
    struct, other = (left, right) if isinstance(left, Struct) else (right, left)
    if is_nothing(other):
        return Primitive("never", code)
    if is_a(other, "object"):
        return struct
    if isinstance(other, Const | Primitive):  # a brand exists for the compiler alone
        if type(other) is not Primitive:
            return other
        return noted(Branded(other.name, other.code), *notes(other))
    if _is_empty(struct) and isinstance(other, Items | Foreign):
        return other
    return _merged(_shape(left), _shape(right), code)


def _merged(left: Shape, right: Shape, code: Code | None) -> Shape:
    members = left.members | right.members
    for name in left.members.keys() & right.members.keys():
        members[name] = _shared(left.members[name], right.members[name], code)
    indexed, unread = right if right.rest else left, left.unread or right.unread
    rest = indexed.rest
    if left.rest and right.rest:
        rest = partial(_common, left.rest, right.rest, code)
        if not (assignable(left.key, right.key) and assignable(right.key, left.key)):
            unread = Unknown(code)
    return Shape(members, code, rest, indexed.key, unread)


def _shared(first: Member, second: Member, code: Code | None) -> Member:
    load = partial(_common, first.load, second.load, code)
    optional = first.optional and second.optional
    return Member(second.name, second.code or first.code, load, optional)


def _common(first: Lazy, second: Lazy, code: Code | None) -> Value:
    return _distributed(code, first(), second())


def _shape(value: Value) -> Shape:
    return as_shape(value) if isinstance(value, Struct) else Shape({}, unread=value)


def _is_empty(value: Value) -> bool:
    return isinstance(value, Struct) and value.closed and not value.members
