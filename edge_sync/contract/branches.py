"""A JSON Schema with what its branches and definitions name drawn into one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any


def flattened(*schemas: object) -> dict[str, Any]:
    """It has every member and listed value that one of them may take, and says nothing else."""
    members: dict[str, list[object]] = {}
    values: list[object] = []
    for part in _parts(schemas):
        for keyword, value in part.items():
            if keyword == "enum" and isinstance(value, list):
                values += value
            elif keyword == "properties" and isinstance(value, Mapping):
                for name, member in value.items():
                    members.setdefault(name, []).append(member)
    properties = {name: flattened(*each) for name, each in members.items()}
    return {"properties": properties, "enum": values} if values else {"properties": properties}


def _parts(schema: object) -> Iterator[Mapping[str, Any]]:
    """The schema, and each that it holds other than as a member, such as that of its items."""
    if isinstance(schema, Mapping):
        yield schema
        schema = [value for key, value in schema.items() if key not in ("properties", "enum")]
    if isinstance(schema, list | tuple):
        for one in schema:
            yield from _parts(one)
