"""Whether a browser would register a definition, and an agent could call it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from edge_sync.tools.validity import name_problem


def validate_tool(definition: Mapping[str, Any]) -> list[str]:
    """What is wrong with it; nothing, if it is valid."""
    return list(_problems(definition))


def _problems(definition: Mapping[str, Any]) -> Iterator[str]:
    name, text = definition.get("name"), definition.get("description")
    if problem := name_problem(name if isinstance(name, str) else ""):
        yield problem
    if not isinstance(text, str) or not text.strip():
        yield "its description must not be empty"
    yield from _hint_problems(definition.get("annotations", {}))
    schema = definition.get("inputSchema", {"type": "object"})
    if not isinstance(schema, dict) or schema.get("type") != "object":
        yield 'its inputSchema must have the type "object"'
    else:
        yield from _schema_problems(schema)


def _hint_problems(hints: object) -> Iterator[str]:
    if not isinstance(hints, Mapping):
        yield "its annotations must be an object"
    elif wrong := [k for k, v in hints.items() if k.endswith("Hint") and not isinstance(v, bool)]:
        yield f"its {wrong[0]} must be true or false"


def _schema_problems(schema: dict[str, Any]) -> Iterator[str]:
    import jsonschema_rs

    try:
        jsonschema_rs.validator_for(schema, offline=True)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        yield f"its inputSchema is not valid: {str(error).splitlines()[0]}"
    else:
        yield from _orphans(schema)


def _orphans(schema: object) -> Iterator[str]:
    if isinstance(schema, dict) and "properties" in schema:
        for name in schema.get("required", ()):
            if name not in schema["properties"]:
                yield f"it requires `{name}`, which is not among its properties"
        for part in schema["properties"].values():
            yield from _orphans(part)
    elif isinstance(schema, dict):
        yield from _orphans(schema.get("items"))
