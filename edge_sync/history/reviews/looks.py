"""The app as it was when someone last looked at each tool. Its reviews compare with that."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from edge_sync.history.reviews.answers import Answers, key_of
from edge_sync.history.reviews.edits import Edits, own_pieces
from edge_sync.history.reviews.review_log import Look
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.syntax.code import Code
from edge_sync.syntax.tokens import same_code
from edge_sync.tools.descriptor import Subject, Tool

if TYPE_CHECKING:
    from edge_sync.history.reviews.followed import Repairs


class Looks:
    def __init__(self, history: History, answers: Answers) -> None:
        self.edits = Edits(history)
        self._history, self._answers = history, answers
        self.last = cache(self._last)
        self._repairs = cache(self._find_repairs)

    def snapshot(self, tool: Subject) -> Snapshot | None:
        """None where there is no history, or an edit to the tool is not committed yet."""
        commit, since = self.last(tool), self._answers.since
        if commit and since:
            commit = self._later(commit, since)
        return self._history.snapshot(commit) if commit else None

    def has_followed(self, tool: Subject, code: Code) -> bool:
        """Whether repairs have brought the tool in line with all that changed in `code`."""
        repairs = self._repairs(tool)
        return repairs is not None and repairs.follow(code)

    def _last(self, tool: Subject) -> str | None:
        """The commit of the last look, whatever `--since` says."""
        if not self._history.head:
            return None
        log = self._answers.log
        # An agent's edit that left a review open is no look.
        commit = self._recorded(tool, log.waiting) or self.edits.last(tool)
        for verdict in (self._recorded(tool, log.judged), self._answers.all_judged_at):
            if commit and verdict:
                commit = self._later(commit, verdict)
        return commit

    def _recorded(self, tool: Subject, looks: Iterable[Look]) -> str | None:
        key = key_of(tool) if isinstance(tool, Tool) else None
        for look in looks:
            if look.tool == key and look.definition == self.edits.version(tool):
                return self._answers.merge_base(look.since, "HEAD")
        return None

    def _later(self, commit: str, other: str) -> str:
        """`commit`, unless `other` descends from it."""
        is_older = commit != other and self._answers.merge_base(commit, other) == commit
        return other if is_older else commit

    def _find_repairs(self, tool: Subject) -> Repairs | None:
        snapshot = self.snapshot(tool)
        if snapshot is None:
            return None
        pairs = []
        for piece in own_pieces(tool):
            old = self.edits.earlier(piece, tool.label, snapshot.commit)
            if old and not same_code(old, piece):
                pairs.append((old, piece))
        if not pairs:
            return None
        from edge_sync.history.reviews.followed import Repairs  # only drift needs it

        return Repairs(pairs, self._history.diff(snapshot))
