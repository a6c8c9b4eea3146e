"""The files of tools, or behind them, that could not be read where it matters."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.missing_names import lost_names
from edge_sync.syntax.exports import unread_file
from edge_sync.syntax.parsing import MINIFIED
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex

_DESCRIPTOR_WORDS = ("execute", "inputSchema", "registerTool")


@fact
def unread_files(facts: Facts) -> Iterator[str]:
    found = set(_of_tools(facts.index))
    found.update(call.file for call in facts.index.unread_registrations)
    for tool in facts.index.tools:
        found.update(_damaged(tool))
    for lost in lost_names(facts):
        for path in lost.unparsed if lost.is_for_tools else ():
            found.add(unread_file(facts.project, path, lost.name) or "")
    yield from sorted(filter(None, found))


def _damaged(tool: Tool) -> Iterator[str]:
    """Where the tool itself, or app code that it is linked to, does not parse."""
    linked = (link.code for link in tool.links if link.code and not link.is_incidental)
    for code in (tool.site, tool.code, *tool.handlers, *linked):
        if code.is_damaged:
            yield code.file


def _of_tools(index: ToolIndex) -> Iterator[str]:
    """Those in which a tool may be that we did not find."""
    project = index.project
    for path in _may_hold_tools(index):
        module = project.module(path)
        if module is None:
            if path in project.skipped:
                yield path
        elif any(map(module.could_hide, _DESCRIPTOR_WORDS)):
            yield path


def _may_hold_tools(index: ToolIndex) -> set[str]:
    project, layout = index.project, index.layout
    found = {*index.tools_in, *layout.files}
    if layout.folders:
        found.update(path for path in project.sources if layout.folder_of(path))
    suspects = {*project.skipped, *project.search.too_large, *project.search.files("inputSchema")}
    for path in suspects:
        data = project.files.read(path) or b""
        # A minified copy of a polyfill has the same words.
        is_ours = not path.startswith("../") and project.skipped.get(path) != MINIFIED
        if is_ours and b"inputSchema" in data and b"modelContext" in data:
            found.add(path)
    return found
