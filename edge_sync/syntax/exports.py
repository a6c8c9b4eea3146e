"""Under which name a file offers something, and whether another file takes it."""

from __future__ import annotations

from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, references


def imported_as(name: Code) -> str:
    """The exporting file's name for an imported one; `*` for a namespace."""
    if name.parent.kind == "import_specifier":
        return name.parent.children[0].key
    return "default" if name.parent.kind == "import_clause" else "*"


def export_of(code: Code) -> tuple[str, Code] | None:
    """The name under which the file exports what holds `code`, and that thing's value."""
    for key, export in code.module.exports.items():
        name = binding(export.code) if export.code.is_name else None
        holder = name.parent if name else export.code
        value = (holder.field("value") or holder).unwrapped()
        if not export.source and (holder.contains(code) or _lists(value, code)):
            return key, value
    return None


def _lists(value: Code, code: Code) -> bool:
    """Whether `value` is an array with the name of what holds `code`."""
    names = map(binding, value.children) if value.kind == "array" else ()
    return any(name and name.parent.contains(code) for name in names)


def export_key(code: Code) -> str | None:
    found = export_of(code)
    return found[0] if found else None


def is_taken(project: Project, code: Code) -> bool:
    """Whether some file already imports what holds `code`, and uses it."""
    key = export_key(code)
    for _, found in project.importers(code.file):
        wanted = [name for name in found.names if imported_as(name) in (key, "*")]
        if not found.names or any(map(references, wanted)):
            return True
    return False


def unread_file(project: Project, path: str, name: str) -> str | None:
    """The file, `path` or one that it re-exports from, that may hold `name` out of our sight."""
    pending, seen = [(path, name)], {(path, name)}
    while pending:
        path, name = pending.pop()
        module = project.module(path)
        if path in project.skipped or (module and module.could_hide(name)):
            return path
        for source, inner in _passed_on_from(module, name) if module else ():
            target = project.resolve(path, source.key)
            if target.kind == "file" and (target.path, inner) not in seen:
                seen.add((target.path, inner))
                pending.append((target.path, inner))
    return None


def _passed_on_from(module: Module, name: str) -> list[tuple[Code, str]]:
    """The re-exports that `name` can come through, each with the name at its other end."""
    export = module.exports.get(name)
    if export is None:
        return [(source, name) for source in module.star_exports]
    return [(export.source, export.code.key)] if export.source else []
