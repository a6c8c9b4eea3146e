"""Keeping an agent's work that was not applied, since it was paid for."""

from __future__ import annotations

from edge_sync.drift.analysis import Analysis
from edge_sync.drift.state import digest, state_folder, write_durably
from edge_sync.report.generated import Edits
from edge_sync.sync.lines import diff


def save_patch(base: Analysis, edits: Edits) -> str | None:
    """Where it is saved, or None on a full disk. It applies to the files that `base` analysed."""
    patch = diff(base.surface.project.files, edits)
    path = state_folder(base.app) / f"{digest(patch)[:8]}.patch"
    try:
        write_durably(path, patch)
    except OSError:
        return None
    return str(path)
