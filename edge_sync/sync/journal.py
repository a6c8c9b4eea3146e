"""The stored form of a run's edits: the journal while they are written, then the undo record."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from edge_sync.errors import EdgeError
from edge_sync.git import Repo
from edge_sync.workspace.state import read_state, write_state


@dataclass(frozen=True)
class Swap:
    """One file's content before and after; None where it does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    mode: int | None = None  # the permissions that it had

    def reversed(self) -> Swap:
        return Swap(self.path, self.after, self.before, self.mode)


@dataclass(frozen=True)
class Origin:
    """What was checked out during the run."""

    branch: str | None  # None for a detached HEAD
    commit: str | None  # None before the first one

    @classmethod
    def of(cls, repo: Repo) -> Origin:
        ref = repo.text("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))
        return cls(ref.removeprefix("refs/heads/") or None, repo.head)


@dataclass(frozen=True)
class Journal:
    swaps: Sequence[Swap]
    folders: Sequence[str] = ()  # made for new files, innermost first
    is_undo: bool = False
    origin: Origin | None = None  # None outside git, and in the records of 0.1.0


def save(path: Path, journal: Journal) -> None:
    files = [
        {"path": s.path, "before": _encode(s.before), "after": _encode(s.after), "mode": s.mode}
        for s in journal.swaps
    ]
    state = {"files": files, "folders": journal.folders, "undo": journal.is_undo}
    write_state(path, state | {"origin": journal.origin and asdict(journal.origin)})


def load(path: Path) -> Journal | None:
    state = read_state(path)
    if state is None:
        return None
    try:
        named = {"swaps": state["files"], "folders": state["folders"], "is_undo": state["undo"]}
        return msgspec.convert(named | {"origin": state.get("origin")}, Journal)  # reads base64
    except (KeyError, ValueError):
        raise EdgeError(f"{path} is damaged; delete it") from None


def _encode(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()
