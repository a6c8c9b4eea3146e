"""A browser would reject the descriptor, or its schema is not JSON Schema."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, drift, place
from edge_sync.source import ownership, shapes
from edge_sync.tools.descriptor import SCHEMA_KEYS, Tool

_NAME = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_DRAFTS = (
    "https://json-schema.org/draft/2020-12/schema",
    "http://json-schema.org/draft-07/schema#",
)


def invalid_descriptors(context: Context) -> Iterator[Drift]:
    first: dict[tuple[object, str], Tool] = {}
    for tool in context.surface.tools:
        if tool.name is not None and (problem := name_problem(tool.name)):
            yield drift("invalid-descriptor", tool, tool.member("name"), problem)
        if tool.lacks_description:
            message = f"{tool.label} has no description, so browsers reject it"
            yield drift("invalid-descriptor", tool, tool.member("description"), message)
        if "inputSchema" in tool.made.struct.members and (
            problem := schema_problem(tool.schema.json)
        ):
            message = f"the schema of {tool.label} is invalid {problem}"
            yield drift("invalid-schema", tool, tool.member(*SCHEMA_KEYS), message)
        if tool.name and (scope := _registered_with(tool, context)):
            other = first.setdefault((scope, tool.name), tool)
            if other is not tool:
                message = f"{tool.name} is registered twice, and browsers reject the second"
                yield drift(
                    "invalid-descriptor", tool, tool.member("name"), message, [place(other.site)]
                )


def name_problem(name: str) -> str | None:
    if _NAME.fullmatch(name):
        return None
    return f"browsers reject the name {name!r}: use 1 to 128 letters, digits, `_`, `.` or `-`"


def schema_problem(schema: dict[str, Any]) -> str | None:
    """Why no current draft takes the schema, starting with where."""
    import jsonschema_rs

    problems = []
    for draft in _DRAFTS:
        try:
            jsonschema_rs.meta.validate(schema | {"$schema": draft})
        except jsonschema_rs.ValidationError as error:
            where = "/".join(map(str, error.instance_path)) or "its root"
            problems.append(f"at {where}: {error.message.partition(' under any of')[0]}")
        except ValueError as error:  # a number or a depth that JSON cannot hold
            problems.append(f"as JSON: {error}")
        else:
            return None
    return problems[0]


def _registered_with(tool: Tool, context: Context) -> object:
    """What the tool is always registered together with. One name may serve on different pages."""
    entry = ownership.entry_of(tool.site)
    registrar = context.surface.registrar_of(tool)
    if registrar and len(context.surface.tools_in[tool.file]) == 1:
        return registrar.path if registrar.lists_together(tool) else None
    return shapes.list_around(entry, "unregister")
