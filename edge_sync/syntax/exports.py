"""Under which name a file offers something, and whether another file takes it."""

from __future__ import annotations

from edge_sync.syntax.code import Code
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
        lists_it = value.kind == "array" and any(
            (inner := binding(item)) and inner.parent.contains(code) for item in value.children
        )
        if not export.source and (holder.contains(code) or lists_it):
            return key, value
    return None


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
