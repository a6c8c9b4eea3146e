"""Several sets of fields as one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import Field, Fields, Path


def any_of(alternatives: Sequence[Fields]) -> Fields:
    """What is true of a value that fits one of them. An empty one is a value that is unknown."""
    if len(alternatives) == 1:
        return alternatives[0]
    known, complete = {}, set()
    for path in dict.fromkeys(path for one in alternatives for path in one.known):
        known[path], lists_members = _at(path, alternatives)
        if lists_members:
            complete.add(path)
    return Fields(known, frozenset(complete))


def with_variants(fields: Fields, root: Path, each: Sequence[Fields]) -> Fields:
    """`each` is an alternative for the value at `root`."""
    size = len(root)
    variants = tuple({at[size:]: f for at, f in one.known.items() if at[size:]} for one in each)
    return fields | Fields({root: fields.known[root].replace(variants=variants)})


def _at(path: Path, alternatives: Sequence[Fields]) -> tuple[Field, bool]:
    """The field, and whether all of its members are known."""
    holders, is_left_out = [one for one in alternatives if path in one.known], False
    for one in alternatives:
        if path not in one.known and not _excludes(one, path):
            return Field(place=holders[0].known[path].place), False
        is_left_out |= one.lacks(path)
    field = either_field([one.known[path] for one in holders])
    return field.replace(required=False) if is_left_out else field, _lists_members(holders, path)


def _is_null(field: Field) -> bool:
    return kinds_of(field.schema) == {"null"}


def _excludes(fields: Fields, path: Path) -> bool:
    """Whether a value certainly has nothing at a path that `fields` does not hold."""
    for length in reversed(range(len(path))):
        if above := fields.known.get(path[:length]):
            return path[:length] in fields.complete or _is_null(above)
    return False


def _lists_members(holders: list[Fields], path: Path) -> bool:
    objects = [one for one in holders if not _is_null(one.known[path])]
    return bool(objects) and all(path in one.complete for one in objects)


def either_field(fields: list[Field]) -> Field:
    stated = [one for one in fields if not _is_null(one)] or fields
    schema = _shared(stated) | _types(fields) | _values(fields)
    is_whole = all(one.complete and one.schema.keys() <= {"type", *schema} for one in fields)
    return Field(schema, _required(fields), stated[0].place, stated[0].places, is_whole)


def _required(fields: list[Field]) -> bool | None:
    presence = {one.required for one in fields}
    if False in presence:
        return False
    return None if None in presence else True


def _shared(fields: list[Field]) -> dict[str, Any]:
    schema = {}
    for keyword, value in fields[0].schema.items():
        if all(one.schema.get(keyword) == value for one in fields):
            schema[keyword] = value
    return schema


def _types(fields: list[Field]) -> dict[str, Any]:
    each = [kinds_of(one.schema) for one in fields]
    if not all(each):
        return {}
    kinds = set().union(*each)
    listed = sorted(kinds - {"integer"} if "number" in kinds else kinds)
    return {"type": listed if len(listed) > 1 else listed[0]}


def _values(fields: list[Field]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for one in fields:
        if "enum" not in one.schema and not _is_null(one):
            return {}
        values |= {repr(value): value for value in one.schema.get("enum", [None])}
    return {"enum": list(values.values())}
