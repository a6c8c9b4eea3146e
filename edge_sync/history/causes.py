"""Which revisions are one change in the app."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, cached_property

from edge_sync.history.revision import Revision
from edge_sync.history.timeline import History
from edge_sync.report.results import AppChange
from edge_sync.syntax.definitions import is_distinctive
from edge_sync.syntax.globals import BUILT_IN_METHODS, GLOBALS
from edge_sync.workspace.state import digest

_WORDS = re.compile(rb"[A-Za-z_$][\w$]*+")


class _Edit:
    """A revision, with what may tie it to another."""

    def __init__(self, revision: Revision, history: History) -> None:
        self.revision, self._history = revision, history
        self.commit = revision.commit(history)

    @cached_property
    def words(self) -> set[bytes]:
        lines = [*self.revision.removed.values(), *self.revision.added.values()]
        return set(_WORDS.findall(b"\n".join(lines)))

    @cached_property
    def marks(self) -> set[object]:
        """Its lines, and the names of the app's that it brought to its file or took from it."""
        one = self.revision
        old = one.snapshot.files.read(one.old_file) or b""
        new = self._history.now.project.files.read(one.file) or b""
        names = (word for word in self.words if _is_telling(word.decode()))
        marks: set[object] = {name for name in names if (name in old) != (name in new)}
        return marks | {(one.file, one.name, text) for text in one.texts or [b""]}

    def belongs_with(self, other: _Edit) -> bool:
        if self.commit != other.commit:
            return False
        return self._names(other) or other._names(self) or not self.marks.isdisjoint(other.marks)

    def _names(self, other: _Edit) -> bool:
        name = other.revision.name
        return name != self.revision.name and name.encode(errors="replace") in self.words


def _is_telling(word: str) -> bool:
    return is_distinctive(word) and word not in BUILT_IN_METHODS and word not in GLOBALS


class Causes:
    """Being in one commit is not enough: a commit may hold unrelated changes."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._edit = cache(lambda revision: _Edit(revision, history))
        self._subject = cache(self._find_subject)
        self.shown = cache(self._shown)

    def _shown(self, revision: Revision) -> AppChange:
        commit = self._edit(revision).commit
        return revision.shown(commit, self._subject(commit) if commit else "")

    def _find_subject(self, commit: str) -> str:
        assert self._history.repo
        return self._history.repo.text("log", "-1", "--no-show-signature", "--format=%s", commit)

    def grouped(self, revisions: Iterable[Revision]) -> list[list[Revision]]:
        groups: list[list[_Edit]] = []
        for edit in map(self._edit, dict.fromkeys(revisions)):
            akin = [group for group in groups if any(map(edit.belongs_with, group))]
            groups = [group for group in groups if group not in akin]
            groups.append([one for group in akin for one in group] + [edit])
        return [[edit.revision for edit in group] for group in groups]


def cause_id(group: list[Revision]) -> str:
    """It has no line number or commit in it, so it outlasts a move, a commit and a rebase."""
    file, name, text = min((one.file, one.name, min(one.texts, default=b"")) for one in group)
    return digest(file, name, text)[:8]
