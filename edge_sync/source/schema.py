"""Types to JSON Schema 2020-12."""

from __future__ import annotations

from typing import Any

from edge_sync.source.values import Choice, Const, Items, Primitive, Struct, Value, is_nothing

Schema = dict[str, Any]


def outline(value: Value, depth: int = 3) -> Schema:
    """A schema that accepts all that the type does. What cannot be expressed accepts anything."""
    if depth < 0:
        return {}
    if isinstance(value, Primitive):
        return {"type": value.name} if value.name in ("string", "number", "boolean") else {}
    if isinstance(value, Const):
        return {"enum": [value.value]}
    if isinstance(value, Choice):
        kept = [o for o in value.options if not (isinstance(o, Primitive) and is_nothing(o))]
        if all(isinstance(option, Const) for option in kept):
            return {"enum": [option.value for option in kept if isinstance(option, Const)]}
        parts = [outline(option, depth) for option in kept]
        return parts[0] if len(parts) == 1 else {"anyOf": parts}
    if isinstance(value, Items):
        items = outline(value.rest(), depth - 1) if value.rest and not value.known else {}
        return {"type": "array", "items": items}
    if isinstance(value, Struct):
        members = value.members
        return {
            "type": "object",
            "properties": {name: outline(one.load(), depth - 1) for name, one in members.items()},
            "required": [name for name, one in members.items() if not one.optional],
        }
    return {}
