"""Keep a registrar in step with the tool files, in its own style."""

from __future__ import annotations

from edge_sync.edit import insert, remove
from edge_sync.edit.editor import Editor
from edge_sync.history.remedies import Unlisted, Unregistered
from edge_sync.infer import calls
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax import exports
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declared_names, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex, index_tools
from edge_sync.tools.registrar import Registrar
from edge_sync.workspace.file_kinds import is_typescript
from edge_sync.workspace.files import Overlay

_TOOL_TYPE = """\
interface Tool {
  name: string;
  description: string;
  execute(input: object, options: object): unknown;
}

"""
_EMPTY = """\
// The registrar. Each tool is a file beside this one; `edge-mcp` keeps the list in step.

%sconst tools%s = [];

for (const tool of tools) {
  if (typeof document === 'undefined') break; // on a server
  // A host that throws must not stop the page.
  const register = async () => document.modelContext?.registerTool(tool);
  register().catch((error) => console.error('Cannot register', tool.name, error));
}
"""


def empty_registrar(typed: bool) -> str:
    return _EMPTY % ((_TOOL_TYPE, ": Tool[]") if typed else ("", ""))


class Irremovable(Exception):
    """Something refers to it in a way that takes judgement to undo."""


def entries_of(names: list[Code], declaration: Code) -> list[Code]:
    """The list entries and statements that register what `names` stand for."""
    return [
        _entry(use) for name in names for use in references(name) if not declaration.contains(use)
    ]


def _entry(use: Code) -> Code:
    entry = remove.removable(use)
    wraps = calls.call_of(use) and remove.passes_an_import(use.parent)
    if wraps or entry is None or remove.names_bound(entry):
        raise Irremovable
    return entry


def unlisting(statement: Code) -> list[Code]:
    """An import, and all that registers what it brings."""
    if not insert.is_static_import(statement):
        raise Irremovable
    return [statement, *entries_of(declared_names(statement), statement)]


def mend_registrars(
    diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex
) -> list[Diagnosis]:
    done, taken = [], set[str]()
    for one in sorted(diagnoses, key=lambda one: one.finding.file):
        if isinstance(one.remedy, Unlisted) and _unlist(one.remedy.statement, editor):
            done.append(one)
        elif isinstance(one.remedy, Unregistered) and one.tool:
            registrar = index.registrar_of(one.tool)
            if registrar and _register(one.tool, registrar, editor, taken):
                done.append(one)
    return done


def _unlist(statement: Code, editor: Editor) -> bool:
    try:
        entries = unlisting(statement)
    except Irremovable:
        return False
    for code in entries:
        editor.remove(code)
    return True


def _register(tool: Tool, registrar: Registrar, editor: Editor, taken: set[str]) -> bool:
    if registrar.module.syntax_errors or registrar.has_several_lists:
        return False
    models = list(registrar.imports.values())
    return insert.add_entry(editor, registrar.project, registrar.module, models, tool.site, taken)


def keep_in_step(before: ToolIndex, after: ToolIndex) -> dict[str, bytes | None]:
    """The registrar edits for the tools that were added or removed between two states."""
    edits = _missing_indexes(before, after)
    if edits:
        after = index_tools(after.app, Overlay(after.project.files, edits), after)
    edits |= _list_new_tools(before, after)
    # In a second step, since a new import may go right beside one that is to be removed.
    project = (
        Project(Overlay(after.project.files, edits), after.project) if edits else after.project
    )
    paths = {registrar.path for registrar in (*after.registrars, *before.registrars)}
    return edits | _unlist_deleted(before, project, paths)


def _unlist_deleted(
    before: ToolIndex, project: Project, registrars: set[str]
) -> dict[str, bytes | None]:
    editor = Editor()
    for path in registrars:
        module = project.module(path)
        for found in module.imports if module else ():
            old = before.project.resolve(path, found.specifier).path
            if old in before.tools_in and old not in project.files.paths:
                _unlist(found.statement, editor)
    return editor.result()


def _list_new_tools(before: ToolIndex, after: ToolIndex) -> dict[str, bytes | None]:
    editor, taken = Editor(), set[str]()
    known = {(tool.file, tool.name) for tool in before.tools}
    for tool in after.tools:
        is_new = tool.file not in before.tools_in or (tool.file, tool.name) not in known
        owner = registrar_for(tool, before, after) if is_new else None
        if owner and not exports.is_taken(after.project, tool.site):
            _register(tool, owner, editor, taken)
    return editor.result()


def registrar_for(tool: Tool, before: ToolIndex, after: ToolIndex) -> Registrar | None:
    """The folder's index, or else the one file that registers the tool's neighbours."""
    if tool.file in before.tools_in and not before.is_registered(before.tools_in[tool.file][0]):
        return None  # someone took it out
    if registrar := after.registrar_of(tool):
        return None if registrar.takes_all or registrar.cannot_call(tool) else registrar
    folder = tool.file.rpartition("/")[0]
    near = [r for r in after.registrars if any(p.rpartition("/")[0] == folder for p in r.imports)]
    return near[0] if len(near) == 1 and not near[0].cannot_call(tool) else None


def _missing_indexes(before: ToolIndex, after: ToolIndex) -> dict[str, bytes | None]:
    """An index for each tools folder that has its first tools."""
    created: dict[str, bytes | None] = {}
    occupied = {before.layout.folder_of(path) for path in before.tools_in}
    for tool in after.tools:
        folder = after.layout.folder_of(tool.file)
        if folder and folder not in occupied and not after.registrar_of(tool):
            occupied.add(folder)
            typed = is_typescript(tool.file)
            created[f"{folder}/index.{'ts' if typed else 'js'}"] = empty_registrar(typed).encode()
    return created
