"""The app at earlier commits, and when each piece of a tool was written."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterator
from functools import cached_property
from subprocess import Popen
from typing import NamedTuple

from edge_sync import git
from edge_sync.git import Repo
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.parsing import reason_to_skip
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.import_distance import Nearness
from edge_sync.syntax.search import Search
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.descriptor import Subject, Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import SOURCES, TEMPLATES
from edge_sync.workspace.files import Commit

_MAX_VERSIONS = 40  # of one tool file
_MAX_SUSPECTED = 3
_MAX_PATHSPECS = 16


class Snapshot:
    def __init__(self, now: ToolIndex, repo: Repo, commit: str) -> None:
        self.now, self.commit = now, commit
        self.files = Commit(repo, commit, now.project.files)
        self._indexes: dict[frozenset[str], ToolIndex] = {}

    @cached_property
    def project(self) -> Project:
        return Project(self.files, self.now.project)

    @cached_property
    def changed(self) -> list[str]:
        """The app's source files that may differ from today's."""
        sources = (path for path in self.files.changed if path.endswith(SOURCES + TEMPLATES))
        return sorted(filter(self.now.project.covers, sources))

    def spelling(self, text: str) -> list[str]:
        """The app's files that held `text`, of those that have changed since."""
        return self._search.files(text)

    @cached_property
    def _search(self) -> Search:
        search = Search(self.files, (p for p in self.changed if not self.now.is_all_tools(p)))
        search.expected = lambda: self.now.linker.vocabulary
        return search

    def may_lie_behind(self, path: str, steps: int) -> bool:
        """Whether a file that has changed since is within `steps` imports of `path`."""
        return self._nearness.is_near(path, steps)

    @cached_property
    def _nearness(self) -> Nearness:
        return Nearness(self.now.project, set(self.changed))

    def has_path_with(self, text: str) -> bool:
        """Whether a file that has changed since has `text` in its path."""
        return text in self._paths

    @cached_property
    def _paths(self) -> str:
        return "\n".join(self.changed)

    def differing_from(self, other: Snapshot) -> list[str]:
        paths = self.files.changed | other.files.changed
        return [path for path in paths if self.files.version(path) != other.files.version(path)]

    def index(self, *paths: str) -> ToolIndex:
        """The tools that `paths` then held."""
        key = frozenset(paths)
        if key not in self._indexes:
            self._indexes[key] = ToolIndex(self.now.app, self.project, sorted(key), self.now)
        return self._indexes[key]

    def tool(self, tool: Tool) -> Tool | None:
        tools = self.index(tool.file, tool.code.file).tools
        named = (old for old in tools if old.name == tool.name)
        return min(named, key=lambda old: abs(old.line - tool.line), default=None)


class Held(NamedTuple):
    """A state in which a name led to app code."""

    snapshot: Snapshot
    targets: list[Code]
    is_guessed: bool  # by its name alone
    was_closed: bool  # its owner had no members that we could not see


