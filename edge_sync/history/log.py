"""The commits that changed some of an app's files."""

from __future__ import annotations

import os
import re
import weakref
from collections.abc import Collection
from functools import cached_property

from edge_sync import git
from edge_sync.frozen import Frozen
from edge_sync.git import Repo
from edge_sync.workspace.files import Files

_MAX_PATHSPECS = 16
_FORMAT = "--format=%x01%H %P%x00%s"
_START = re.compile(r"\x01(?=[\da-f]{40,64} [\da-f ]*+\0)")


class Entry(Frozen):
    position: int  # 0 for the newest
    commit: str
    parents: tuple[str, ...]
    subject: str


class Log:
    """Git starts to walk the history at once, and is waited for at the first question."""

    def __init__(self, repo: Repo, files: Files, paths: Collection[str], tip: str = "HEAD") -> None:
        if len(paths) > _MAX_PATHSPECS:  # git tries each on every entry of every commit
            paths = {path.partition("/")[0] if "/" in path else "." for path in paths}
        self._files, self._paths = files, paths
        # With `-c`, a merge counts for the files that it left unlike those of every parent.
        options = (_FORMAT, "--name-only", "-c", "--no-renames", "--topo-order", "-z")
        self._git = git.start(repo.folder, "log", *options, tip, "--", *map(git.literal, paths))
        weakref.finalize(self, git.stop, self._git)

    def covers(self, path: str) -> bool:
        return any(one == "." or f"{path}/".startswith(f"{one}/") for one in self._paths)

    def of(self, path: str) -> list[Entry]:
        """Newest first."""
        return self._by_file.get(self._files.to_top(path), [])

    @cached_property
    def positions(self) -> dict[str, int]:
        return {one.commit: one.position for found in self._by_file.values() for one in found}

    @cached_property
    def _by_file(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        output = os.fsdecode(git.finish(self._git, "log"))
        for position, text in enumerate(_START.split(output)[1:]):
            header, subject, *names = text.replace("\0\n", "\0", 1).split("\0")
            commit, *parents = header.split()
            entry = Entry(position, commit, tuple(parents), subject)
            for name in filter(None, names):
                found.setdefault(name, []).append(entry)
        return found
