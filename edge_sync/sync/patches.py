"""Keeping an agent's work that was not applied, since it was paid for."""

from __future__ import annotations

from edge_sync.report.generated import Edits
from edge_sync.rules.run import Analysis
from edge_sync.sync.lines import diff
from edge_sync.workspace.state import digest, state_folder, write_durably


def save_patch(base: Analysis, edits: Edits) -> str | None:
    """Where it is saved, or None on a full disk. It applies to the files that `base` analysed."""
    patch = diff(base.index.project.files, edits)
    path = state_folder(base.app) / f"{digest(patch)[:8]}.patch"
    try:
        write_durably(path, patch)
    except OSError:
        return None
    return str(path)
