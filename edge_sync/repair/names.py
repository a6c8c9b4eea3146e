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
    remedies = {d.remedy.site: d.remedy for d in diagnoses if isinstance(d.remedy, Renamed)}
    moves: dict[Import, dict[str, dict[Code, str]]] = {}
    for site, (_, name, file) in list(remedies.items()):
        is_default = rename.is_default_import(site)
        if is_default != (name == "default"):
            del remedies[site]
            continue
        own = index.is_all_tools(site.file) or not index.ownership(site.file).serves_others(site)
        text = site.text if is_default else rename.rename(editor, site, name, own)
        if file:
            found = next(one for one in site.module.imports if one.statement.contains(site))
            moves.setdefault(found, {}).setdefault(file, {})[site] = text
    for found, by_file in moves.items():
        _retarget(found, by_file, editor, index)
    return [d for d in diagnoses if isinstance(d.remedy, Renamed) and d.remedy.site in remedies]


def _retarget(
    found: Import, by_file: dict[str, dict[Code, str]], editor: Editor, index: ToolIndex
) -> None:
    """Point an import at the new file, or split off the names that went there."""
    project, importer = index.project, found.source.file
    leaving = {list_entry(site) for sites in by_file.values() for site in sites}
    staying = [name for name in found.names if list_entry(name) not in leaving]
    gone: list[Code] = []
    reuse = not staying
    for file, sites in by_file.items():
        specifier = project.resolver.specifier(importer, file, found.specifier)
        entries = {site: text for site, text in sites.items() if not rename.is_default_import(site)}
        existing = _existing(found, file, index) if entries == sites else None
        if existing:
            for text in entries.values():
                editor.append(existing, text)
        elif reuse:
            editor.replace(found.source, quoted(specifier, found.source))
            reuse = False
            continue
        else:
            braces = [f"{{ {', '.join(entries.values())} }}"] if entries else []
            clause = ", ".join(
                [*(text for site, text in sites.items() if site not in entries), *braces]
            )
            remarks = "".join(rename.remark_after(list_entry(site)) for site in sites)
            statement = rename.import_like(found, clause, specifier)
            editor.insert_after(found.statement, statement + remarks)
        gone += [name for name in found.names if list_entry(name) in map(list_entry, sites)]
    for entry in remove.binding_entries(gone):
        editor.remove(entry)


def _existing(found: Import, file: str, index: ToolIndex) -> Code | None:
    """The braces of another import of `file`, of the same kind."""
    is_type = found.statement.text.startswith("import type ")
    for other in found.source.module.imports:
        same_kind = other.statement.text.startswith("import type ") == is_type
        if same_kind and index.project.resolve(found.source.file, other.specifier).path == file:
            return rename.named_imports(other)
    return None
