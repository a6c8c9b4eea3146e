"""The type of what a validator takes or gives."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial

from edge_sync.infer.types.intersections import intersection
from edge_sync.infer.types.values import ArrayType, Shape, Stated, is_a, noted, union
from edge_sync.infer.validators.rules import Rules, rules_of
from edge_sync.infer.values import Const, Foreign, Lazy, Primitive, Unknown, Value

_PRIMITIVES = ("string", "number", "boolean", "bigint", "undefined", "never", "unknown")
_IN_THE_TYPE = ("enum", "const", "additionalProperties")


def as_type(load: Lazy, is_input: bool) -> Value:
    validator = load()
    if isinstance(validator, Unknown):
        return validator
    rules = rules_of(validator)
    if rules.transformed and not is_input:
        return Unknown(rules.code)
    value = _bare(rules, is_input)
    if isinstance(value, Unknown):
        return value
    return _qualified(value, rules)


def _qualified(value: Value, rules: Rules) -> Value:
    stated = {name: one.value for name, one in rules.keywords.items() if name not in _IN_THE_TYPE}
    found = [noted(value, Stated(json.dumps(stated))) if stated else value]
    if rules.optional:
        found.append(Primitive("undefined", rules.code))
    if rules.nullable:
        found.append(Const(None, rules.code))
    return union(found, rules.code) if len(found) > 1 else found[0]


def _bare(rules: Rules, is_input: bool) -> Value:
    if rules.kind in _PRIMITIVES:
        return Primitive(rules.kind, rules.code)
    parts: list[Lazy] = [partial(as_type, load, is_input) for load in rules.parts]
    if rules.kind == "object":
        return _object(rules, parts, is_input)
    return _KINDS[rules.kind](rules, parts) if rules.kind in _KINDS else Unknown(rules.code)


def _object(rules: Rules, others: list[Lazy], is_input: bool) -> Value:
    if not rules.complete:
        return Unknown(rules.code)
    members = {}
    for name, one in rules.members.items():
        inner = rules_of(one.load())
        optional = inner.optional or (is_input and inner.filled)
        members[name] = one.replace(load=partial(as_type, one.load, is_input), optional=optional)
    return Shape(members, rules.code, others[0] if others else None)


def _record(rules: Rules, parts: list[Lazy]) -> Value:
    key = parts[0]() if len(parts) > 1 else Primitive("string")
    # Libraries, and versions of one, differ on whether each key of an enum must be there.
    if not is_a(key, "string", "number"):
        return Unknown(rules.code)
    return Shape({}, rules.code, parts[-1], key)


def _enum(rules: Rules, parts: list[Lazy]) -> Value:
    return union([load() for load in rules.values], rules.code)


_KINDS: dict[str, Callable[[Rules, list[Lazy]], Value]] = {
    "null": lambda rules, parts: Const(None, rules.code),
    "Date": lambda rules, parts: Foreign("Date", code=rules.code),
    "Set": lambda rules, parts: Foreign("Set", types=parts, code=rules.code),
    "array": lambda rules, parts: ArrayType([], parts[0], rules.code),
    "tuple": lambda rules, parts: ArrayType(parts, None, rules.code),
    "union": lambda rules, parts: union([load() for load in parts], rules.code),
    "intersection": lambda rules, parts: intersection([load() for load in parts], rules.code),
    "record": _record,
    "enum": _enum,
}
