"""The steps of the migration. Each works on the files as the one before left them."""

from __future__ import annotations

from collections.abc import Collection

from edge_sync.edit.editor import Editor
from edge_sync.repair.migration import interaction, lookups, signals
from edge_sync.syntax.module import Module
from edge_sync.tools.browser_api.uses import Uses, uses_in
from edge_sync.tools.index import ToolIndex


def migrated(index: ToolIndex, paths: Collection[str]) -> dict[str, bytes]:
    """The new content of `paths`, and of the files that must change with them."""
    files = {uses.module.path: uses for uses in uses_in(index)}
    edits: dict[str, bytes] = {}
    for step in (interaction.rewrite, lookups.rewrite, signals.rewrite):
        editor = Editor()
        chosen = [files[path] for path in sorted(paths)]
        step(chosen, list(files.values()), editor, index)
        for path, content in editor.result().items():
            assert content is not None
            edits[path] = content
            files[path] = Uses(Module(path, content), index.project)
    return edits
