"""The app at earlier commits, and when each piece of a tool was written."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from edge_sync import git
from edge_sync.history.log import Entry, Log
from edge_sync.history.old_files import OldFiles
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.withheld import Withheld
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.files import Commit

if TYPE_CHECKING:
    from edge_sync.history.diff import AppDiff

_MAX_VERSIONS = 40  # of one tool file
_MAX_SUSPECTED = 3
_MAX_TOUCHING = 5
_MAX_ARGUMENTS = 400  # that fit on a command line everywhere
_MAX_SINGLE_LOGS = 16  # after which one log of the whole app is faster than one for each file


class History:
    """With no repository or no commit, it has no past to offer."""

    def __init__(self, now: ToolIndex, baseline: str | None, like: History | None = None) -> None:
        """`like` is the history of other files of the same app, whose log serves again."""
        self.now, self.baseline = now, baseline
        self.repo = now.app.repo if now.app.repo and now.app.repo.head else None
        self.head = self.repo.head if self.repo else None
        self._snapshots: dict[str, Snapshot] = {}
        self.old_files = OldFiles(now)
        self._modules: dict[tuple[str, str], Module | None] = {}
        # Git walks the history while we read the tools.
        self._like = like
        self.log: Log | None = like.log if like else self._start_log()
        self._suspected: list[str | None] = []
        self._logs: dict[tuple[str, str], Log] = {}
        self._written: dict[Code, str | None] = {}
        self._diffs: dict[tuple[Snapshot, Snapshot | None], AppDiff] = {}
        self._changed: dict[tuple[Code, Snapshot], bool] = {}

    @cached_property
    def withheld(self) -> Withheld:
        """No proposed edit can change it."""
        return self._like.withheld if self._like else Withheld(self)

    def snapshot(self, commit: str) -> Snapshot:
        assert self.repo
        if commit not in self._snapshots:
            files = Commit(self.repo, commit, self.now.project.files, self._nearest(commit))
            self._snapshots[commit] = Snapshot(self.now, files, self.old_files)
        return self._snapshots[commit]

    def _nearest(self, commit: str) -> Commit | None:
        """Of the snapshots so far, by the tools' log."""
        positions = self.log.positions if self.log else {}
        if commit not in positions:
            return None
        others = positions.keys() & self._snapshots.keys()
        near = min(others, key=lambda one: abs(positions[one] - positions[commit]), default=None)
        return self._snapshots[near].files if near else None

    @property
    def at_baseline(self) -> Snapshot | None:
        return self.snapshot(self.baseline) if self.baseline else None

    def diff(self, before: Snapshot, after: Snapshot | None = None) -> AppDiff:
        """From `before` to `after`, or to today."""
        from edge_sync.history.diff import AppDiff  # only drift needs it

        if (before, after) not in self._diffs:
            then, now = before.project, (after or self.now).project
            self._diffs[before, after] = AppDiff(then, now, partial(self._differing, before, after))
        return self._diffs[before, after]

    def _differing(self, before: Snapshot, after: Snapshot | None) -> list[str]:
        """A helper may move within the tools folder, so files that came or went there count."""
        paths = before.differing_from(after) if after else before.files.changed
        then, now = before.files.paths, (after or self.now).project.files.paths
        return sorted(p for p in paths if not self.now.is_all_tools(p) or (p in then) != (p in now))

    def diff_of(self, commit: str) -> AppDiff:
        return self.diff(self.snapshot(f"{commit}^"), self.snapshot(commit))

    def is_known(self, code: Code, snapshot: Snapshot) -> bool:
        """Whether a definition that `snapshot` lacks is an old one, renamed or moved."""
        from edge_sync.history.successors.renamed_symbols import is_known  # only drift needs it

        return is_known(code, self.diff(snapshot))

    def has_changed(self, code: Code, snapshot: Snapshot) -> bool:
        """Whether app code reads differently than in `snapshot`, other than by having moved."""
        if not snapshot.may_differ(code):
            return False
        if (code, snapshot) not in self._changed:
            self._changed[code, snapshot] = not self._stood_in(code, snapshot)
        return self._changed[code, snapshot]

    def _stood_in(self, code: Code, snapshot: Snapshot) -> bool:
        old = snapshot.project.module(code.file) or self.diff(snapshot).origin(code.file)
        if old and compare.counterparts(code, old):
            return compare.is_unchanged(code, old)
        others = list(map(snapshot.project.module, snapshot.spelling(definitions.symbol(code))))
        if any(compare.is_unchanged(code, module) for module in others):
            return True
        if any(self._has_given_up(code, module) for module in others):
            return False
        return any(self.is_known(one, snapshot) for one in compare.definitions_around(code))

    def _has_given_up(self, code: Code, then: Module | None) -> bool:
        """Whether the name that `code` has now was that of another function, as after a swap."""
        old = compare.counterpart(code, then) if definitions.is_exported(code) else None
        kept = compare.counterpart(old, self.now.project.module(old.file)) if old else None
        return old is not None and kept in (None, code)

    def former_file(self, source: Code) -> tuple[Snapshot, str] | None:
        """The last state in which an import led to a file, and that file."""
        for snapshot in self.earlier(source, True):
            target = snapshot.project.resolve(source.file, source.key)
            if target.kind == "file":
                return snapshot, target.path
        return None

    def _start_log(self) -> Log | None:
        layout = self.now.layout
        paths = {*layout.paths, *(path for path in self.now.tools_in if not layout.folder_of(path))}
        paths.update(form.file for form in self.now.forms)
        return Log(self.repo, self.now.project.files, paths) if self.repo and paths else None

    def versions(self, path: str) -> list[str]:
        """The commits that changed a tool file, newest first."""
        return [entry.commit for entry in self.log.of(path)[:_MAX_VERSIONS]] if self.log else []

    def module(self, commit: str, path: str) -> Module | None:
        """One file as it was, without the cost of a whole Snapshot."""
        assert self.repo
        if (commit, path) not in self._modules:
            data = self.repo.blob(f"{commit}:{self.now.project.files.to_top(path)}")
            module = None if data is None else self.now.project.versions.of(path, data)
            self._modules[commit, path] = module if module and not module.reason_to_skip else None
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
            if (snapshot := self.snapshot(commit)).has_changes:
                yield snapshot

    def parent(self, commit: str) -> str | None:
        return self.repo.commit(f"{commit}^") if self.repo else None

    def commits_since(self, commit: str, path: str) -> list[str]:
        """The later commits that changed one of the app's files, newest first."""
        entries = self._log(path, f"{commit}..HEAD").of(path)
        return [entry.commit for entry in entries[:_MAX_VERSIONS]]

    def changes_to(self, path: str, commit: str) -> list[Entry]:
        """The same, but it may go on with earlier ones."""
        if len(self._logs) >= _MAX_SINGLE_LOGS and not path.startswith("../"):
            commits, base = self._shared_base
            if base and commit in commits:
                return self._log(".", f"{base}..HEAD").of(path)
        return self._log(path, f"{commit}..HEAD").of(path)

    @cached_property
    def _shared_base(self) -> tuple[set[str], str]:
        """The snapshots so far, and the last commit that all of them have, if there is one."""
        assert self.repo
        commits, base = list(self._snapshots), "HEAD"
        for start in range(0, len(commits), _MAX_ARGUMENTS):
            some = commits[start : start + _MAX_ARGUMENTS]
            base = base and self.repo.text("merge-base", "--octopus", base, *some, ok=(0, 1, 128))
        return set(commits), base

    def _log(self, path: str, commits: str) -> Log:
        assert self.repo
        if (path, commits) not in self._logs:
            self._logs[path, commits] = Log(self.repo, self.now.project.files, [path], commits)
        return self._logs[path, commits]

    def commits_touching(self, text: str, paths: list[str]) -> list[str]:
        """The last few commits that added or removed `text` in some of the app's files."""
        assert self.repo
        found = self.repo.run(
            "log", f"-{_MAX_TOUCHING}", *_pickaxe(text), "HEAD", "--", *map(git.literal, paths),
            env=git.OFFLINE, ok=(0, 128),
        )  # fmt: skip
        return found.decode().split()

    def removal(self, snapshot: Snapshot, path: str, text: str) -> str | None:
        """The commit that last took `text` out of `path`; None if that is not committed."""
        assert self.repo
        found = self.repo.run(
            "log", "-1", *_pickaxe(text), f"{snapshot.commit}..HEAD", "--", git.literal(path),
            env=git.OFFLINE, ok=(0, 128),
        )  # fmt: skip
        return found.decode().strip() or None


def _pickaxe(text: str) -> tuple[str, ...]:
    """The options of `git log` that list the commits which changed how often a word stands."""
    word = "".join(c if c.isalnum() or c in "_/-" else "." for c in text)
    pattern = f"-S(^|[^A-Za-z0-9_]){word}([^A-Za-z0-9_]|$)"
    return "--format=%H", "--no-textconv", "--no-renames", "--pickaxe-regex", pattern
