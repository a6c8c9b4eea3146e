"""A tool's input schema as fields that know where they are stated."""

from __future__ import annotations

from typing import Any

from edge_sync.contract.from_schema import fields_of
from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer import json_value
from edge_sync.infer.guards.demands import both
from edge_sync.infer.validators.as_type import as_type
from edge_sync.infer.values import Input, ready
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.tools.descriptor import Tool


def offered_fields(tool: Tool) -> Fields:
    """What the handler is given. The whole input is at the empty path."""
    return tool.made.env.project.once_for(_offered, tool)


def _offered(tool: Tool) -> Fields:
    return schema_fields(tool.schema)


def fields_around(one: Input, tool: Tool) -> Fields:
    """Those of the schema, or as the validator that `one` came through hands them on."""
    offered = offered_fields(tool)
    if one.parser is None:
        return offered if one.cast or not one.checked else Fields()
    validator, root = one.parser
    taken = declared_fields(validator, root)
    given = declared_fields(as_type(ready(validator), False), root)
    known = {}
    for path, field in given.known.items():
        sent, checked = offered.known.get(path, Field()), taken.known.get(path, Field())
        if field.required or not offered.lacks(path):
            known[path] = _handed_on(sent, checked, field)
    return Fields(known, given.complete & taken.complete)


def _handed_on(sent: Field, checked: Field, given: Field) -> Field:
    """Less the keywords that the validator lacks, since it may check those by a function."""
    if not (sent.schema and given.schema and kinds_of(checked.schema)):  # it may be converted
        return Field(place=sent.place or given.place)
    field = (both({(): sent}, {(): checked}) or {})[()]
    schema = {name: one for name, one in field.schema.items() if name in (*checked.schema, "type")}
    is_complete = field.complete and schema == field.schema
    return field.replace(schema=schema, required=given.required or None, complete=is_complete)


def schema_fields(schema: json_value.InputSchema) -> Fields:
    plain = fields_of(schema.json)
    known: dict[Path, Field] = {(): field_at(schema.code, {"type": "object"}, True)}
    complete: set[Path] = {()} if schema.whole else set()
    for path, spelled in schema.fields.items():
        known[path] = field_at(spelled.code)
        if path in plain.known and spelled.schema:
            known[path] = _placed(plain.known[path], spelled, schema.whole)
        if known[path].complete and path in plain.complete:
            complete.add(path)
    return Fields(known, frozenset(complete))


def field_at(
    code: Code | None, schema: dict[str, Any] | None = None, required: bool | None = None
) -> Field:
    return Field(schema or {}, required, place_of(code) if code else None)


def _placed(field: Field, spelled: json_value.Field, is_whole: bool) -> Field:
    places = {name: place_of(code) for name, code in spelled.places.items() if code}
    # A browser fills in no default, but a validator or a wrapper may.
    is_optional = is_whole and field.required is False and "default" not in field.schema
    required = spelled.required or (False if is_optional else None)
    found = field_at(spelled.code, dict(field.schema), required)
    return found.replace(places=places, complete=field.complete and _is_all_read(spelled))


def _is_all_read(spelled: json_value.Field) -> bool:
    """Whether no keyword or property was left out because it is computed."""
    written = spelled.code and (spelled.code.field("value") or spelled.code).unwrapped()
    if written is None or any(code.kind == "spread_element" for code in written.walk()):
        return False
    if written.kind == "object":
        return len(written.children) == len(spelled.schema)
    return all(name in spelled.schema for name in spelled.places if name.startswith(("min", "max")))
