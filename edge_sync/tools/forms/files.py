"""The files in which a run may edit the `tool*` attributes of forms."""

from __future__ import annotations

from posixpath import normpath

from edge_sync.tools.index import ToolIndex


def editable_forms(index: ToolIndex) -> list[str]:
    """Where the settings name the tool files, only those among them."""
    paths = {tool.file for tool in index.forms}
    if index.app.settings.files:
        named = set(map(normpath, index.app.settings.files))
        paths = {path for path in paths if path in named or index.layout.folder_of(path)}
    return sorted(paths)
