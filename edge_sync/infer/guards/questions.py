"""The tests that code makes of one value, and what each answer shows of the data behind it."""

from __future__ import annotations

import operator
from typing import Any

from edge_sync.contract.model import Field
from edge_sync.infer.guards.demands import ABSENT, FALSY, NOT_A, Demands
from edge_sync.infer.guards.scene import ANSWER, OBJECT, UNDEFINED, Subject
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of

_COMPARE = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_OPPOSITE = {"<": ">=", ">": "<=", "<=": ">", ">=": "<"}
_BOUNDS = {"<=": "maximum", "<": "exclusiveMaximum", ">=": "minimum", ">": "exclusiveMinimum"}
_TYPES: dict[object, Any] = {
    **{name: name for name in ("string", "number", "boolean", "integer", "array")},
    "object": ["array", "null", "object"],
}
_NEVER_NULL = frozenset(("length", "trim()", "toString()", "toLowerCase()", "toUpperCase()"))
_TYPE_OF = {str: ("string",), bool: ("boolean",), int: ("number", "integer"), float: ("number",)}


def _decided(answer: bool, truth: bool) -> Demands:
    return {} if answer == truth else None


def _stating(subject: Subject, site: Code, schema: dict[str, Any], required: bool) -> Demands:
    place = place_of(site)
    places = dict.fromkeys((*schema, "required"), place)
    return {subject.path: Field(schema, required or None, place, places)}


def is_truthy(subject: Subject, truth: bool, site: Code) -> Demands:
    if not subject.path:
        return _decided(bool(subject.value) and subject.value is not UNDEFINED, truth)
    if truth:  # as text, a missing value is a word
        return {} if "String()" in subject.steps else _stating(subject, site, {}, True)
    return (
        {subject.path: FALSY}
        if subject.steps in ((), ("trim()",), ("length",), ("Number()",))
        else {}
    )


def is_answer(subject: Subject, truth: bool, site: Code) -> Demands:
    return _decided(subject.value is ANSWER, truth)


def is_among(values: list[object], subject: Subject, truth: bool, site: Code) -> Demands:
    if not subject.path:
        return _is_known_among(values, subject.value, truth)
    if truth and values == [None, UNDEFINED] and _NEVER_NULL.issuperset(subject.steps):
        return {subject.path: ABSENT}  # as in `text?.length ?? 0`
    if not set(subject.steps) <= _steps_that_keep(values):
        return {}
    may_be_missing = subject.value in values
    if not truth:
        return _stating(subject, site, {}, True) if may_be_missing else {}
    listed = [one for one in values if one is not UNDEFINED]
    if listed in ([], [None]):
        return {subject.path: ABSENT}
    return _stating(subject, site, {"enum": listed}, not may_be_missing)


def _steps_that_keep(values: list[object]) -> set[str]:
    are_words = all(isinstance(one, str) and _is_a_word(one) for one in values)
    return {"trim()", "String()"} if are_words else {"trim()"}


def is_a_key(keys: list[object], subject: Subject, truth: bool, site: Code) -> Demands:
    """A look-up turns what it is given into text, and may find something empty."""
    is_plain = truth and all(_is_a_word(str(one)) for one in keys)
    return is_among(keys, subject, truth, site) if is_plain else {}


def _is_a_word(text: str) -> bool:
    """No other value turns into it."""
    return text[:1].isalpha() and text not in ("true", "false", "null", "undefined")


def _is_known_among(values: list[object], value: object, truth: bool) -> Demands:
    if value is OBJECT and any(isinstance(one, str) for one in values):
        return {}  # it may be a text that we do not know
    return _decided(value in values, truth)


def has_type(name: object, subject: Subject, truth: bool, site: Code) -> Demands:
    if name == "undefined":
        return is_among([UNDEFINED], subject, truth, site)
    if not subject.path:
        kinds = _TYPE_OF.get(type(subject.value))
        return _decided(name in kinds, truth) if kinds else {}
    if subject.steps or name not in _TYPES:
        return {}
    if not truth:
        return {subject.path: NOT_A[str(name)]} if name in NOT_A else {}
    return _stating(subject, site, {"type": _TYPES[name]}, name != "object")


def is_beyond(sign: str, limit: float, subject: Subject, truth: bool, site: Code) -> Demands:
    if not subject.path:
        if not isinstance(subject.value, int | float):
            return {}
        return _decided(_COMPARE[sign](subject.value, limit), truth)
    sign = sign if truth else _OPPOSITE[sign]
    if subject.steps in ((), ("Number()",)):
        return _stating(subject, site, {_BOUNDS[sign]: limit}, False)
    if subject.steps[-1] != "length" or not set(subject.steps[:-1]) <= {
        "trim()",
        "String()",
        "toString()",
    }:
        return {}
    side = "max" if sign.startswith("<") else "min"
    count = limit + {"<": -1, ">": 1}.get(sign, 0)
    return _stating(subject, site, {f"{side}Length": count, f"{side}Items": count}, False)