class History:
    """With no repository or no commit, it has no past to offer."""

    def __init__(self, now: ToolIndex, baseline: str | None, like: History | None = None) -> None:
        """`like` is the history of other files of the same app, whose log serves again."""
        self.now, self.baseline = now, baseline
        self.repo = now.app.repo if now.app.repo and now.app.repo.head else None
        self.head = self.repo.head if self.repo else None
        self._snapshots: dict[str, Snapshot] = {}
        self._modules: dict[tuple[str, str], Module | None] = {}
        # Git walks the history while we read the tools.
        self._like = like
        self._log = None if like else self._start_log()
        if self._log:
            weakref.finalize(self, git.stop, self._log)
        self._suspected: list[str | None] = []
        self._written: dict[Code, str | None] = {}

    def snapshot(self, commit: str) -> Snapshot:
        assert self.repo
        if commit not in self._snapshots:
            self._snapshots[commit] = Snapshot(self.now, self.repo, commit)
        return self._snapshots[commit]

    @property
    def at_baseline(self) -> Snapshot | None:
        return self.snapshot(self.baseline) if self.baseline else None

    def _start_log(self) -> Popen[bytes] | None:
        layout = self.now.layout
        paths = {*layout.paths, *(path for path in self.now.tools_in if not layout.folder_of(path))}
        if not self.repo or not paths:
            return None
        if len(paths) > _MAX_PATHSPECS:  # git tries each on every entry of every commit
            paths = {path.partition("/")[0] if "/" in path else "." for path in paths}
        options = ("--format=%x01%H", "--name-only", "--no-renames", "--topo-order", "-z")
        return git.start(self.repo.folder, "log", *options, "HEAD", "--", *map(git.literal, paths))

    @cached_property
    def _versions(self) -> dict[str, list[str]]:
        if self._like:
            return self._like._versions
        found: dict[str, list[str]] = {}
        output = git.finish(self._log, "log") if self._log else b""
        for entry in os.fsdecode(output).split("\x01")[1:]:
            commit, *names = entry.replace("\0\n", "\0", 1).split("\0")
            for name in filter(None, names):
                found.setdefault(name, []).append(commit)
        return found

    def versions(self, path: str) -> list[str]:
        """The commits that changed a tool file, newest first."""
        return self._versions.get(self.now.project.files.to_top(path), [])[:_MAX_VERSIONS]

    def module(self, commit: str, path: str) -> Module | None:
        """One file as it was, without the cost of a whole Past."""
        assert self.repo
        if (commit, path) not in self._modules:
            today = self.now.project.module(path)
            data = self.repo.blob(f"{commit}:{self.now.project.files.to_top(path)}")
            if today and data == today.data:
                self._modules[commit, path] = today
            else:
                usable = data is not None and not reason_to_skip(data)
                self._modules[commit, path] = Module(path, data or b"") if usable else None
        return self._modules[commit, path]

    def reads_same(self, code: Code, commit: str) -> bool:
        """Whether the file held `code` at `commit`, formatting aside."""
        if commit == self.head and code.file not in self.now.project.files.uncommitted:
            return True
        old = self.module(commit, code.file)
        return old is not None and (code.raw in old.data or fingerprint(code) in old.fingerprint)

    def is_committed(self, code: Code) -> bool:
        """Comments and all."""
        old = self.module(self.head, code.file) if self.head else None
        return old is not None and code.raw.replace(b"\r", b"") in old.data.replace(b"\r", b"")

    def is_unchanged_since(self, path: str, commit: str) -> bool:
        if commit == self.head:
            return path not in self.now.project.files.uncommitted
        return self.module(commit, path) is self.now.project.module(path)

    def written_at(self, code: Code) -> str | None:
        """The commit since which a piece of a tool has read as it does; None if uncommitted."""
        if code not in self._written:
            found = None
            if self.head and self.reads_same(code, self.head):
                found, *older = self.versions(code.file) or [self.head]
                for commit in older:
                    if not self.reads_same(code, commit):
                        break
                    found = commit
            self._written[code] = found
        return self._written[code]

    def earlier(self, code: Code, is_proved: bool) -> Iterator[Snapshot]:
        """The states in which what `code` refers to may have been there, cheapest first.

        A name that leads nowhere is most often a library's or another server's. For such a mere
        suspicion, only a few states are ever opened, and all tools share them.
        """
        dirty = self.head if self.now.project.files.uncommitted else None
        newest = self.versions(code.file)[:2] if is_proved else []
        commits = [dirty, self.baseline, *newest, self.written_at(code)]
        if not is_proved and commits[-1] not in self._suspected:
            if len(self._suspected) < _MAX_SUSPECTED:
                self._suspected.append(commits[-1])
            else:
                commits[-1:] = self._suspected
        for commit in dict.fromkeys(filter(None, commits)):
            if (snapshot := self.snapshot(commit)).changed:
                yield snapshot

    def since_change_of(self, tool: Subject) -> Snapshot | None:
        """The baseline, or the later commit that last changed the tool."""
        if not self.baseline or not self.snapshot(self.baseline).changed:
            return None
        pieces = [
            p for p in tool.definition if p.file in self.snapshot(self.baseline).files.changed
        ]
        edited = [piece for piece in pieces if not self.reads_same(piece, self.baseline)]
        if not edited:
            return self.snapshot(self.baseline)
        commits = [self.written_at(piece) for piece in edited]
        order = self.versions(tool.file)
        newest = min(commits, key=lambda commit: order.index(commit) if commit in order else -1)
        return self.snapshot(newest) if newest else None

    def parent(self, commit: str) -> str | None:
        return self.repo.commit(f"{commit}^") if self.repo else None

    def removal(self, snapshot: Snapshot, path: str, text: str) -> str | None:
        """The commit that last took `text` out of `path`; None if that is not committed."""
        assert self.repo
        found = self.repo.run(
            "log", "-1", "--format=%H", "--no-textconv", "--no-renames", "--pickaxe-regex",
            f"-S(^|[^A-Za-z0-9_]){_literal_pattern(text)}([^A-Za-z0-9_]|$)",
            f"{snapshot.commit}..HEAD", "--", git.literal(path), env=git.OFFLINE, ok=(0, 128),
        )  # fmt: skip
        return found.decode().strip() or None


def _literal_pattern(text: str) -> str:
    return "".join(c if c.isalnum() or c in "_/-" else "." for c in text)
