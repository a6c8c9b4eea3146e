"""Remove a tool whose operations are all gone, with its registration."""

from __future__ import annotations

from edge_sync.edit import insert, remove
from edge_sync.edit.editor import Editor
from edge_sync.history.remedies import Obsolete
from edge_sync.repair.registrar import Irremovable, entries_of, unlisting
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.scopes import declarations
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex


def remove_tools(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    by_tool = {d.tool: d for d in diagnoses if d.tool}
    done = []
    for tool, one in by_tool.items():
        assert isinstance(one.remedy, Obsolete)
        whole = by_tool.keys() >= set(index.tools_in[tool.file]) and _holds_no_more(tool, index)
        try:
            entries = _with_the_file(tool, index) if whole else _within_the_file(tool, index)
        except Irremovable:
            continue
        if any(code.file not in index.layout.files for code in entries):
            continue
        for code in entries:
            editor.remove(code)
        if whole:
            editor.write(tool.file, None)
        gone = one.remedy.operations
        done.append(
            one._replace(summary=f"{', '.join(gone)} {'is' if len(gone) == 1 else 'are'} gone")
        )
    return done


def _holds_no_more(tool: Tool, index: ToolIndex) -> bool:
    """Whether the file is there for its tools alone, and only a registrar needs it."""
    module, own = tool.site.module, index.tools_in[tool.file]
    entries = [remove.removable(one.site) for one in own]
    names = {name for entry in entries if entry for name in remove.names_bound(entry)}
    exported = (export.code for export in module.exports.values())
    only_tools = all(
        names.intersection(declarations(code)) or any(code.contains(one.site) for one in own)
        for code in exported
    )
    is_registered_elsewhere = any(tool.file in r.imports for r in index.registrars)
    is_plain = index.is_all_tools(tool.file) or not index.app_code(tool.file)
    # Neither a statement with an effect of its own nor someone's uncommitted edit may go with it.
    effects = (
        code for code in remove.effects(module) if not any(code.contains(t.site) for t in own)
    )
    is_plain = is_plain and not any(effects) and tool.file not in index.app.tree.uncommitted
    return (
        only_tools
        and is_plain
        and (is_registered_elsewhere or index.is_all_tools(tool.file))
        and tool.file not in index.layout.registrars
    )


def _with_the_file(tool: Tool, index: ToolIndex) -> list[Code]:
    importers = index.project.importers(tool.file)
    if any(module.path not in index.layout.registrars for module, _ in importers):
        raise Irremovable
    return [code for _, found in importers for code in unlisting(found.statement)]


def _within_the_file(tool: Tool, index: ToolIndex) -> list[Code]:
    entry, module = remove.removable(tool.site), tool.site.module
    if entry is None or any(
        entry.contains(t.site) for t in index.tools_in[tool.file] if t is not tool
    ):
        raise Irremovable
    names = remove.names_bound(entry)
    entries = [entry, *entries_of(names, entry)]
    public = {
        key
        for key, export in module.exports.items()
        if entry.contains(export.code) or set(names) & set(declarations(export.code))
    }
    for _, found in index.project.importers(tool.file) if public else ():
        if not insert.is_static_import(found.statement) or "*" in map(imported_as, found.names):
            raise Irremovable  # it may be read by name from the module as a whole
        locals_ = [name for name in found.names if imported_as(name) in public]
        entries += [*entries_of(locals_, found.statement), *remove.binding_entries(locals_)]
        entries += remove.reexports(found, public)
    listed = remove.listed_strings(module, tool.name or "")
    return entries + [
        code
        for code in listed
        if index.is_own(code) and not any(t.site.contains(code) for t in index.tools_in[tool.file])
    ]
