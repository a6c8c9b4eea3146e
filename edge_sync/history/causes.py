"""Which revisions are one change in the app."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, cached_property, partial

from edge_sync.history.log import Entry
from edge_sync.history.revision import Lines, Revision
from edge_sync.history.timeline import History
from edge_sync.report.results import AppChange
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import is_distinctive
from edge_sync.syntax.globals import BUILT_IN_METHODS, GLOBALS
from edge_sync.workspace.state import digest

_WORDS = re.compile(rb"[A-Za-z_$][\w$]{2,}+")
_KEYWORDS = frozenset(
    """
    async await break case catch const continue else false finally for function let new null return
    switch this throw true try typeof undefined var void while
    """.split()
)


class _Edit:
    """A revision, with what may tie it to another."""

    def __init__(self, revision: Revision, history: History) -> None:
        self.revision, self._history = revision, history
        self.operations: set[Code] = set()  # those that it lies behind

    @cached_property
    def entry(self) -> Entry | None:
        return self.revision.commit(self._history)

    @property
    def commit(self) -> str | None:
        return self.entry.commit if self.entry else None

    @cached_property
    def words(self) -> set[bytes]:
        return _words(self.revision.removed) | _words(self.revision.added)

    @cached_property
    def swap(self) -> tuple[frozenset[bytes], frozenset[bytes]]:
        """The app's words that it takes out, and those that it puts in."""
        old, new = _words(self.revision.removed), _words(self.revision.added)
        lost, gained = filter(_is_the_apps, old - new), filter(_is_the_apps, new - old)
        return frozenset(lost), frozenset(gained)

    @cached_property
    def marks(self) -> set[object]:
        """Its lines, the swap of words that it is, and the names that its file gained or lost."""
        one = self.revision
        marks: set[object] = {(one.file, one.name, text) for text in one.texts or [b""]}
        lost, gained = self.swap
        if lost or gained:
            marks.add(self.swap)
        if holder := self._thinned():
            marks.add(holder)
        # A plain word may turn up in two files by chance.
        return marks | {word if _is_telling(word) else (one.file, word) for word in self.names}

    def _thinned(self) -> Code | None:
        """The object from one of whose members it only takes something away."""
        (lost, gained), piece = self.swap, self.revision.piece
        is_member = piece is not None and piece.parent.kind == "object"
        return piece.parent if piece and is_member and lost and not gained else None

    @cached_property
    def names(self) -> set[bytes]:
        """Those that its file gained or lost."""
        return set(filter(self._came_or_went, self.swap[0] | self.swap[1]))

    def _came_or_went(self, word: bytes) -> bool:
        one = self.revision
        old, new = (
            one.snapshot.files.read(one.old_file),
            one.snapshot.now.project.files.read(one.file),
        )
        return (word in (old or b"")) != (word in (new or b""))

    def belongs_with(self, other: _Edit, is_one_tool: bool) -> bool:
        if all(self.swap) and self.swap == other.swap:  # one replacement, made over several commits
            return True
        if is_one_tool and any(map(_is_telling, self.names & other.names)):
            return True
        if self.commit != other.commit:
            return False
        is_tied = self._uses(other) or other._uses(self) or not self.marks.isdisjoint(other.marks)
        return is_tied or not self.operations.isdisjoint(other.operations)

    def _uses(self, other: _Edit) -> bool:
        user, used = self.revision.piece, other.revision.piece
        name = other.revision.name
        if user and used and used in self._history.now.linker.uses(user):
            return True
        word = name.encode(errors="replace")
        is_meant = _is_telling(word) or self.revision.file == other.revision.file
        return is_meant and name != self.revision.name and word in self.words


def _is_telling(word: bytes) -> bool:
    return b"_" in word or is_distinctive(word.decode())


def _words(lines: Lines) -> set[bytes]:
    return set(_WORDS.findall(b"\n".join(lines.values())))


def _is_the_apps(word: bytes) -> bool:
    """As opposed to the language's, which unrelated changes share."""
    text = word.decode()
    return not any(text in known for known in (_KEYWORDS, BUILT_IN_METHODS, GLOBALS))


class Causes:
    """Being in one commit is not enough: a commit may hold unrelated changes."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._edit = cache(lambda revision: _Edit(revision, history))
        self.shown = cache(self._shown)

    def commit(self, revision: Revision) -> str | None:
        return self._edit(revision).commit

    def note(self, revision: Revision, operation: Code) -> None:
        """What one commit does to one operation is one change."""
        self._edit(revision).operations.add(operation)

    def _shown(self, revision: Revision) -> AppChange:
        return revision.shown(self._edit(revision).entry)

    def grouped(
        self, revisions: Iterable[Revision], is_one_tool: bool = False
    ) -> list[list[Revision]]:
        """Behind one tool, a name that came or went ties edits of different commits too."""
        groups: list[list[_Edit]] = []
        for edit in map(self._edit, dict.fromkeys(revisions)):
            belongs = partial(edit.belongs_with, is_one_tool=is_one_tool)
            akin = [group for group in groups if any(map(belongs, group))]
            groups = [group for group in groups if group not in akin]
            groups.append([one for group in akin for one in group] + [edit])
        return [[edit.revision for edit in group] for group in groups]


def cause_id(group: list[Revision]) -> str:
    """It has no line number or commit in it, so it outlasts a move, a commit and a rebase."""
    file, name, text = min((one.file, one.name, min(one.texts, default=b"")) for one in group)
    return digest(file, name, text)[:8]
