"""Taking back the last run that changed something."""

from __future__ import annotations

from edge_sync.errors import EdgeError
from edge_sync.report.generated import FileChange, UndoResult, action_between
from edge_sync.report.text import some
from edge_sync.sync import journal
from edge_sync.sync.apply import UNDO_FILE, exclusive, holds, remove_empty, write
from edge_sync.workspace.app import App
from edge_sync.workspace.state import state_folder


def undo(app: App) -> UndoResult:
    with exclusive(app) as notices:
        if notices:  # the last run is the one that was killed, and it has just been taken back
            return UndoResult((), notices)
        last = journal.load(state_folder(app) / UNDO_FILE)
        swaps = [swap.reversed() for swap in last.swaps] if last and not last.is_undo else []
        swaps = [swap for swap in swaps if not holds(app, swap.path, swap.after)]
        if not last or not swaps:
            raise EdgeError("nothing to undo: no run has left edits in this app")
        if edited := [swap.path for swap in swaps if not holds(app, swap.path, swap.before)]:
            raise EdgeError(
                f"{some(edited)} has been edited since the run, so nothing was undone;"
                " take that edit back first, or use `git diff` to pick the changes apart"
            )
        write(app, swaps, is_undo=True)
        remove_empty(app, last.folders)
    return UndoResult(tuple(FileChange(action_between(s.before, s.after), s.path) for s in swaps))
