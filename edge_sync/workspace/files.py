"""One interface over the working tree, a commit, and either with proposed edits on top.

Paths are relative to the app's folder and use `/`. The rest of the repository starts with `../`.
"""

from __future__ import annotations

import os
import posixpath
import stat
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import Any

from edge_sync import git
from edge_sync.git import Repo

MAX_FILE_BYTES = 1_500_000
_AT_HEAD = "HEAD"


class Files:
    prefix: str  # from the repository's top to the app
    uncommitted: frozenset[str] = frozenset()  # the paths that may differ from HEAD

    @cached_property
    def untracked(self) -> frozenset[str]:
        return frozenset()

    @property
    def paths(self) -> Set[str]:
        """Every file that git shows: tracked, or untracked and not ignored."""
        raise NotImplementedError

    def read(self, path: str) -> bytes | None:
        """A regular file's content. Reading stops one byte past MAX_FILE_BYTES."""
        raise NotImplementedError

    def is_hidden(self, path: str) -> bool:
        """Whether `path` may exist out of sight: in a submodule, or behind a link."""
        return False

    def changed_after(self, path: str) -> frozenset[str]:
        """The paths that were changed, in the working tree's history, after `path` last was."""
        return frozenset()

    def read_beside(self, path: str, other: str) -> bytes | None:
        """`other` as it was when `path` was last changed."""
        return self.read(other)

    def join(self, folder: str, relative: str) -> str:
        path = posixpath.normpath(posixpath.join(folder, relative))
        return self.from_top(self.to_top(path)) if path.startswith("..") else path

    def to_top(self, path: str) -> str:
        return posixpath.normpath(self.prefix + path)

    def from_top(self, path: str) -> str:
        if path.startswith(self.prefix):
            return path[len(self.prefix) :].rstrip("/") or "."
        shared, up = self.prefix, ""
        while not f"{path}/".startswith(shared):
            shared, up = shared[: shared.rstrip("/").rfind("/") + 1], up + "../"
        return (up + path[len(shared) :]).rstrip("/") or "."


