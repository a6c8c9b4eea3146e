"""Two tools have one description, as when a descriptor was copied."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import Tool


def check(facts: Facts) -> Iterator[Diagnosis]:
    """Tools that lie apart may be on different pages, and an alias shares its handler."""
    first: dict[tuple[str, str], Tool] = {}
    for tool in facts.index.script_tools:
        if not tool.name or not tool.description or "…" in tool.description:
            continue
        place = dirname(tool.file) if facts.index.registrar_of(tool) else tool.file
        other = first.setdefault((place, tool.description), tool)
        if other.name != tool.name and _code(other) != _code(tool):
            message = f"{tool.label} has the description of {other.label}, and does something else"
            yield RULE.diagnose(tool, tool.member("description"), message)


def _code(tool: Tool) -> list[bytes]:
    return [handler.raw for handler in tool.handlers]


RULE = Rule("same-description", "warning", __doc__, check)
