"""A new tool in a file that holds several: after the last of them, and listed as that one is."""

from __future__ import annotations

from edge_sync.edit import insert_beside
from edge_sync.edit.editor import Editor
from edge_sync.edit.insert_beside import NoPlace
from edge_sync.scaffold.adding.neighbours import is_plain
from edge_sync.scaffold.adding.tool_text import ToolText
from edge_sync.scaffold.definitions import camel_case
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool


def edits_for(text: ToolText) -> dict[str, bytes | None]:
    """Raises NoPlace where the choice of a place takes judgement."""
    neighbours, name = text.neighbours, text.definition["name"]
    path, project = neighbours.example, neighbours.index.project
    if not neighbours.is_obvious:
        raise NoPlace("several files hold tools, and none is plainly the one for this")
    tools = [tool for tool in neighbours.tools if tool.file == path]
    module = tools[0].site.module
    seat = _last_seat(tools, project)
    editor, call = Editor(), text.operation.call
    if call.packages:
        raise NoPlace(f"it needs imports from {', '.join(set(call.packages.values()))} in {path}")
    for way in call.imports:
        insert_beside.bring_in(editor, project, module, way, text.import_of(way, path))
    variable = seat.free_name(f"{camel_case(name)}Tool", text.operation.access.root)
    insert_beside.add_after(editor, seat, text.descriptor(), variable)
    if names := [tool.name for tool in tools if tool.name]:
        insert_beside.list_name_too(editor, module, names, name)
    edits = editor.result()
    return {path: edits[path]} | edits


def _last_seat(tools: list[Tool], project: Project) -> insert_beside.Seat:
    """The place of the last tool that the new one can be listed like."""
    path, module = tools[0].file, tools[0].site.module
    seats = {tool: insert_beside.seat_of(tool.site, project) for tool in tools}
    usable = [seat for tool, seat in seats.items() if is_plain(tool) and seat.can_be_repeated]
    if not usable or not module.is_all_script or module.syntax_errors:
        raise NoPlace(f"the tools in {path} are not a list of plain descriptors")
    if len({seat.lists for seat in seats.values()}) > 1:
        raise NoPlace(f"the tools in {path} are in more than one list")
    return usable[-1]
