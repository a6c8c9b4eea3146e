"""Follow a function, a method or a type that was renamed or moved."""

from __future__ import annotations

from edge_sync.drift.drift import Drift, Renamed
from edge_sync.source import refactor, removing
from edge_sync.source.code import Code
from edge_sync.source.edits import Editor, quoted
from edge_sync.source.module import Import
from edge_sync.source.ownership import list_entry
from edge_sync.tools.surface import Surface


def follow_names(drifts: list[Drift], editor: Editor, surface: Surface) -> list[Drift]:
    remedies = {d.remedy.site: d.remedy for d in drifts if isinstance(d.remedy, Renamed)}
    moves: dict[Import, dict[str, dict[Code, str]]] = {}
    for site, (_, name, file) in list(remedies.items()):
        is_default = refactor.is_default_import(site)
        if is_default != (name == "default"):
            del remedies[site]
            continue
        own = surface.is_all_tools(site.file) or not surface.ownership(site.file).serves_others(
            site
        )
        text = site.text if is_default else refactor.rename(editor, site, name, own)
        if file:
            found = next(one for one in site.module.imports if one.statement.contains(site))
            moves.setdefault(found, {}).setdefault(file, {})[site] = text
    for found, by_file in moves.items():
        _retarget(found, by_file, editor, surface)
    return [d for d in drifts if isinstance(d.remedy, Renamed) and d.remedy.site in remedies]


def _retarget(
    found: Import, by_file: dict[str, dict[Code, str]], editor: Editor, surface: Surface
) -> None:
    """Point an import at the new file, or split off the names that went there."""
    project, importer = surface.project, found.source.file
    leaving = {list_entry(site) for sites in by_file.values() for site in sites}
    staying = [name for name in found.names if list_entry(name) not in leaving]
    gone: list[Code] = []
    reuse = not staying
    for file, sites in by_file.items():
        specifier = project.resolver.specifier(importer, file, found.specifier)
        entries = {
            site: text for site, text in sites.items() if not refactor.is_default_import(site)
        }
        existing = _existing(found, file, surface) if entries == sites else None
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
            remarks = "".join(refactor.remark_after(list_entry(site)) for site in sites)
            statement = refactor.import_like(found, clause, specifier)
            editor.insert_after(found.statement, statement + remarks)
        gone += [name for name in found.names if list_entry(name) in map(list_entry, sites)]
    for entry in removing.binding_entries(gone):
        editor.remove(entry)


def _existing(found: Import, file: str, surface: Surface) -> Code | None:
    """The braces of another import of `file`, of the same kind."""
    is_type = found.statement.text.startswith("import type ")
    for other in found.source.module.imports:
        same_kind = other.statement.text.startswith("import type ") == is_type
        if same_kind and surface.project.resolve(found.source.file, other.specifier).path == file:
            return refactor.named_imports(other)
    return None
