"""One tool for one target: its text, and the edits that place it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from edge_sync.edit.insert_beside import NoPlace
from edge_sync.errors import EdgeError
from edge_sync.history.withheld import Withheld
from edge_sync.repair.registrar import keep_in_step
from edge_sync.report.results import Level
from edge_sync.scaffold.adding import shared_file
from edge_sync.scaffold.adding.bounds import untyped_inputs, with_bounds
from edge_sync.scaffold.adding.inputs import inputs_of
from edge_sync.scaffold.adding.mounted import mount_for, mounted
from edge_sync.scaffold.adding.neighbours import Neighbours, neighbours_of, uses
from edge_sync.scaffold.adding.target import Operation, find_operation
from edge_sync.scaffold.adding.tool_text import ToolText
from edge_sync.scaffold.definitions import Definition, define, level_of, sentence
from edge_sync.scaffold.forms import marking
from edge_sync.scaffold.spelling import Style
from edge_sync.scaffold.validation import validate_tool
from edge_sync.tools.index import ToolIndex, index_tools
from edge_sync.workspace.files import Overlay

Edits = dict[str, bytes | None]


@dataclass(frozen=True)
class Wish:
    target: str  # FILE:SYMBOL
    name: str | None = None
    level: Level | None = None


@dataclass(frozen=True)
class Draft:
    tool: Definition
    level: Level
    source: str  # the tool's text, to be pasted where it could not be placed
    edits: Edits = field(default_factory=dict)  # the tool's file comes first
    unplaced: str | None = None  # why there is no safe place for it
    notices: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # what the user has to do before it works
    is_form: bool = False


def draft(index: ToolIndex, withheld: Withheld, wish: Wish) -> Draft:
    """`index` holds the tools that the same run has drafted before this one."""
    file, symbol = _split(index, wish.target)
    if marking.is_form_symbol(symbol):
        return _form_tool(index, withheld, wish, file, symbol)
    operation = find_operation(index.project, file, symbol)
    code = operation.definition
    if withheld.holds_code(code) or withheld.holds(code.file, symbol):
        raise _is_withheld(wish, withheld)
    return _script_tool(index, operation, wish)


def why_not(index: ToolIndex, file: str, symbol: str) -> str | None:
    """Why no tool can be written for an operation, wherever that tool would go."""
    try:
        if marking.is_form_symbol(symbol):
            marking.refuse_unfit(marking.find_form(index, file, symbol)[0], index.project)
            return None
        operation = find_operation(index.project, file, symbol)
        inputs_of(operation, Style())
        if operation.call.needs_mounting:
            near = neighbours_of(index, operation)  # before `init`, `file` may be the server's
            path = near.file_for("tool") if near.folder else operation.access.file
            mount_for(operation, path or file)
        elif not operation.is_reachable:
            raise _out_of_reach(operation)
    except (EdgeError, NoPlace) as reason:
        return str(reason)
    return None


def _out_of_reach(operation: Operation) -> NoPlace:
    return NoPlace(f"no other file can call {operation.name}")


def _form_tool(index: ToolIndex, withheld: Withheld, wish: Wish, file: str, symbol: str) -> Draft:
    form, symbols = marking.find_form(index, file, symbol)
    if any(withheld.holds(file, one) for one in symbols):
        raise _is_withheld(wish, withheld)
    made = marking.mark(index, form, wish.name, wish.level)
    source = f'toolname="{made.tool["name"]}"\n'
    return Draft(made.tool, made.level, source, made.edits, notices=made.notices, is_form=True)


def _is_withheld(wish: Wish, withheld: Withheld) -> EdgeError:
    why = " (`edge-mcp check` tells by which entry)" if withheld.stale else ""
    return EdgeError(
        f"{wish.target} is withheld; take it off `withhold` in edge-mcp.toml first{why}"
    )


def _split(index: ToolIndex, target: str) -> tuple[str, str]:
    """A route may hold a colon, and so may a path that starts with a drive."""
    drive = Path(target).drive
    file, _, symbol = target.removeprefix(drive).partition(":")
    if not file or not symbol:
        raise EdgeError(f"{target} is not FILE:SYMBOL; write it like src/store/cart.ts:addLine")
    root = index.app.root
    full = Path(root, drive + file.replace("\\", "/"))
    inside = full.relative_to(root).as_posix() if full.is_relative_to(root) else file
    return index.app.tree.join("", inside), symbol


def _script_tool(index: ToolIndex, operation: Operation, wish: Wish) -> Draft:
    neighbours = neighbours_of(index, operation)
    level = wish.level or level_of(operation.doc, operation.level)
    text, notices = _text(operation, neighbours, wish.name, level)
    path = neighbours.file_for(text.definition["name"])
    text = with_bounds(text, path)
    if unknown := untyped_inputs(text):
        notices.append(f"no type is known for {', '.join(unknown)}; state it in {path}")
    source = "\n".join([*text.in_component(), text.descriptor(), ""])
    found = Draft(text.definition, level, source, notices=tuple(notices))
    try:
        if operation.call.needs_mounting:
            own = mounted(text, path)
            found = replace(found, source=own.file())
            edits = _new_file(neighbours, path, found.source)
            after = replace(neighbours, index=_with(index, edits))
            listed, steps = replace(own, text=replace(own.text, neighbours=after)).mounting()
            return replace(found, edits=edits | listed, steps=steps)
        if operation.is_reachable:
            found = replace(found, source=text.file(path))
        return replace(found, edits=_edits(text, path, found.source))
    except NoPlace as reason:
        return replace(found, unplaced=str(reason))


def _text(
    operation: Operation, neighbours: Neighbours, name: str | None, level: Level
) -> tuple[ToolText, list[str]]:
    name, style = name if name is not None else neighbours.tool_name(operation), neighbours.style
    inputs = inputs_of(operation, style)
    description = operation.description or sentence(operation.title.words)
    definition = define(name, description, inputs.schema, operation.doc, level)
    if problems := validate_tool(definition):
        raise EdgeError(f"{problems[0]}; see `--name` and the JSDoc of {operation.name}")
    notices = [*inputs.notices, *operation.notices]
    if not operation.description:
        notices.append(f"{operation.name} has no JSDoc text, so write a description for the tool")
    for tool in neighbours.index.tools:
        if tool.name == name:
            raise EdgeError(f"{tool.file} has a tool {name} already; choose another with `--name`")
        if uses(tool, operation):
            notices.append(f"{tool.label} also uses {operation.name}")
    return ToolText(operation, inputs, definition, neighbours, style), notices


def _edits(text: ToolText, path: str, source: str) -> Edits:
    neighbours, operation = text.neighbours, text.operation
    if not operation.is_reachable:
        raise _out_of_reach(operation)
    if neighbours.share_files:
        return shared_file.edits_for(text)
    return _registered(neighbours.index, path, _new_file(neighbours, path, source))


def _new_file(neighbours: Neighbours, path: str, source: str) -> Edits:
    index, app = neighbours.index, neighbours.index.app
    if not neighbours.tools and not index.registrars:
        raise NoPlace("the app has no registrar, which `edge-mcp init` writes")
    if path in index.project.files.paths or (app.root / path).exists():
        raise EdgeError(f"{path} exists already; choose another name with `--name`")
    return {path: source.encode()}


def _with(index: ToolIndex, edits: Edits) -> ToolIndex:
    return index_tools(index.app, Overlay(index.project.files, edits), index)


def _registered(index: ToolIndex, path: str, edits: Edits) -> Edits:
    """The new file, and the edit to a registrar that does not find it unaided."""
    after = _with(index, edits)
    listed, tools = keep_in_step(index, after), after.tools_in.get(path, ())
    if not listed and not any(after.registrar_of(t) and after.is_registered(t) for t in tools):
        raise NoPlace("no list of tools could take it")
    return edits | listed
