"""The app as it was when someone last looked at each tool. Its reviews compare with that."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from edge_sync.history.reviews.accepted import RecordHistory, unseen_changes
from edge_sync.history.reviews.answers import Answers, Topic, key_of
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
        self._records = RecordHistory(history)
        self.last = cache(self._last)
        self._accepted_at = cache(self._find_accepted_at)
        self._repairs = cache(self._find_repairs)

    def snapshot(self, tool: Subject) -> Snapshot | None:
        """None where there is no history, or an edit to the tool is not committed yet."""
        commit, since = self.last(tool), self._answers.since
        if commit and since:
            commit = self._later(commit, since)
        return self._history.snapshot(commit) if commit else None

    def has_followed(self, tool: Subject, code: Code) -> bool:
        """Whether `code` was accepted as it is, or repairs have followed all that changed in it."""
        path = self._record_path(tool)
        if path and self._answers.records[path].holds(code, self._history.now.project):
            return True
        repairs = self._repairs(tool)
        return repairs is not None and repairs.follow(code)

    def changed_since_accepted(self, tool: Tool) -> list[Code]:
        """The changes that history does not show: the record came with them, or it is cut off."""
        path = self._record_path(tool)
        snapshot = self.snapshot(tool) if path else None
        if not path or not snapshot or snapshot.commit != self._accepted_at(tool):
            return []
        record = self._answers.records[path]
        if self.edits.version(tool) not in record.definition.split():
            return []
        return list(unseen_changes(tool, record, snapshot))

    def _record_path(self, tool: Subject) -> str | None:
        if not isinstance(tool, Tool):
            return None
        return self._answers.record_path(Topic(key_of(tool), tool.file), self._history.now)

    def _find_accepted_at(self, tool: Subject) -> str | None:
        path = self._record_path(tool)
        return self._records.written_at(path, self._answers.records[path]) if path else None

    def _last(self, tool: Subject) -> str | None:
        """The commit of the last look, whatever `--since` says."""
        if not self._history.head:
            return None
        log = self._answers.log
        # An agent's edit that left a review open is no look.
        commit = self._recorded(tool, log.waiting) or self.edits.last(tool)
        judged = self._recorded(tool, log.judged), self._answers.all_judged_at
        for answered in (*judged, self._accepted_at(tool)):
            if commit and answered:
                commit = self._later(commit, answered)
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
