"""Remove a tool whose operations are all gone, with its registration."""

from __future__ import annotations

from edge_sync.edit import insert, remove
from edge_sync.edit.editor import Editor
from edge_sync.history.remedies import Obsolete
from edge_sync.repair.registrar import Irremovable, entries_of, unlisting
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import declarations
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex


def remove_tools(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    by_tool = {one.tool: one for one in diagnoses if one.tool}
    done = []
    for tool, one in by_tool.items():
        assert isinstance(one.remedy, Obsolete)
        whole = by_tool.keys() >= set(index.tools_in[tool.file]) and _holds_no_more(tool, index)
        if _remove(tool, whole, editor, index):
            gone = one.remedy.operations
            verb = "is" if len(gone) == 1 else "are"
            done.append(one.replace(summary=f"{', '.join(gone)} {verb} gone"))
    return done


def _remove(tool: Tool, with_its_file: bool, editor: Editor, index: ToolIndex) -> bool:
    try:
        entries = _with_the_file(tool, index) if with_its_file else _within_the_file(tool, index)
    except Irremovable:
        return False
    if any(code.file not in index.layout.files for code in entries):
        return False
    for code in entries:
        editor.remove(code)
    if with_its_file:
        editor.write(tool.file, None)
    return True


def _holds_no_more(tool: Tool, index: ToolIndex) -> bool:
    """Whether the file is there for its tools alone, and only a registrar needs it."""
    path = tool.file
    # Someone's uncommitted edit may not go with it.
    if path in index.layout.registrars or path in index.app.tree.uncommitted:
        return False
    is_imported = any(path in registrar.imports for registrar in index.registrars)
    if not index.is_all_tools(path) and (index.app_code(path) or not is_imported):
        return False
    return _offers_only(tool.site.module, [one.site for one in index.tools_in[path]])


def _offers_only(module: Module, sites: list[Code]) -> bool:
    """Whether each export, and each statement with an effect, is one of the descriptors."""
    entries = filter(None, map(remove.removable, sites))
    names = {name for entry in entries for name in remove.names_bound(entry)}
    exported = [export.code for export in module.exports.values()]
    rest = [code for code in exported if names.isdisjoint(declarations(code))]
    return all(any(map(code.contains, sites)) for code in (*rest, *remove.effects(module)))


def _with_the_file(tool: Tool, index: ToolIndex) -> list[Code]:
    importers = index.project.importers(tool.file)
    if any(module.path not in index.layout.registrars for module, _ in importers):
        raise Irremovable
    return [code for _, found in importers for code in unlisting(found.statement)]


def _within_the_file(tool: Tool, index: ToolIndex) -> list[Code]:
    entry = remove.removable(tool.site)
    sites = [one.site for one in index.tools_in[tool.file]]
    if entry is None or any(entry.contains(site) for site in sites if site is not tool.site):
        raise Irremovable
    entries = [entry, *entries_of(remove.names_bound(entry), entry), *_in_importers(entry, index)]
    for code in remove.listed_strings(tool.site.module, tool.name or ""):
        if index.is_own(code) and not any(site.contains(code) for site in sites):
            entries.append(code)
    return entries


def _in_importers(entry: Code, index: ToolIndex) -> list[Code]:
    """What other files have of the names that `entry` exports."""
    names, public = set(remove.names_bound(entry)), set()
    for key, export in entry.module.exports.items():
        if entry.contains(export.code) or names.intersection(declarations(export.code)):
            public.add(key)
    entries = []
    for _, found in index.project.importers(entry.file) if public else ():
        if not insert.is_static_import(found.statement) or "*" in map(imported_as, found.names):
            raise Irremovable  # it may be read by name from the module as a whole
        taken = [name for name in found.names if imported_as(name) in public]
        entries += [*entries_of(taken, found.statement), *remove.binding_entries(taken)]
        entries += remove.reexports(found, public)
    return entries
