"""A schema of a document, as one plain JSON Schema."""

from __future__ import annotations

from typing import Any

from edge_sync.tools.contracts.openapi.documents import Node

_UNKNOWN: dict[str, Any] = {"$ref": ""}  # says nothing, and is not complete
_NUMBERS = """
    minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems
""".split()
_COPIED = ("nullable", "const", "default", "description", "not", "if", "patternProperties")
_MAX_DEPTH = 8
_MAX_PARTS = 1500


class SchemaReader:
    def __init__(self, unused: str) -> None:
        """A property that is marked `unused` does not travel this way."""
        self._unused, self._parts = unused, _MAX_PARTS

    def read(self, node: Node, depth: int = 0) -> dict[str, Any]:
        self._parts -= 1
        if not isinstance(node.value, dict) or depth > _MAX_DEPTH or self._parts < 0:
            return _UNKNOWN
        schema = _keywords(node.value) | self._members(node, depth + 1)
        for keyword in node.value.keys() & {"anyOf", "oneOf"}:
            schema[keyword] = [self.read(one, depth + 1) for one in node(keyword).items()]
        for part in node("allOf").items():
            schema = _joined(self.read(part, depth + 1), schema)
        return schema

    def _members(self, node: Node, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        properties = node("properties").members()
        if properties:
            found["properties"] = {name: self.read(one, depth) for name, one in properties.items()}
        unused = [name for name, one in properties.items() if one(self._unused).value]
        if names := [one.text for one in node("required").items() if one.text not in unused]:
            found["required"] = names
        if "items" in node.value:
            found["items"] = self.read(node("items"), depth)
        if "additionalProperties" in node.value:
            found["additionalProperties"] = node.value["additionalProperties"] is not False
        return found


def _keywords(written: dict[str, Any]) -> dict[str, Any]:
    """Those that we compare, where their value is of the right kind."""
    schema = {key: written[key] for key in _COPIED if key in written}
    schema |= _bounds(written)
    kinds, values = written.get("type"), written.get("enum")
    if isinstance(kinds, str | list) and all(isinstance(one, str) for one in kinds):
        schema["type"] = kinds
    if isinstance(values, list) and not any(isinstance(one, list | dict) for one in values):
        schema["enum"] = values
    return schema


def _bounds(written: dict[str, Any]) -> dict[str, Any]:
    found = {key: written[key] for key in _NUMBERS if type(written.get(key)) in (int, float)}
    for bound in ("minimum", "maximum"):  # version 3.0 spells it as a flag
        if bound in found and written.get(f"exclusive{bound.title()}") is True:
            found[f"exclusive{bound.title()}"] = found.pop(bound)
    return found


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    joined = first | second
    if "properties" in joined:
        joined["properties"] = first.get("properties", {}) | second.get("properties", {})
    if "required" in joined:
        joined["required"] = first.get("required", []) + second.get("required", [])
    return joined
