"""Values as JSON, and a tool's input schema whether it is written as JSON or with Zod."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from edge_sync.infer.values import HOLE, Const, Foreign, Items, Member, Struct, Value, present
from edge_sync.syntax.code import Code

COMPUTED: Any = type("Computed", (), {})()  # known only at run time
_MAX_DEPTH = 12

_ZOD_TYPES = {
    **{name: name for name in ("string", "number", "boolean", "null")},
    **dict.fromkeys(("email", "url", "uuid", "date", "datetime"), "string"),
    "int": "integer",
}
_ZOD_OBJECTS = ("object", "strictObject", "looseObject")
_ZOD_BOUNDS = {"string": "Length", "array": "Items"}
_ZOD_LENIENT = ("optional", "nullish", "default", "catch", "prefault")
_CONVERTERS = ("toJSONSchema", "zodToJsonSchema", "zodSchema", "jsonSchema")


class Field(NamedTuple):
    """One input, and where the schema spells it."""

    schema: dict[str, Any]
    required: bool
    code: Code | None
    enum: Code | None  # the array of its values


class InputSchema(NamedTuple):
    json: dict[str, Any]
    fields: dict[tuple[str, ...], Field]  # by path; `*` stands for an array's items
    whole: bool  # whether every top-level input and whether it is required is known
    code: Code | None
    required: Code | None  # the array of the required names


def as_json(value: Value, depth: int = 0) -> Any:
    """Computed members of an object are left out; an array with a computed item is computed."""
    if isinstance(value, Const):
        return COMPUTED if HOLE in str(value.value) else value.value
    if depth > _MAX_DEPTH:
        return COMPUTED
    if isinstance(value, Items) and not value.rest:
        items = [as_json(load(), depth + 1) for load in value.known]
        return COMPUTED if any(item is COMPUTED for item in items) else items
    if isinstance(value, Struct) and value.code and value.code.kind == "object":
        written = ((name, one.load()) for name, one in _written(value).items())
        pairs = ((name, as_json(one, depth + 1)) for name, one in written)
        return {name: one for name, one in pairs if one is not COMPUTED}
    return _zod(value, depth) if _is_zod(value) else COMPUTED


def _written(struct: Struct) -> dict[str, Member]:
    """Less the members that only its declared type has."""
    typed = ("property_signature", "method_signature")
    return {n: one for n, one in struct.members.items() if one.code and one.code.kind not in typed}


def read_schema(value: Value) -> InputSchema:
    value = _unconverted(present(value))
    data = as_json(value)
    if _is_shape(value):
        data = _zod_object(_properties(value), 0)
    data = data if isinstance(data, dict) else {}
    listed = _part(value, "required")
    return InputSchema(
        data,
        dict(_fields(value, data, ())),
        _is_whole(value, data),
        value.code,
        listed.code if isinstance(listed, Items) else None,
    )


def _is_whole(value: Value, data: dict[str, Any]) -> bool:
    if isinstance(value, Struct) and not _is_shape(value):
        holders = [value, _part(value, "properties") or value]
        spread = any(
            not h.code or h.code.kind != "object" or h.code.child("spread_element") for h in holders
        )
        composed = {"anyOf", "oneOf", "allOf", "$ref", "if", "patternProperties"} & data.keys()
        open_ended = data.get("additionalProperties", False) is not False
        if spread or composed or open_ended or _written(value).keys() != data.keys():
            return False
    return (
        "properties" in data and data["properties"].keys() == _properties(value).keys()
        if isinstance(data.get("properties"), dict)
        else False
    )


def _fields(
    value: Value, data: dict[str, Any], path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Field]]:
    known, required = data.get("properties"), data.get("required")
    inner = [
        (name, one.load(), one.code, known[name], isinstance(required, list) and name in required)
        for name, one in _properties(value).items()
        if isinstance(known, dict) and name in known
    ]
    if items := _part(value, "items", "array"):
        inner.append(("*", items, items.code, data.get("items"), True))
    for name, part, code, schema, needed in inner:
        if isinstance(schema, dict):
            values = _part(part, "enum", "enum")
            yield (*path, name), Field(schema, needed, code, values.code if values else None)
            yield from _fields(part, schema, (*path, name))


def _part(value: Value, key: str, builder: str = "") -> Value | None:
    """The value under `key` of a JSON schema, or the argument of Zod's `builder`."""
    if isinstance(value, Struct):
        return member.load() if (member := _written(value).get(key)) else None
    return next((_argument(step) for step in _steps(value) if step.name == builder), None)


