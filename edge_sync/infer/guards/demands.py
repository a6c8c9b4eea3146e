"""What is true of all data that gets to some point in the code."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from edge_sync.contract.merge import either_field
from edge_sync.contract.model import Field, Fields, Path

Demands = Mapping[Path, Field] | None  # None where no data gets there

# A field that is left out, and one that is that or else empty, zero or false.
ABSENT = Field({"type": "null"}, False)
FALSY = Field({"type": "null"}, False)

# One that is of another type, and so breaks no bound of this one.
NOT_A = {name: Field() for name in ("string", "number", "array")}
_BOUNDED = {"number": "imum", "string": "Length", "array": "Items"}
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")


def both(first: Demands, second: Demands) -> Demands:
    if first is None or second is None:
        return None
    found = dict(first)
    for path, field in second.items():
        found[path] = _both(found[path], field) if path in found else field
    return found


def either(alternatives: Iterable[Demands]) -> Demands:
    each = [one for one in alternatives if one is not None]
    if len(each) < 2:
        return each[0] if each else None
    shared = (path for path in each[0] if all(path in one for one in each))
    return {path: _either([one[path] for one in each]) for path in shared}


def excludes(demands: Mapping[Path, Field], sent: Fields) -> bool:
    """Whether they are for data that lacks a text which is always sent, or has another constant."""
    for path, field in demands.items():
        given = sent.known.get(path, Field())
        values, wanted = given.schema.get("enum", ()), field.schema.get("enum")
        if given.required and _is_nothing(field) and given.schema.get("type") == "string":
            return True
        if given.required and len(values) == 1 and wanted and values[0] not in wanted:
            return True
    return False


def narrowed(demands: Mapping[Path, Field], sent: Fields) -> Mapping[Path, Field]:
    """With the demands of a union's one variant that the constants in `sent` leave."""
    for root, field in list(demands.items()):
        each = ({(*root, *at): one for at, one in variant.items()} for variant in field.variants)
        left = [variant for variant in each if not excludes(variant, sent)]
        if len(left) == 1:
            demands = both(demands, left[0]) or {}
    return demands


def _is_nothing(field: Field) -> bool:
    return field is ABSENT or field is FALSY


def _other_type(field: Field) -> str | None:
    return next((name for name, one in NOT_A.items() if one is field), None)


def _both(first: Field, second: Field) -> Field:
    if _other_type(first) or _other_type(second):
        return second if _other_type(first) else first
    if _is_nothing(first) or _is_nothing(second):
        return second if _is_nothing(first) else first
    return tightened(first, second)


def tightened(first: Field, second: Field) -> Field:
    schema, stated = dict(first.schema), []
    for keyword, value in second.schema.items():
        if keyword not in schema or _is_tighter(keyword, value, schema[keyword]):
            schema[keyword] = value
            stated.append(keyword)
    if second.required and not first.required:
        stated.append("required")
    places = dict(first.places)
    for keyword in stated:
        if place := second.place_of(keyword):
            places[keyword] = place
    required, place = first.required or second.required, first.place or second.place
    return first.replace(schema=schema, required=required, place=place, places=places)


def _is_tighter(keyword: str, value: Any, other: Any) -> bool:
    if keyword in _UPPER + _LOWER:
        return bool(value < other if keyword in _UPPER else value > other)
    if keyword == "enum":
        return len(value) < len(other)
    return keyword == "type" and value == "integer"


def _either(fields: list[Field]) -> Field:
    if all(one is fields[0] for one in fields):
        return fields[0]
    if all(map(_is_nothing, fields)):
        return FALSY
    if kind := next(filter(None, map(_other_type, fields)), None):
        return _bounds_of(kind, _either([one for one in fields if one is not NOT_A[kind]]))
    # The place of a list of values is where it is longest.
    fields.sort(key=lambda one: -len(one.schema.get("enum", ())))
    found = _loosest(either_field(fields), [one for one in fields if not _is_nothing(one)])
    return _or_falsy(found) if any(one is FALSY for one in fields) else found


def _loosest(found: Field, fields: list[Field]) -> Field:
    """With each bound that all of them have, though not at the same value."""
    for keyword in _UPPER + _LOWER:
        if all(keyword in one.schema for one in fields):
            one = (max if keyword in _UPPER else min)(fields, key=lambda f: f.schema[keyword])
            stated = Field({keyword: one.schema[keyword]}, place=one.place_of(keyword))
            found = tightened(found, stated)
    return found


def _bounds_of(kind: str, field: Field) -> Field:
    schema = {k: v for k, v in field.schema.items() if k.endswith(_BOUNDED[kind])}
    return field.replace(schema=schema, required=None)


def _or_falsy(field: Field) -> Field:
    schema = {k: v for k, v in field.schema.items() if k not in _LOWER or v > 1}
    if "enum" in schema:
        schema["enum"] = [*schema["enum"], *(["", 0, False])]
    return field.replace(schema=schema)
