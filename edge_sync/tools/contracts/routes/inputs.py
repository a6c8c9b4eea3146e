"""What is read of a request and what is demanded of it, as the inputs of a contract."""

from __future__ import annotations

import json
from contextlib import suppress

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer.guards.demands import Demands
from edge_sync.infer.types.values import spelling
from edge_sync.infer.values import Const
from edge_sync.routing.serving import BODY, QUERY
from edge_sync.tools.contracts.routes.usage import Usage


def inputs_of(usage: Usage, demands: Demands) -> Fields:
    known = {}
    for path, read in usage.read.items():
        field = _settled((demands or {}).get(path), read, path in usage.defaulted)
        is_text = path[0] != BODY or usage.is_form
        known[path] = as_text(field) if is_text else field
    for channel in known.keys() & {(QUERY,), (BODY,)}:
        known[channel] = known[channel].replace(required=None)
    if body := usage.with_media_type(known.get((BODY,))):
        known[BODY,] = body
    return Fields(known, _complete(known, usage.lost | _nested_queries(known)))


def _complete(known: dict[Path, Field], lost: set[Path]) -> frozenset[Path]:
    holders: set[Path] = {(QUERY,), (BODY,)} | {path[:-1] for path in known if path[-1] != "*"}
    return frozenset(
        path for path in holders if path and not any(path[: len(n)] == n for n in lost)
    )


def _nested_queries(known: dict[Path, Field]) -> set[Path]:
    """A caller spells such a key `a[b]`, which is none that we know."""
    return {(QUERY,) for path in known if path[0] == QUERY and path[2:] not in ((), ("*",))}


def _settled(demanded: Field | None, read: Field, has_default: bool) -> Field:
    if demanded is None or demanded.place is None:
        return read.replace(required=False if has_default else None)
    kinds = demanded.schema.get("type")
    schema = dict(demanded.schema)
    for kind, unit in (("string", "Length"), ("array", "Items")):
        if kinds and kind not in kinds:  # a guard on `length` stands for either
            schema = {k: v for k, v in schema.items() if not k.endswith(unit)}
    return demanded.replace(schema=schema)


def as_text(field: Field) -> Field:
    """It travels as a string, whatever type it had and whatever it is then converted to."""
    schema = {keyword: value for keyword, value in field.schema.items() if keyword != "type"}
    if "enum" in schema:
        values = [twin for value in schema["enum"] for twin in (value, *_twin(value))]
        schema["enum"] = list({repr(value): value for value in values}.values())
    return field.replace(schema=schema, variants=())


def _twin(value: object) -> list[object]:
    if isinstance(value, int | float):
        return [spelling(Const(value))]
    with suppress(ValueError, TypeError):
        if isinstance(value, str) and isinstance(parsed := json.loads(value), int | float):
            return [parsed]
    return []
