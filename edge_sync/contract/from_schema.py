"""A JSON Schema as the fields of a contract."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.report.results import Place

# Where a field is stated, and where each of its keywords is.
Locate = Callable[[Path], tuple[Place | None, Mapping[str, Place]]]

_NESTING = ("properties", "items", "required", "$schema", "$defs", "definitions")
# With one of these, what the other keywords say is not the whole story.
_COMPOSING = frozenset(("anyOf", "oneOf", "allOf", "not", "if", "$ref", "patternProperties"))
_MAX_DEPTH = 8


def fields_of(
    schema: object,
    root: Path = (),
    *,
    complete: bool = True,
    locate: Locate = lambda path: (None, {}),
) -> Fields:
    """Without `complete`, the schema may have lost parts that are computed at run time."""
    known: dict[Path, Field] = {}
    listed: set[Path] = set()
    pending: list[tuple[Path, object, bool | None]] = [(root, schema, None)]
    while pending:
        path, part, required = pending.pop(0)
        data = _plain(part)
        is_whole = complete and _COMPOSING.isdisjoint(data)
        keywords = {k: v for k, v in data.items() if _is_a_keyword(k, v)}
        known[path] = Field(keywords, required, *locate(path), is_whole)
        if len(path) - len(root) < _MAX_DEPTH:
            pending += _members(path, data, is_whole)
            if is_whole and _lists_its_members(data):
                listed.add(path)
    return Fields(known, frozenset(listed))


def _is_a_keyword(name: str, value: object) -> bool:
    """Of the field itself, and with a value of the kind that it takes."""
    if name.startswith(("min", "max", "exclusive")):
        return isinstance(value, int | float)
    return isinstance(value, list) if name == "enum" else name not in (*_NESTING, *_COMPOSING)


def _plain(schema: object) -> dict[str, Any]:
    """With one spelling for a constant, and one for a value that may be null."""
    data = dict(schema) if isinstance(schema, Mapping) else {}
    for keyword in ("anyOf", "oneOf"):
        branches = data.get(keyword)
        if isinstance(branches, list) and len(branches) == 2 and {"type": "null"} in branches:
            other = branches[1 - branches.index({"type": "null"})]
            del data[keyword]
            data = _or_null(_plain(other)) | data
    if "const" in data:
        data["enum"] = [data.pop("const")]
    return _or_null(data) if data.pop("nullable", False) is True else data


def _or_null(data: dict[str, Any]) -> dict[str, Any]:
    if kind := data.get("type"):
        data["type"] = [*kind, "null"] if isinstance(kind, list) else [kind, "null"]
    if isinstance(data.get("enum"), list):
        data["enum"] = [*data["enum"], None]
    return data


def _members(
    path: Path, data: dict[str, Any], is_whole: bool
) -> list[tuple[Path, object, bool | None]]:
    properties, required = data.get("properties"), data.get("required")
    names = required if isinstance(required, list) else []
    found: list[tuple[Path, object, bool | None]] = []
    for name, part in properties.items() if isinstance(properties, Mapping) else ():
        is_known = is_whole or name in names or isinstance(required, list)
        found.append(((*path, name), part, name in names if is_known else None))
    if isinstance(data.get("items"), Mapping):
        found.append(((*path, "*"), data["items"], None))
    return found


def _lists_its_members(data: dict[str, Any]) -> bool:
    more = data.get("additionalProperties")
    return more is False or (more is None and isinstance(data.get("properties"), Mapping))