class WorkingTree(Files):
    def __init__(self, root: Path, repo: Repo | None) -> None:
        self.root, self.repo = root, repo
        self.prefix = repo.prefix if repo else ""
        self._content: dict[str, bytes | None] = {}
        self._opaque: set[str] = set()
        self._tracked: set[str] = set()
        self._later: dict[str, frozenset[str]] = {}
        self._paths = self._ask_git(repo) if repo else self._walk()

    @property
    def paths(self) -> frozenset[str]:
        return self._paths

    @cached_property
    def untracked(self) -> frozenset[str]:
        """Outside a repository, that is every file."""
        return self._paths - self._tracked

    def read(self, path: str) -> bytes | None:
        if path not in self._content:
            self._content[path] = self._load(path) if path in self._paths else None
        return self._content[path]

    def is_hidden(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{opaque}/") for opaque in self._opaque)

    def changed_after(self, path: str) -> frozenset[str]:
        if not self.repo or not self.repo.head or path in self.uncommitted:
            return frozenset()
        if path not in self._later:
            last = self._last_change(self.repo, path)
            asked = ("diff-tree", "-r", "-z", "--name-only", "--no-renames", last, "HEAD")
            later = map(self.from_top, git.records(git.run(self.repo.top, *asked)))
            self._later[path] = self.uncommitted.union(later)
        return self._later[path]

    def read_beside(self, path: str, other: str) -> bytes | None:
        if not self.repo or other not in self.changed_after(path):
            return self.read(other)
        return self.repo.blob(f"{self._last_change(self.repo, path)}:{self.to_top(other)}")

    @staticmethod
    def _last_change(repo: Repo, path: str) -> str:
        return repo.text("rev-list", "-1", "HEAD", "--", git.literal(path)) or "HEAD"

    def _load(self, path: str) -> bytes | None:
        full = f"{self.root}/{path}"
        try:
            status = os.lstat(full)
            if not stat.S_ISREG(status.st_mode):
                return None
            with open(full, "rb", buffering=0) as file:  # noqa: PTH123 - a Path for each is slow
                return file.read(min(status.st_size, MAX_FILE_BYTES) + 1)
        except OSError:
            return None

    def _ask_git(self, repo: Repo) -> frozenset[str]:
        status = git.start(
            repo.top, "status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules"
        )
        paths = self._read_index(repo)
        rows = git.records(git.finish(status, "status"))
        # After `git rm --cached` a file has a row as deleted, and a second unless it is ignored.
        states = {self.from_top(row[3:]): row[:2] for row in rows}
        for path, state in states.items():
            full = self.root / path
            if full.is_symlink() or full.is_dir():
                self._opaque.add(path)
            if path not in self._opaque and state != "D " and full.is_file():
                paths.add(path)
            else:
                paths.discard(path)
        self.uncommitted = frozenset(states)
        return frozenset(paths)

    def _read_index(self, repo: Repo) -> set[str]:
        untracked = set()
        for row in git.records(git.run(repo.top, "ls-files", "-z", "--stage")):
            path = self.from_top(row[row.index("\t") + 1 :])
            if row.startswith("100"):
                self._tracked.add(path)
            elif row.startswith("160") and (self.root / path / ".git").exists():  # a submodule
                inner = WorkingTree(self.root / path, Repo.around(self.root / path))
                self._tracked |= {f"{path}/{name}" for name in inner.paths - inner.untracked}
                untracked |= {f"{path}/{name}" for name in inner.untracked}
            else:
                self._opaque.add(path)
        return self._tracked | untracked

    def _walk(self) -> frozenset[str]:
        paths = set()
        for folder, folders, names in os.walk(self.root):
            folders[:] = [f for f in folders if f != "node_modules" and not f.startswith(".")]
            for name in (*folders, *names):
                full = Path(folder, name)
                path = full.relative_to(self.root).as_posix()
                if full.is_symlink():
                    self._opaque.add(path)
                elif name not in folders:
                    paths.add(path)
        return frozenset(paths)


class Commit(Files):
    """A commit, as a difference from `now`, so that the files which they share are read once."""

    def __init__(self, repo: Repo, commit: str, now: Files, near: Commit | None = None) -> None:
        """`near` is another one of the same `now`. The nearer, the less git has to list."""
        self.repo, self.commit, self.now, self.prefix = repo, commit, now, repo.prefix
        # For each path that may differ, its blob; None where it was not a regular file.
        self.versions: dict[str, str | None] = dict.fromkeys(now.uncommitted, _AT_HEAD)
        self.versions |= near.versions if near else {}
        self.changed = self.versions.keys()
        self._at_head: dict[str, str | None] = near._at_head if near else {}
        self._content: dict[str, bytes | None] = {}
        self.near = near
        self.unlike_near: list[str] = []
        self._move_from(near.commit if near else repo.head or "HEAD")

    def _move_from(self, other: str) -> None:
        asked = ("diff-tree", "-r", "-z", "--no-renames", other, self.commit)
        rows = git.records(git.run(self.repo.top, *asked)) if self.commit != other else []
        for row, name in zip(rows[::2], rows[1::2], strict=True):
            path, (old_mode, mode, old_blob, blob, _) = self.from_top(name), row[1:].split()
            version = blob if mode.startswith("100") else None
            self.unlike_near.append(path)
            if self.version(path) == _AT_HEAD:
                self._at_head[path] = old_blob if old_mode.startswith("100") else None
            if version != self._at_head[path]:
                self.versions[path] = version
            elif path in self.now.uncommitted:
                self.versions[path] = _AT_HEAD
            else:
                self.versions.pop(path, None)

    @cached_property
    def paths(self) -> Set[str]:
        listed = _Paths(self.now.paths, self.versions)
        at_head = {path: self.read(path) for path in self.now.uncommitted}
        return _Paths(listed, at_head) if at_head else listed

    def version(self, path: str) -> str | None:
        """Equal for two commits just where they have the same file."""
        return self.versions.get(path, _AT_HEAD)

    def prepare(self, paths: Iterable[str]) -> None:
        """For many files that are about to be read."""
        blobs = filter(None, map(self.version, paths))
        self.repo.fetch_blobs(blob for blob in blobs if blob != _AT_HEAD)

    def read(self, path: str) -> bytes | None:
        if path not in self.versions:
            return self.now.read(path)
        if path not in self._content:
            blob = self.versions[path]
            name = f"{self.commit}:{self.to_top(path)}" if blob == _AT_HEAD else blob
            content = self.repo.blob(name) if name else None
            self._content[path] = content and content[: MAX_FILE_BYTES + 1]
        return self._content[path]

    def is_hidden(self, path: str) -> bool:
        return self.now.is_hidden(path)

    def changed_after(self, path: str) -> frozenset[str]:
        return self.now.changed_after(path)

    def read_beside(self, path: str, other: str) -> bytes | None:
        return self.now.read_beside(path, other)


class _Paths(Set[str]):
    """Those of another state, with a few more or less. A copy for each state would fill memory."""

    def __init__(self, base: Set[str], changes: Mapping[str, object]) -> None:
        """`changes` has None for a file that is not there."""
        self._base, self._changes = base, changes

    def __contains__(self, path: Any) -> bool:
        return self._changes[path] is not None if path in self._changes else path in self._base

    def __iter__(self) -> Iterator[str]:
        yield from filterfalse(self._changes.__contains__, self._base)
        yield from (path for path, change in self._changes.items() if change is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Overlay(Files):
    """`base` with whole files replaced; None stands for a file that is deleted."""

    def __init__(self, base: Files, edits: Mapping[str, bytes | None]) -> None:
        self.base, self.edits, self.prefix = base, dict(edits), base.prefix
        self.uncommitted = base.uncommitted.union(edits)

    @cached_property
    def untracked(self) -> frozenset[str]:
        return self.base.untracked

    @cached_property
    def paths(self) -> Set[str]:
        return _Paths(self.base.paths, self.edits)

    def read(self, path: str) -> bytes | None:
        return self.edits[path] if path in self.edits else self.base.read(path)

    def is_hidden(self, path: str) -> bool:
        return self.base.is_hidden(path)

    def changed_after(self, path: str) -> frozenset[str]:
        return self.base.changed_after(path)

    def read_beside(self, path: str, other: str) -> bytes | None:
        return self.base.read_beside(path, other)
