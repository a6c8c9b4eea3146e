"""Types to JSON Schema 2020-12. This is the lenient conversion; `exact` builds on it."""

from __future__ import annotations

from typing import Any

from edge_sync.infer.types.values import (
    ANY,
    UNDEFINED,
    Shape,
    as_array,
    as_shape,
    is_a,
    is_private,
    kind_of,
    notes,
)
from edge_sync.infer.values import (
    HOLE,
    Choice,
    Const,
    Function,
    Items,
    Member,
    Primitive,
    Struct,
    Value,
    options,
)

Schema = dict[str, Any]
Path = tuple[Member | str, ...]

_OUTLINE_PARTS = 1000
_SCALARS = ("string", "number", "boolean")


def outline(value: Value, depth: int = 3) -> Schema:
    """A schema that accepts all that the type does. What cannot be expressed accepts anything."""
    try:
        return Writer(depth, _OUTLINE_PARTS).write(value, ())
    except RecursionError:
        return {}


class Writer:
    """The conversion. By itself it is lenient, and leaves out all that is not the type's."""

    def __init__(self, depth: int, parts: int) -> None:
        self.depth, self.parts = depth, parts

    def refuse(self, value: Value, path: Path, reason: str = "") -> Schema:
        return {}

    def write(self, value: Value, path: Path) -> Schema:
        self.parts -= 1
        if len(path) > self.depth:
            return self.refuse(value, path[:3], f"it nests more than {self.depth} levels deep")
        if self.parts < 0:
            return self.refuse(value, path[:1], "its schema would be too large")
        if isinstance(value, Const | Choice):
            return self.union(value, path)
        if isinstance(value, Items):
            return self.array(value, path)
        if isinstance(value, Struct):
            return self.record(as_shape(value), path)
        if isinstance(value, Primitive) and value.name in _SCALARS:
            return self.scalar(value)
        return self.other(value, path)

    def scalar(self, value: Primitive) -> Schema:
        return {"type": value.name}

    def other(self, value: Value, path: Path) -> Schema:
        return {}

    def union(self, value: Value, path: Path) -> Schema:
        kept = _possible(value)
        literals = _literals(kept)
        if not kept or any(HOLE in str(one.value) for one in literals):
            return self.refuse(value, path)
        parts = [self.write(one, path) for one in kept if not isinstance(one, Const)]
        return {} if {} in parts else self.joined(parts, literals)

    def joined(self, parts: list[Schema], literals: list[Const]) -> Schema:
        return any_of([*parts, {"enum": distinct(literals)}] if literals else parts)

    def array(self, value: Items, path: Path) -> Schema:
        array = as_array(value)
        known = [self.write(load(), (*path, f"[{n}]")) for n, load in enumerate(array.known)]
        rest = None
        if array.rest and not is_a(array.rest(), "never"):
            rest = self.write(array.rest(), (*path, "[]"))
        schema: Schema = {"type": "array", **_items(known, rest)}
        if array.least:
            schema["minItems"] = array.least
        return schema | ({"maxItems": len(known)} if rest is None else {})

    def record(self, shape: Shape, path: Path) -> Schema:
        if not self.is_object(shape):
            return {}
        properties, required = {}, []
        for name, member in shape.members.items():
            if self.takes(member):
                value = member.load()
                properties[name] = self.member(member, value, (*path, member))
                if not member.optional and not any(map(self.may_be_absent, options(value))):
                    required.append(name)
        schema = {"type": "object", "properties": properties, "required": required}
        return schema | (self.others(shape, shape.rest(), path) if shape.rest else {})

    def is_object(self, shape: Shape) -> bool:
        if shape.unread and not (shape.code and shape.code.kind.endswith("declaration")):
            return False  # `T & { … }` is whatever T is
        # A string fits `{}` and `{ length: number }`.
        return bool(shape.rest or shape.members.keys() - {"length"})

    def takes(self, member: Member) -> bool:
        return not is_behaviour(member)

    def may_be_absent(self, value: Value) -> bool:
        known = isinstance(value, Const | Primitive | Struct | Items | Function)
        return is_a(value, *UNDEFINED, *ANY) or not known

    def member(self, member: Member, value: Value, path: Path) -> Schema:
        return self.write(value, path)

    def others(self, shape: Shape, rest: Value, path: Path) -> Schema:
        if type(shape.key) is not Primitive or shape.key.name != "string":
            return {}
        values = self.write(rest, (*path, "[key]"))
        return {"additionalProperties": values} if values else {}


def _possible(value: Value) -> list[Value]:
    kept = [one for one in options(value) if not is_absent(one)]
    return [one for one in kept if not _is_contradiction(one)] or kept


def _literals(values: list[Value]) -> list[Const]:
    """Less those whose whole type is among `values`."""
    whole = {one.name for one in values if type(one) is Primitive and not notes(one)}
    return [one for one in values if isinstance(one, Const) and kind_of(one) not in whole]


def _items(known: list[Schema], rest: Schema | None) -> Schema:
    each = known if rest is None else [*known, rest]
    if not each:
        return {}
    if each.count(each[0]) == len(each):  # more models understand this form
        return {"items": each[0]}
    return {"prefixItems": known} if rest is None else {"prefixItems": known, "items": rest}


def is_absent(value: Value) -> bool:
    return is_a(value, "never", *UNDEFINED)


def is_behaviour(member: Member) -> bool:
    """A class's method, accessor or private field, which is no part of its data."""
    if is_private(member):
        return True
    if member.code is None or member.code.parent.kind != "class_body":
        return False
    return member.code.kind != "public_field_definition" or isinstance(member.load(), Function)


def _is_contradiction(value: Value) -> bool:
    """Such as the `B` of `(A | B) & { kind: "a" }`."""
    if not isinstance(value, Struct) or not value.code or value.code.kind != "intersection_type":
        return False
    return any(not one.optional and is_a(one.load(), "never") for one in value.members.values())


def distinct(literals: list[Const]) -> list[Any]:
    return list({(kind_of(one), one.value): one.value for one in literals}.values())


def any_of(parts: list[Schema]) -> Schema:
    kept = list({repr(part): part for part in parts}.values())
    return kept[0] if len(kept) == 1 else {"anyOf": kept}
