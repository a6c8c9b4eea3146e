"""Taking back the last run that changed something."""

from __future__ import annotations

from edge_sync.errors import EdgeError
from edge_sync.git import Repo
from edge_sync.report.generated import FileChange, UndoResult, action_between
from edge_sync.report.text import some
from edge_sync.sync import journal
from edge_sync.sync.apply import UNDO_FILE, exclusive, holds, remove_empty, write
from edge_sync.sync.journal import Journal, Origin, Swap
from edge_sync.workspace.app import App
from edge_sync.workspace.state import content_digest, state_folder


def undo(app: App) -> UndoResult:
    with exclusive(app) as notices:
        if notices:  # the last run is the one that was killed, and it has just been taken back
            return UndoResult((), notices)
        last = journal.load(state_folder(app) / UNDO_FILE)
        swaps = _still_to_undo(app, last)
        if not last or not swaps:
            raise EdgeError("nothing to undo: no run has left edits in this app")
        if app.repo and last.origin:
            _require_same_branch(app.repo, last.origin, swaps)
        _require_unedited(app, swaps)
        write(app, swaps, is_undo=True)
        remove_empty(app, last.folders)
    return UndoResult(tuple(FileChange(action_between(s.before, s.after), s.path) for s in swaps))


def _still_to_undo(app: App, last: Journal | None) -> list[Swap]:
    if not last or last.is_undo:
        return []
    return [swap.reversed() for swap in last.swaps if not holds(app, swap.path, swap.before)]


def _require_unedited(app: App, swaps: list[Swap]) -> None:
    if edited := [swap.path for swap in swaps if not holds(app, swap.path, swap.before)]:
        raise EdgeError(
            f"{some(edited)} has been edited since the run, so nothing was undone;"
            " take that edit back first, or use `git diff` to pick the changes apart"
        )


def _require_same_branch(repo: Repo, origin: Origin, swaps: list[Swap]) -> None:
    """Another branch can have the same files by someone's own work, which is not ours to undo."""
    if origin.branch and origin.branch == Origin.of(repo).branch:
        return
    if _came_along(repo, origin, swaps):
        return
    place = f"the branch {origin.branch}" if origin.branch else f"commit {origin.commit!s:.7}"
    raise EdgeError(
        f"the last run was made on {place}, so nothing was undone; switch back there to undo it"
    )


def _came_along(repo: Repo, origin: Origin, swaps: list[Swap]) -> bool:
    """Whether the run's edits moved here, as with `git switch -c` or a renamed branch."""
    tip = origin.branch and repo.commit(f"refs/heads/{origin.branch}")
    if tip and _is_committed(repo, tip, swaps):
        return False
    return not _is_committed(repo, "HEAD", swaps) or _has_stayed_since(repo, origin.commit)


def _is_committed(repo: Repo, commit: str, swaps: list[Swap]) -> bool:
    """Whether `commit` has any of these files as the run left it."""
    for swap in swaps:
        content = repo.blob(f"{commit}:{repo.prefix}{swap.path}")
        if content_digest(content) == content_digest(swap.before):
            return True
    return False


def _has_stayed_since(repo: Repo, commit: str | None) -> bool:
    """Whether nothing else has been checked out since HEAD was last at `commit`."""
    for entry in repo.text("log", "--walk-reflogs", "--format=%H %gs", ok=(0, 128)).splitlines():
        reached, _, action = entry.partition(" ")
        if reached == commit:
            return True
        if action.startswith("checkout:"):
            return False
    return False
