"""The lines in which one piece of the app differs from a snapshot, and the commit that did it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from edge_sync.frozen import Frozen
from edge_sync.history.log import Entry
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.report.results import AppChange
from edge_sync.secrets.files import is_secret_file
from edge_sync.secrets.mask import Secrets
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code

_LAYOUT = b" \t\r\n;,'\"()"
_MOST_SHOWN = 4  # lines of each side
_WIDTH = 120

Lines = dict[int, bytes]  # by number


class Revision(Frozen, eq=False, dict=True):
    snapshot: Snapshot
    file: str
    name: str  # what the rest of the app calls the piece, if anything
    removed: Lines
    added: Lines
    old_file: str
    piece: Code | None = None

    @cached_property
    def texts(self) -> list[bytes]:
        """The changed lines, less their formatting."""
        lines = [*self.added.values(), *self.removed.values()]
        return [squeezed(line) for line in lines]

    def commit(self, history: History) -> Entry | None:
        """The last that changed one of the lines; None if that is not committed."""
        today = self._counts(history.now.project.files.read(self.file))
        then, committed = self.snapshot.files.read(self.file), self._at("HEAD")
        if committed == then or self._counts(committed) != today:
            return None
        for entry in history.changes_to(self.file, self.snapshot.commit):
            before = map(self._at, entry.parents)
            is_first = all(one == then or self._counts(one) != today for one in before)
            if is_first and self._counts(self._at(entry.commit)) == today:
                return entry
        return None

    def _at(self, commit: str) -> bytes | None:
        files = self.snapshot.files
        return files.repo.blob(f"{commit}:{files.to_top(self.file)}")

    def _counts(self, data: bytes | None) -> list[int]:
        return list(map(squeezed(data or b"").count, self._telling))

    @cached_property
    def _telling(self) -> list[bytes]:
        """A line that stands elsewhere in the file too comes and goes with other changes."""
        states = self.snapshot.files, self.snapshot.now.project.files
        old, new = (squeezed(files.read(self.file) or b"") for files in states)
        return [text for text in self.texts if old.count(text) + new.count(text) == 1] or self.texts

    def shown(self, entry: Entry | None) -> AppChange:
        old = _masked(self.snapshot.files.read(self.old_file), self.old_file, self.removed)
        new = _masked(self.snapshot.now.project.files.read(self.file), self.file, self.added)
        lines = [f"- {line}" for line in old] + [f"+ {line}" for line in new]
        subject = Secrets(os.environ).mask(entry.subject if entry else "")
        return AppChange(entry.commit if entry else None, subject[:_WIDTH], self.file, tuple(lines))


def squeezed(text: bytes) -> bytes:
    return text.translate(None, _LAYOUT)


def _masked(data: bytes | None, path: str, lines: Lines) -> list[str]:
    if not data or not lines or is_secret_file(path):
        return []
    masked = Secrets(os.environ).mask_bytes(data, path).split(b"\n")
    texts = [masked[number - 1].decode("utf-8-sig", "replace") for number in lines]
    return [" ".join(text.split())[:_WIDTH] for text in texts[:_MOST_SHOWN]]


def revision_of(snapshot: Snapshot, old: Lines, new: Lines, piece: Code, was: str = "") -> Revision:
    """`piece` is today's code, or else the snapshot's. `was` is its file then, if it has moved."""
    removed, added = _lacking(old, new), _lacking(new, old)
    if not removed and not added:  # they have only changed places
        added = _out_of_order(old, new)
    name = definitions.title(piece)
    return Revision(snapshot, piece.file, name, removed, added, was or piece.file, piece)


def _lacking(lines: Lines, others: Lines) -> Lines:
    """A line that was only wrapped differently stands somewhere in the others, taken as one."""
    spare = Counter(map(squeezed, others.values()))
    found = {}
    for number, line in lines.items():
        spare[squeezed(line)] -= 1
        if spare[squeezed(line)] < 0 and squeezed(line).strip(b"{}[]"):
            found[number] = line
    whole, other = (squeezed(b"".join(side.values())) for side in (lines, others))
    texts = {number: squeezed(line) for number, line in found.items()}
    unwrapped = {n: found[n] for n, text in texts.items() if whole.count(text) > other.count(text)}
    return unwrapped or found


def _out_of_order(old: Lines, new: Lines) -> Lines:
    pairs = zip(old.values(), new.items(), strict=False)
    return {number: line for was, (number, line) in pairs if squeezed(was) != squeezed(line)}


def lines_of(code: Code | None, matters: Callable[[Code], bool] = lambda code: True) -> Lines:
    """Those in which there starts a part of `code` that matters. So no comment is among them."""
    numbers: set[int] = set()
    pending = [code] if code else []
    while pending:
        part = pending.pop()
        if matters(part):
            pending += part.children
            last = part.line + (0 if part.children else part.raw.count(b"\n"))
            numbers.update(range(part.line, last + 1))
    text = code.module.data.split(b"\n") if code else []
    return {number: text[number - 1] for number in sorted(numbers)}
