"""Move an app to today's WebMCP API, all of it at once."""

from __future__ import annotations

from edge_sync.edit.editor import Editor
from edge_sync.rules.rule import Diagnosis
from edge_sync.tools.index import ToolIndex


def migrate(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    from edge_sync.repair.migration.steps import migrated  # an app needs it once

    edits = migrated(index, {one.finding.file for one in diagnoses})
    for path, content in edits.items():
        editor.write(path, content)
    return diagnoses if edits else []
