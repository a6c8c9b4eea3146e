"""After a repair, take out the imports and declarations that only the old code used."""

from __future__ import annotations

from edge_sync.edit import remove
from edge_sync.edit.editor import Editor
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.ownership import is_dependency
from edge_sync.syntax.scopes import references
from edge_sync.tools.index import ToolIndex


def without_leftovers(index: ToolIndex, path: str, data: bytes) -> bytes:
    before = index.project.module(path)
    if before is None or len(data) >= len(before.data):
        return data
    unused_before = set(map(_key, remove.unreferenced(before)))
    while True:
        unused = remove.unreferenced(Module(path, data))
        editor = Editor()
        names = [
            name for name in unused if _key(name) not in unused_before and remove.is_inert(name)
        ]
        listed = (use for name in names for use in references(name))
        for entry in (*remove.binding_entries(names), *filter(is_dependency, listed)):
            editor.remove(entry)
        edited = editor.result().get(path)
        if edited is None or edited == data:
            return data
        data = edited


def _key(name: Code) -> tuple[str, str]:
    return name.text, definitions.qualified(name)