def _properties(value: Value) -> dict[str, Member]:
    if isinstance(value, Struct):
        holder = value if _is_shape(value) else _part(value, "properties")
        return _written(holder) if isinstance(holder, Struct) else {}
    found: dict[str, Member] = {}
    for step in _steps(value):
        given = _argument(step)
        if step.name in (*_ZOD_OBJECTS, "extend") and isinstance(given, Struct):
            found |= given.members
        elif step.name == "merge":
            found |= _properties(given)
        elif step.name in ("pick", "omit") and isinstance(given, Struct):
            found = {
                n: m for n, m in found.items() if (n in given.members) == (step.name == "pick")
            }
    return found


def _is_zod(value: Value) -> bool:
    return isinstance(value, Foreign) and "zod" in value.package and value.arguments is not None


def _is_shape(value: Value) -> bool:
    """`{ id: z.string() }`, which some hooks take in place of a schema."""
    members = list(value.members.values()) if isinstance(value, Struct) else []
    return bool(members) and all(_is_zod(one.load()) for one in members)


def _unconverted(value: Value) -> Value:
    while isinstance(value, Foreign):
        if value.name in _CONVERTERS and value.arguments:
            value = value.arguments[0]()
        elif value.name in (*_CONVERTERS, "shape") and value.owner:
            value = value.owner
        else:
            break
    return value


def _steps(value: Value) -> list[Foreign]:
    """The calls of a Zod chain, first to last."""
    step, found = value if isinstance(value, Foreign) and _is_zod(value) else None, []
    while step:
        found += [step] if step.arguments is not None else []
        step = step.owner
    return found[::-1]


def _argument(step: Foreign) -> Value:
    return step.arguments[0]() if step.arguments else Value()


def _zod_object(members: dict[str, Member], depth: int) -> dict[str, Any]:
    values = {name: one.load() for name, one in members.items()}
    schemas = {name: as_json(value, depth + 1) for name, value in values.items()}
    required = [
        name
        for name, value in values.items()
        if _is_zod(value) and not any(step.name in _ZOD_LENIENT for step in _steps(value))
    ]
    properties = {name: schema for name, schema in schemas.items() if schema is not COMPUTED}
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def _zod(value: Value, depth: int) -> Any:
    if (inner := _unconverted(value)) is not value:
        return as_json(inner, depth + 1)
    schema: dict[str, Any] = {}
    for step in _steps(value):
        name, given = step.name, _argument(step)
        if name in _ZOD_OBJECTS:
            schema = _zod_object(_properties(value), depth)
        elif name in ("transform", "pipe", "preprocess", "or", "and"):
            return COMPUTED  # the app receives something other than what the agent sends
        elif name == "array" and not step.arguments:
            schema = {"type": "array", "items": schema}
        elif name == "partial":
            schema.pop("required", None)
        elif name == "required" and not step.arguments:
            schema["required"] = list(schema.get("properties", ()))
        elif name in _ZOD_TYPES:
            schema["type"] = _ZOD_TYPES[name]
        elif name == "array":
            items = as_json(given, depth + 1)
            schema = {"type": "array"} | ({} if items is COMPUTED else {"items": items})
        elif (data := as_json(given, depth + 1)) is not COMPUTED:
            schema |= _zod_keywords(name, data, str(schema.get("type")))
    return schema


def _zod_keywords(name: str, data: Any, kind: str) -> dict[str, Any]:
    if name in ("enum", "nativeEnum"):
        return {"type": "string", "enum": list(data.values()) if isinstance(data, dict) else data}
    if name in ("min", "max") and isinstance(data, int | float):
        return {name + _ZOD_BOUNDS.get(kind, "imum"): data}
    keyword = {
        "describe": "description",
        "default": "default",
        "literal": "const",
        "union": "anyOf",
    }
    return {keyword[name]: data} if name in keyword else {}


def prose(value: Value) -> str | None:
    """A string, with an ellipsis for each part that is computed."""
    first = next(iter(getattr(value, "options", [value])))
    known = first.value if isinstance(first, Const) else None
    return known.replace(HOLE, "…") if isinstance(known, str) else None
