"""Callbacks that a tool is promised by a type, and that the app does not pass."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.rules.facts import Facts
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import is_type
from edge_sync.tools.contracts.functions.suppliers import published_object, supplies
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript


class Unsupplied(Frozen):
    tool: Tool
    use: Use
    holder: Code  # the caller's object


def unsupplied(facts: Facts) -> Iterator[Unsupplied]:
    for tool in facts.index.tools:
        found: dict[str, Unsupplied] = {}
        for use in filter(_is_promised, tool.trace.uses):
            for one in supplies(use, tool):
                # A script in JavaScript may make the tools only to list them.
                if one.is_lacking and one.holder.code and is_typescript(one.holder.code.file):
                    found.setdefault(one.name, Unsupplied(tool, use, one.holder.code))
        yield from found.values()


def _is_promised(use: Use) -> bool:
    declared = use.member.code
    if not declared or not is_type(declared) or use.is_guarded:
        return False
    # An object that is seen through a type has as optional all that only the type lists.
    return not declared.has("?") if published_object(use) else not use.member.optional
