"""How two fields differ, keyword by keyword."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from edge_sync.contract.model import MEDIA, Field
from edge_sync.frozen import Frozen


class KeywordChange(NamedTuple):
    keyword: str
    narrows: bool | None  # the second refuses a value that the first allows; None if not known


class _Limit(Frozen):
    kinds: tuple[str, ...]  # the types of value that it applies to
    inclusive: str
    exclusive: str
    sign: int  # 1 for an upper limit


_LIMITS = (
    _Limit(("number", "integer"), "maximum", "exclusiveMaximum", 1),
    _Limit(("number", "integer"), "minimum", "exclusiveMinimum", -1),
    _Limit(("string",), "maxLength", "", 1),
    _Limit(("string",), "minLength", "", -1),
    _Limit(("array",), "maxItems", "", 1),
    _Limit(("array",), "minItems", "", -1),
)
_COMPARED_APART = {"type", "enum", MEDIA}.union(
    *((one.inclusive, one.exclusive) for one in _LIMITS)
)
_REFUSE_NOTHING = frozenset(("description", "title", "default", "examples", "deprecated"))
_KINDS = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}


def changes(first: Field, second: Field) -> Iterator[KeywordChange]:
    """One fault is one change: where the types share no value, nothing else is compared."""
    if len({str(one.schema[MEDIA]) for one in (first, second) if MEDIA in one.schema}) > 1:
        yield KeywordChange(MEDIA, True)
    offered, taken = kinds_of(first.schema), kinds_of(second.schema)
    if offered == {"number"} and "integer" in taken and not _is_exact(first):
        offered = {"integer"}  # which it may always be
    if offered and taken and "type" in {*first.schema, *second.schema}:
        yield from _of_types(first, offered, taken)
        if not _overlap(offered, taken):
            return
    yield from _of_enums(first, second)
    for limit in _LIMITS:
        if not offered or offered.intersection(limit.kinds):
            yield from _of_limit(first, second, limit)
    yield from _of_the_rest(first, second)


def _is_exact(field: Field) -> bool:
    return field.complete or "enum" in field.schema


def _overlap(one: set[str], other: set[str]) -> bool:
    return any(_covers(one, kind) and _covers(other, kind) for kind in one | other)


def _of_the_rest(first: Field, second: Field) -> Iterator[KeywordChange]:
    for keyword in sorted({*first.schema, *second.schema} - _COMPARED_APART):
        differs = first.schema.get(keyword) != second.schema.get(keyword)
        if differs and _is_known(keyword, first, second):
            is_harmless = keyword in _REFUSE_NOTHING or keyword not in second.schema
            yield KeywordChange(keyword, False if is_harmless else None)


def _is_known(keyword: str, *fields: Field) -> bool:
    return all(one.complete or keyword in one.schema for one in fields)


def _kind(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return "integer"
    return "null" if value is None else _KINDS.get(type(value), "object")


def kinds_of(schema: Mapping[str, Any]) -> set[str]:
    values = schema.get("enum")
    if values and isinstance(values, list):
        return set(map(_kind, values))
    stated = schema.get("type")
    return {
        kind for kind in (stated if isinstance(stated, list) else [stated]) if isinstance(kind, str)
    }


def _covers(kinds: set[str], kind: str) -> bool:
    return kind in kinds or (kind == "integer" and "number" in kinds)


def _of_types(first: Field, offered: set[str], taken: set[str]) -> Iterator[KeywordChange]:
    if not all(_covers(taken, kind) for kind in offered):
        yield KeywordChange("type", True)
    elif first.schema.get("enum") is None and offered != taken:
        yield KeywordChange("type", False)


def _of_enums(first: Field, second: Field) -> Iterator[KeywordChange]:
    offered, taken = first.schema.get("enum"), second.schema.get("enum")
    if not _is_known("enum", first, second) or offered == taken:
        return
    if offered is None:
        yield KeywordChange("enum", None)
    elif taken is None:
        yield KeywordChange("enum", False)
    elif not all(value in taken for value in offered):
        yield KeywordChange("enum", True)
    elif not all(value in offered for value in taken):
        yield KeywordChange("enum", False)


class _Bound(NamedTuple):
    """Ordered so that the greater allows more."""

    reach: float
    is_inclusive: bool


def _of_limit(first: Field, second: Field, limit: _Limit) -> Iterator[KeywordChange]:
    are_whole = kinds_of(first.schema) - {"null"} == {"integer"}
    allowed, keyword = _bound(second.schema, limit, are_whole)
    offered, own_keyword = _bound(first.schema, limit, are_whole)
    if (listed := first.schema.get("enum")) is not None:
        if allowed and max(_bounds_of(listed, limit), default=allowed) > allowed:
            yield KeywordChange(keyword, True)
    elif offered == allowed:
        return
    elif offered and allowed:
        yield KeywordChange(keyword, offered > allowed)
    elif allowed and first.complete:
        yield KeywordChange(keyword, None)
    elif offered and second.complete:
        yield KeywordChange(own_keyword, False)


def _bound(schema: Mapping[str, Any], limit: _Limit, are_whole: bool) -> tuple[_Bound | None, str]:
    """The tighter of the two keywords. Among whole numbers, "under 6" is "up to 5"."""
    found: list[tuple[_Bound, str]] = []
    for keyword in (limit.inclusive, limit.exclusive):
        value: Any = schema.get(keyword)
        if _kind(value) in ("number", "integer") and abs(value) < float("inf"):
            bound = _Bound(limit.sign * value, keyword == limit.inclusive)
            found.append((_whole(bound) if are_whole else bound, keyword))
    return min(found) if found else (None, "")


def _whole(bound: _Bound) -> _Bound:
    floor = bound.reach // 1
    return _Bound(floor - (floor == bound.reach and not bound.is_inclusive), True)


def _bounds_of(values: list[Any], limit: _Limit) -> Iterator[_Bound]:
    for value in values:
        if _kind(value) in limit.kinds:
            size = value if limit.exclusive else len(value)
            yield _Bound(limit.sign * size, True)
