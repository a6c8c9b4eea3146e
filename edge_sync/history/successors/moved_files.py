"""Whether a file was only moved, or changed in the commit that moved it."""

from __future__ import annotations

from edge_sync.history.diff import AppDiff
from edge_sync.history.same_behaviour import does_the_same
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.syntax import compare
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module

CHANGED_TOO = "the code behind it changed too"
MAX_MOVES = 5  # of one file or symbol, one after the other


def is_pure_move(path: str, snapshot: Snapshot, history: History, used: Code | None = None) -> bool:
    """`path` is in `snapshot`, and gone today. With `used`, only that definition matters."""
    for _ in range(MAX_MOVES):
        commit = next(iter(history.commits_since(snapshot.commit, path)), None)
        if commit and history.module(commit, path):  # the move is not committed
            snapshot, commit = history.snapshot(commit), None
        diff = history.diff_of(commit) if commit else history.diff(snapshot)
        old, new = diff.before.module(path), diff.after.module(diff.moved(path) or "")
        if not old or not new or not _is_same(old, new, used, diff):
            return False
        if commit is None or new.path in history.now.project.files.paths:
            return True
        path, snapshot = new.path, history.snapshot(commit)
    return False


def _is_same(old: Module, new: Module, used: Code | None, diff: AppDiff) -> bool:
    if used is None:
        return compare.content_tokens(old) == compare.content_tokens(new)
    before, after = compare.counterparts(used, old), compare.counterparts(used, new)
    # One that was renamed as well is judged when its name is followed.
    return not (before and after) or does_the_same(before[0], after[0], diff)
