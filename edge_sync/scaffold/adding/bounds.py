"""What the app's contract adds to a drafted schema: bounds, choices and required fields.

It reads the draft as `check` will, so every kind of operation that `check` knows is covered.
"""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer.schema import Schema
from edge_sync.scaffold.adding.tool_text import ToolText
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.index import index_tools
from edge_sync.workspace.files import Overlay

_OF_KIND = {
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "enum"),
    "string": ("minLength", "maxLength", "pattern", "format", "enum"),
    "array": ("minItems", "maxItems"),
}


def with_bounds(text: ToolText, path: str) -> ToolText:
    """`path` is where the tool would be in a file of its own."""
    index, schema = text.neighbours.index, deepcopy(text.inputs.schema)
    if not schema.get("properties"):
        return text
    files = Overlay(index.project.files, {path: text.file(path).encode()})
    for tool in index_tools(index.app, files, index).tools_in.get(path, ()):
        for exchange in exchanges_of(tool):
            for sent, origin in exchange.origins.items():
                if origin.input is not None and not origin.is_derived:
                    _tighten(schema, origin.input, exchange.app.inputs, sent)
    definition = text.definition | {"inputSchema": text.definition["inputSchema"] | _own(schema)}
    return replace(text, inputs=replace(text.inputs, schema=schema), definition=definition)


def untyped_inputs(text: ToolText) -> list[str]:
    """Those that nothing in the app gives a type."""
    offered, declared = text.inputs.offered, text.operation.call.declared
    is_inferred = declared or any(one.schema is not None for one in offered)
    properties = text.inputs.schema.get("properties", {}) if is_inferred else {}
    return [name for name, part in properties.items() if not part]


def _own(schema: Schema) -> Schema:
    return {key: schema[key] for key in ("properties", "required") if key in schema}


def _tighten(schema: Schema, path: Path, app: Fields, sent: Path) -> None:
    holder = part = schema
    for step in path:
        inner = part.get("items") if step == "*" else part.get("properties", {}).get(step)
        if not isinstance(inner, dict):
            return
        holder, part = part, inner
    field = app.known.get(sent, Field())
    if field.required and path[-1:] not in ((), ("*",)):
        holder["required"] = list(dict.fromkeys([*holder.get("required", ()), path[-1]]))
    _add_keywords(part, field)
    if part.keys() <= {"type", "properties", "required", "additionalProperties"}:
        _add_members(part, app, sent)


def _add_keywords(part: Schema, field: Field) -> None:
    _add_type(part, field.schema.get("type"))
    for kind, keywords in _OF_KIND.items():
        if kind in str(part.get("type", kind)).replace("integer", "number") and "const" not in part:
            part |= {key: field.schema[key] for key in keywords if key in field.schema}
    if "enum" in part and part.get("type") == "string":  # text stands for its number too
        part["enum"] = [one for one in part["enum"] if isinstance(one, str)]


def _add_type(part: Schema, stated: object) -> None:
    is_open = part.keys().isdisjoint(("type", "anyOf", "$ref", "enum", "const"))
    if (is_open and isinstance(stated, str)) or (part.get("type"), stated) == ("number", "integer"):
        part["type"] = stated


def _add_members(part: Schema, app: Fields, sent: Path) -> None:
    """Those that the app requires, or all of them where the draft knows none."""
    is_open = not part.get("properties")
    for path, field in app.known.items():
        is_member = path[:-1] == sent and path[-1] != "*" and part.get("type", "object") == "object"
        if is_member and (is_open or field.required) and path[-1] not in part.get("properties", {}):
            part["type"] = "object"
            part.setdefault("properties", {})[path[-1]] = {}
            _tighten(part, path[-1:], app, path)
