"""After a repair, take out the imports and declarations that only the old code used."""

from __future__ import annotations

from edge_sync.source import removing, symbols
from edge_sync.source.code import Code
from edge_sync.source.edits import Editor
from edge_sync.source.module import Module
from edge_sync.source.ownership import is_dependency
from edge_sync.source.scopes import references
from edge_sync.tools.surface import Surface


def without_leftovers(surface: Surface, path: str, data: bytes) -> bytes:
    before = surface.project.module(path)
    if before is None or len(data) >= len(before.data):
        return data
    unused_before = set(map(_key, removing.unreferenced(before)))
    while True:
        unused = removing.unreferenced(Module(path, data))
        editor = Editor()
        names = [
            name for name in unused if _key(name) not in unused_before and removing.is_inert(name)
        ]
        listed = (use for name in names for use in references(name))
        for entry in (*removing.binding_entries(names), *filter(is_dependency, listed)):
            editor.remove(entry)
        edited = editor.result().get(path)
        if edited is None or edited == data:
            return data
        data = edited


def _key(name: Code) -> tuple[str, str]:
    return name.text, symbols.qualified(name)
