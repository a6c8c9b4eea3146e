"""A browser would reject the descriptor, or its schema is not JSON Schema."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, drift, place
from edge_sync.source import ownership, shapes
from edge_sync.tools.descriptor import SCHEMA_KEYS, Tool
from edge_sync.tools.validity import name_problem, schema_problem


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


def _registered_with(tool: Tool, context: Context) -> object:
    """What the tool is always registered together with. One name may serve on different pages."""
    entry = ownership.entry_of(tool.site)
    registrar = context.surface.registrar_of(tool)
    if registrar and len(context.surface.tools_in[tool.file]) == 1:
        return registrar.path if registrar.lists_together(tool) else None
    return shapes.list_around(entry, "unregister")
