"""`add`: a working tool for one function of the app, with no model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from edge_sync.edit.insert_beside import NoPlace
from edge_sync.errors import EdgeError
from edge_sync.repair.registrar import keep_in_step
from edge_sync.report.generated import FileChange, action_between
from edge_sync.report.generated_text import MARKS
from edge_sync.report.results import Level
from edge_sync.report.text import one_line
from edge_sync.rules.run import Analysis, analyse
from edge_sync.scaffold.adding import shared_file
from edge_sync.scaffold.adding.inputs import inputs_of
from edge_sync.scaffold.adding.neighbours import Neighbours, neighbours_of
from edge_sync.scaffold.adding.target import Operation, find_operation
from edge_sync.scaffold.adding.tool_text import ToolText
from edge_sync.scaffold.definitions import Definition, define, level_of, sentence
from edge_sync.scaffold.validation import validate_tool
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import apply, gate
from edge_sync.syntax import definitions
from edge_sync.tools.index import ToolIndex, index_tools
from edge_sync.workspace.app import App, open_app
from edge_sync.workspace.files import Overlay


@dataclass(frozen=True)
class AddResult:
    tool: Definition
    level: Level
    source: str  # the tool's text, to be pasted where it could not be placed
    files: tuple[FileChange, ...] = ()  # none, if nothing was written
    unplaced: str | None = None  # why there is no safe place for it
    refusals: tuple[str, ...] = ()  # the gate's
    notices: tuple[str, ...] = ()

    def to_json(self) -> dict[str, object]:
        files = [{"action": one.action, "file": one.file} for one in self.files]
        return vars(self) | {"files": files}


def add_tool(
    target: str, folder: str | Path = ".", *, name: str | None = None, level: Level | None = None
) -> AddResult:
    """`target` is `FILE:SYMBOL`. The edits are left uncommitted, and `undo` takes them back."""
    app = open_app(folder)
    with apply.exclusive(app) as recovered:
        before = analyse(app, app.tree)
        operation = _operation(before, target)
        neighbours = neighbours_of(before.index, operation)
        level = level or level_of(operation.doc)
        text, notices = _draft(operation, neighbours, name, level)
        path = neighbours.file_for(text.definition["name"])
        source = text.file(path) if operation.is_reachable else f"{text.descriptor()}\n"
        result = AddResult(text.definition, level, source, notices=(*recovered, *notices))
        try:
            result = _place(before, _edits(text, path, source), result)
        except NoPlace as reason:
            result = replace(result, unplaced=f"{str(reason).rstrip('.')}; place this yourself")
    return Secrets(app.settings.env).mask(result)


def _operation(analysis: Analysis, target: str) -> Operation:
    app, index, withheld = analysis.app, analysis.index, analysis.facts.history.withheld
    file, _, symbol = target.rpartition(":")
    if not file or not symbol:
        raise EdgeError(f"{target} is not FILE:SYMBOL; write it like src/store/cart.ts:addLine")
    full = Path(app.root, file.replace("\\", "/"))
    inside = full.relative_to(app.root).as_posix() if full.is_relative_to(app.root) else file
    operation = find_operation(index.project, app.tree.join("", inside), symbol)
    code = operation.definition
    if withheld.holds_code(code) or withheld.holds(code.file, symbol):
        why = " (`edge-mcp check` tells by which entry)" if withheld.stale else ""
        raise EdgeError(f"{target} is withheld; take it off `withhold` in edge-mcp.toml first{why}")
    return operation


def _draft(
    operation: Operation, neighbours: Neighbours, name: str | None, level: Level
) -> tuple[ToolText, list[str]]:
    name, style = name if name is not None else neighbours.tool_name(operation), neighbours.style
    inputs = inputs_of(operation, style)
    description = operation.doc.text or sentence(definitions.symbol(operation.definition))
    definition = define(name, description, inputs.schema, operation.doc, level)
    if problems := validate_tool(definition):
        raise EdgeError(f"{problems[0]}; see `--name` and the JSDoc of {operation.name}")
    notices = list(inputs.notices)
    if not operation.doc.text:
        notices.append(f"{operation.name} has no JSDoc text, so write a description for the tool")
    for tool in neighbours.index.tools:
        if tool.name == name:
            raise EdgeError(f"{tool.file} has a tool {name} already; choose another with `--name`")
        if any(link.code is operation.definition for link in tool.links):
            notices.append(f"{tool.label} also uses {operation.name}")
    return ToolText(operation, inputs, definition, neighbours, style), notices


def _edits(text: ToolText, path: str, source: str) -> dict[str, bytes | None]:
    """The tool's file comes first."""
    neighbours, operation = text.neighbours, text.operation
    index, app = neighbours.index, neighbours.index.app
    if not operation.is_reachable:
        raise NoPlace(f"no other file can call {operation.name}")
    if neighbours.share_files:
        return shared_file.edits_for(text)
    if not neighbours.tools and not index.registrars:
        raise NoPlace("the app has no registrar, which `edge-mcp init` writes")
    if path in app.tree.paths or (app.root / path).exists():
        raise EdgeError(f"{path} exists already; choose another name with `--name`")
    return _registered(index, path, source)


def _registered(index: ToolIndex, path: str, source: str) -> dict[str, bytes | None]:
    """The new file, and the edit to a registrar that does not find it unaided."""
    edits: dict[str, bytes | None] = {path: source.encode()}
    after = index_tools(index.app, Overlay(index.app.tree, edits), index)
    listed, tools = keep_in_step(index, after), after.tools_in.get(path, ())
    if not listed and not any(after.registrar_of(t) and after.is_registered(t) for t in tools):
        raise NoPlace("no list of tools could take it")
    return edits | listed


def _place(before: Analysis, edits: dict[str, bytes | None], result: AddResult) -> AddResult:
    app, path = before.app, next(iter(edits))
    ruling = gate.judge(before, edits, types=True)
    after, name = ruling.analysis.index, result.tool["name"]
    for file in edits.keys() & app.tree.paths:
        if ruling.refusals and before.index.app_code(file) != after.app_code(file):
            raise NoPlace(f"listing it would change app code in {file}")
    hints = result.tool["annotations"]
    given = next((tool.annotations for tool in after.tools if tool.name == name), hints)
    if given.get("readOnlyHint") and not hints.get("readOnlyHint"):
        raise NoPlace(f"the function around the tools in {path} would mark it read-only")
    if ruling.fails_to_compile:
        raise NoPlace(f"it would not compile in {path}: {ruling.refusals[0]}")
    if ruling.refusals:
        return replace(result, refusals=ruling.reasons)
    return _write(app, edits, replace(result, notices=result.notices + ruling.notices))


def _write(app: App, edits: dict[str, bytes | None], result: AddResult) -> AddResult:
    path = next(iter(edits))
    files = tuple(
        FileChange(action_between(app.tree.read(one), edits[one]), one, one != path)
        for one in edits
    )
    apply.apply(app, edits)
    return replace(result, files=files)


def add_text(result: AddResult) -> str:
    if result.refusals:
        return "\n  ".join(["Refused by the gate:", *map(one_line, result.refusals)])
    if result.unplaced:
        return "\n".join(map(one_line, result.source.splitlines()))
    tool, *others = result.files
    lines = [
        f"{MARKS[tool.action]} {tool.file} → {result.tool['name']} ({result.level})",
        *(f"{MARKS[one.action]} {one.file} (registrar)" for one in others),
        "Review and commit when ready; `edge-mcp undo` takes it back.",
    ]
    return "\n".join(map(one_line, lines))
