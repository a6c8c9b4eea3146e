"""The JSON Schema of what a validator takes. A part that we cannot read accepts anything."""

from __future__ import annotations

from typing import Any

from edge_sync.infer.types.values import kind_of
from edge_sync.infer.validators.rules import Rules, Validator, rules_of
from edge_sync.infer.values import Const
from edge_sync.syntax.code import Code

Schema = dict[str, Any]

MAX_DEPTH = 12
_ANNOTATIONS = ("description", "title", "default")
_PLAIN: dict[str, Schema] = {
    **{name: {"type": name} for name in ("string", "number", "boolean", "null")},
    "bigint": {"type": "integer"},
    "Date": {"type": "string", "format": "date-time"},
}


def as_schema(rules: Rules, around: tuple[Code | None, ...] = ()) -> Schema:
    """`around` is where the validators that hold this one are written, to notice recursion."""
    schema = without_null(rules, around)
    if rules.kind != "number":  # as the libraries do, for the bounds of what it is converted to
        schema = {name: value for name, value in schema.items() if not name.endswith("imum")}
    if not rules.nullable or not rules.kind:
        return schema
    outer = {name: schema.pop(name) for name in _ANNOTATIONS if name in schema}
    return _any_of([schema, {"type": "null"}]) | outer


def without_null(rules: Rules, around: tuple[Code | None, ...] = ()) -> Schema:
    stated = {name: one.value for name, one in rules.keywords.items()}
    if not rules.kind or rules.code in around or len(around) > MAX_DEPTH:
        return {name: stated[name] for name in _ANNOTATIONS if name in stated}
    return _bare(rules, (*around, rules.code)) | stated


def _bare(rules: Rules, around: tuple[Code | None, ...]) -> Schema:
    if rules.kind == "enum":
        kinds = {kind_of(one) for load in rules.values if isinstance(one := load(), Const)}
        return {"type": kinds.pop()} if len(kinds) == 1 else {}
    parts = [as_schema(rules_of(load()), around) for load in rules.parts]
    if rules.kind == "object":
        return _object(rules, around) | ({"additionalProperties": parts[0]} if parts else {})
    return _made_of(rules.kind, parts) if parts else dict(_PLAIN.get(rules.kind, {}))


def _made_of(kind: str, parts: list[Schema]) -> Schema:
    if kind == "union":
        return _any_of(parts)
    if kind == "intersection":
        return {"allOf": parts}
    if kind == "record":
        return {"type": "object", "additionalProperties": parts[-1]}
    if kind == "tuple":
        count = len(parts)
        return {"type": "array", "prefixItems": parts, "minItems": count, "maxItems": count}
    return {"type": "array"} | ({"items": parts[0]} if parts[0] else {})


def _object(rules: Rules, around: tuple[Code | None, ...]) -> Schema:
    properties, required = {}, []
    for name, member in rules.members.items():
        inner = member.load()
        if isinstance(inner, Validator):
            properties[name] = as_schema(inner.rules, around)
            if inner.rules.is_required:
                required.append(name)
    schema = {"type": "object", "properties": properties}
    return schema | ({"required": required} if required else {})


def _any_of(parts: list[Schema]) -> Schema:
    if all(part.keys() == {"type"} and isinstance(part["type"], str) for part in parts):
        return {"type": list(dict.fromkeys(part["type"] for part in parts))}
    return {} if {} in parts else {"anyOf": parts}
