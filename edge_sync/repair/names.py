"""Follow a function, a method or a type that was renamed or moved."""

from __future__ import annotations

from edge_sync.edit import remove, rename
from edge_sync.edit.editor import Editor, quoted
from edge_sync.history.remedies import Renamed
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Import
from edge_sync.syntax.ownership import list_entry
from edge_sync.tools.index import ToolIndex


def follow_names(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    done, renamed = [], set()
    moves: dict[Import, dict[str, dict[Code, str]]] = {}
    for one in diagnoses:
        assert isinstance(one.remedy, Renamed)
        site, name, file, others = one.remedy
        if rename.is_default_import(site) != (name == "default"):
            continue
        done.append(one)
        for spelled in (site, *others):
            if spelled in renamed:
                continue
            renamed.add(spelled)
            text = _rename(spelled, name, editor, index)
            if file:
                found = next(each for each in site.module.imports if each.statement.contains(site))
                moves.setdefault(found, {}).setdefault(file, {})[site] = text
    for found, by_file in moves.items():
        _retarget(found, by_file, editor, index)
    return done


def _rename(site: Code, name: str, editor: Editor, index: ToolIndex) -> str:
    if rename.is_default_import(site):
        return site.text
    own = index.is_all_tools(site.file) or not index.ownership(site.file).serves_others(site)
    return rename.rename(editor, site, name, own)


def _retarget(
    found: Import, by_file: dict[str, dict[Code, str]], editor: Editor, index: ToolIndex
) -> None:
    """Point an import at the new file, or split off the names that went there."""
    leaving = {list_entry(site) for sites in by_file.values() for site in sites}
    is_free = leaving.issuperset(map(list_entry, found.names))
    for file, sites in by_file.items():
        specifier = index.project.resolver.specifier(found.source.file, file, found.specifier)
        has_default = any(map(rename.is_default_import, sites))
        if not has_default and (existing := _existing(found, file, index)):
            for text in sites.values():
                editor.append(existing, text)
        elif is_free:
            editor.replace(found.source, quoted(specifier, found.source))
            leaving -= set(map(list_entry, sites))
            is_free = False
        else:
            editor.insert_after(found.statement, _split_import(found, sites, specifier))
    _remove_entries(found, leaving, editor)


def _remove_entries(found: Import, entries: set[Code], editor: Editor) -> None:
    names = [name for name in found.names if list_entry(name) in entries]
    for entry in remove.binding_entries(names):
        editor.remove(entry)


def _split_import(found: Import, sites: dict[Code, str], specifier: str) -> str:
    parts = [text for site, text in sites.items() if rename.is_default_import(site)]
    if named := [text for site, text in sites.items() if not rename.is_default_import(site)]:
        parts.append(f"{{ {', '.join(named)} }}")
    remarks = "".join(rename.remark_after(list_entry(site)) for site in sites)
    return rename.import_like(found, ", ".join(parts), specifier) + remarks


def _existing(found: Import, file: str, index: ToolIndex) -> Code | None:
    """The braces of another import of `file`, of the same kind."""
    is_type = found.statement.text.startswith("import type ")
    for other in found.source.module.imports:
        same_kind = other.statement.text.startswith("import type ") == is_type
        if same_kind and index.project.resolve(found.source.file, other.specifier).path == file:
            return rename.named_imports(other)
    return None
