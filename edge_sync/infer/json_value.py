"""Values as JSON, and a tool's input schema whether it is written as JSON or as a validator."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from edge_sync.frozen import Frozen
from edge_sync.infer.validators.as_schema import MAX_DEPTH, as_schema, without_null
from edge_sync.infer.validators.rules import Rules, Validator, rules_of
from edge_sync.infer.values import HOLE, Const, Items, Member, Struct, Value, present
from edge_sync.syntax.code import Code

COMPUTED: Any = type("Computed", (), {})()  # known only at run time
_COMPOSED = frozenset(("anyOf", "oneOf", "allOf", "$ref", "if", "patternProperties"))

Path = tuple[str, ...]


class Field(Frozen):
    """One input, and where the schema spells it."""

    schema: dict[str, Any]  # a validator's leaves `null` out, and then `places` has "nullable"
    required: bool  # also where a validator fills it in with a value that `schema` cannot state
    code: Code | None
    enum: Code | None  # the array of its values
    places: Mapping[str, Code | None] = {}  # of each keyword


class InputSchema(Frozen):
    json: dict[str, Any]
    fields: dict[Path, Field]  # `*` stands for an array's items
    whole: bool  # whether every top-level input and whether it is required is known
    code: Code | None
    required: Code | None  # the array of the required names


def as_json(value: Value, depth: int = 0) -> Any:
    """Computed members of an object are left out; an array with a computed item is computed."""
    if isinstance(value, Const):
        return COMPUTED if HOLE in str(value.value) else value.value
    if depth > MAX_DEPTH:
        return COMPUTED
    if isinstance(value, Items) and not value.rest:
        items = [as_json(load(), depth + 1) for load in value.known]
        return COMPUTED if COMPUTED in items else items
    if isinstance(value, Validator):
        return as_schema(value.rules)
    return _object_as_json(value, depth) if _is_literal(value) else COMPUTED


def _object_as_json(value: Value, depth: int) -> dict[str, Any]:
    found = {name: as_json(one.load(), depth + 1) for name, one in _written(value).items()}
    return {name: one for name, one in found.items() if one is not COMPUTED}


def _is_literal(value: Value) -> bool:
    return isinstance(value, Struct) and value.code is not None and value.code.kind == "object"


def _written(value: Value | None) -> dict[str, Member]:
    """An object's members, less those that only its declared type has."""
    typed = ("property_signature", "method_signature")
    members = value.members if isinstance(value, Struct) else {}
    return {name: one for name, one in members.items() if one.code and one.code.kind not in typed}


def _part(value: Value, key: str) -> Value | None:
    member = _written(value).get(key)
    return member.load() if member else None


def read_schema(value: Value) -> InputSchema:
    value = present(value)
    if isinstance(value, Validator):
        return _of_validator(value.rules, value.code)
    if isinstance(value, Struct) and _is_shape(value):
        rules = Rules("object", value.code, members=value.members, complete=value.closed)
        return _of_validator(rules, value.code)
    data = as_json(value)
    data = data if isinstance(data, dict) else {}
    listed = _part(value, "required")
    required = listed.code if isinstance(listed, Items) else None
    fields = dict(_fields(value, data, ()))
    return InputSchema(data, fields, _is_whole(value, data), value.code, required)


def _is_shape(value: Struct) -> bool:
    """An object of validators, which some hooks take in place of a schema."""
    members = value.members.values()
    return bool(members) and all(isinstance(one.load(), Validator) for one in members)


def _is_whole(value: Value, data: dict[str, Any]) -> bool:
    properties = _part(value, "properties")
    if properties is None or not isinstance(data.get("properties"), dict):
        return False
    if _COMPOSED & data.keys() or data.get("additionalProperties", False) is not False:
        return False
    return _is_all_known(value, data) and _is_all_known(properties, data["properties"])


def _is_all_known(value: Value, data: dict[str, Any]) -> bool:
    if not _is_literal(value) or (value.code and value.code.child("spread_element")):
        return False
    return _written(value).keys() == data.keys()


def _fields(value: Value, data: dict[str, Any], path: Path) -> Iterator[tuple[Path, Field]]:
    if isinstance(value, Validator):
        yield from _validated_fields(value.rules, path, ())
        return
    for name, part, code, schema, needed in _parts(value, data):
        if isinstance(schema, dict):
            yield (*path, name), _field(part, schema, needed, code)
            yield from _fields(part, schema, (*path, name))


def _parts(
    value: Value, data: dict[str, Any]
) -> Iterator[tuple[str, Value, Code | None, Any, bool]]:
    known, required = data.get("properties"), data.get("required")
    for name, one in _written(_part(value, "properties")).items():
        if isinstance(known, dict) and name in known:
            needed = isinstance(required, list) and name in required
            yield name, one.load(), one.code, known[name], needed
    if items := _part(value, "items"):
        yield "*", items, items.code, data.get("items"), True


def _field(part: Value, schema: dict[str, Any], required: bool, code: Code | None) -> Field:
    if isinstance(part, Validator):
        return _validated_field(part.rules, required, code)
    values = _part(part, "enum")
    places = {name: one.code for name, one in _written(part).items() if name in schema}
    return Field(schema, required, code, values.code if values else None, places)


def _of_validator(rules: Rules, code: Code | None) -> InputSchema:
    data = as_schema(rules)
    is_open = bool(rules.parts) or rules.transformed or not rules.complete
    whole = rules.kind == "object" and not is_open
    whole = whole and data.get("properties", {}).keys() == rules.members.keys()
    return InputSchema(data, dict(_validated_fields(rules, (), ())), whole, code, None)


def _validated_fields(
    rules: Rules, path: Path, around: tuple[Code | None, ...]
) -> Iterator[tuple[Path, Field]]:
    if rules.transformed or rules.code in around or len(path) > MAX_DEPTH:
        return
    members = rules.members if rules.kind == "object" else {}
    if rules.kind == "array":
        members = {"*": Member("*", rules.parts[0]().code, rules.parts[0])}
    for name, one in members.items():
        if isinstance(one.load(), Validator):
            inner = rules_of(one.load())
            yield (*path, name), _validated_field(inner, inner.is_required, one.code)
            yield from _validated_fields(inner, (*path, name), (*around, rules.code))


def _validated_field(rules: Rules, required: bool, code: Code | None) -> Field:
    if rules.transformed:  # the tool's code receives something other than what the agent sends
        return Field({}, required or rules.filled, code, None)
    required = required or (rules.filled and "default" not in rules.keywords)
    places = {**rules.places, **{name: one.code for name, one in rules.keywords.items()}}
    listed = places.get("enum")
    enum = listed if listed and not listed.is_name else None
    return Field(without_null(rules), required, code, enum, places)


def prose(value: Value) -> str | None:
    """A string, with an ellipsis for each part that is computed."""
    first = next(iter(getattr(value, "options", [value])))
    known = first.value if isinstance(first, Const) else None
    return known.replace(HOLE, "…") if isinstance(known, str) else None
