"""Follow an entry of `withhold` through the commits since it was written, up to today."""

from __future__ import annotations

import os
import posixpath
import tomllib
from collections.abc import Iterable, Iterator
from functools import cached_property

from edge_sync import git
from edge_sync.config import CONFIG_FILE
from edge_sync.history.diff import AppDiff
from edge_sync.history.timeline import History
from edge_sync.history.withheld.entry import Entry
from edge_sync.history.withheld.step import may_have_moved, successors
from edge_sync.workspace.file_kinds import SOURCES, is_app_file

_MOST_PATHSPECS = 16


class Trail:
    def __init__(self, history: History) -> None:
        assert history.repo and history.head
        self._history, self._repo, self._head = history, history.repo, history.head
        self._files = history.now.project.files

    def _written_at(self, entry: Entry) -> str:
        """The commit since which the settings have had it; HEAD if it is not committed."""
        found = self._head
        for commit, entries in self._settings:
            if entry.text not in entries:
                break
            found = commit
        return found

    def follow(self, entry: Entry, matches: bool) -> list[Entry]:
        """Every name that its code has had since it was written.

        One that `matches` nothing today may have been out of date from the start.
        """
        since = self._written_at(entry) if matches else None
        found: dict[Entry, None] = {}
        pending = [([entry], since)]
        while pending:
            entries, start = pending.pop()
            for commit, paths in self._steps(entries, start):
                new = [one for one in self._after(entries, commit, paths) if one not in found]
                found |= dict.fromkeys(new)
                if new and commit:
                    pending.append((new, commit))
        return list(found)

    def _steps(
        self, entries: list[Entry], since: str | None
    ) -> Iterator[tuple[str | None, Iterable[str]]]:
        """Each commit that changed or deleted files near them, and last None for today's edits."""
        folders = {self._files.to_top(entry.folder) for entry in entries}
        if len(folders) > _MOST_PATHSPECS:
            folders = {posixpath.commonpath(list(folders)) or "."}
        inside = [git.literal(folder) for folder in folders if not folder.startswith("..")]
        options = ("--format=%x01%H", "--name-only", "--no-renames", "--diff-filter=DM", "-z")
        span = f"{since}..HEAD" if since else "HEAD"
        asked = ("log", *options, "--full-history", "--reverse", span, "--", *inside)
        log = git.run(self._repo.top, *asked, env=git.OFFLINE, ok=(0, 128)) if inside else b""
        for record in os.fsdecode(log).split("\x01")[1:]:
            commit, *names = record.replace("\0\n", "\0", 1).split("\0")
            yield commit, map(self._files.from_top, filter(None, names))
        yield None, sorted(self._files.uncommitted)

    def _after(self, entries: list[Entry], commit: str | None, paths: Iterable[str]) -> list[Entry]:
        found: list[Entry] = []
        diff = None
        for path in paths:
            for entry in self._touched(entries, commit, path):
                diff = diff or self._diff(commit)
                found += successors(entry, path, diff)
        return list(dict.fromkeys(found))

    def _touched(self, entries: list[Entry], commit: str | None, path: str) -> list[Entry]:
        is_source = path.endswith(SOURCES) and is_app_file(path)
        named = [entry for entry in entries if is_source and entry.matches_file(path)]
        old, new = self._versions(commit, path) if named else (None, None)
        return [entry for entry in named if old and may_have_moved(entry, old, new)]

    def _versions(self, commit: str | None, path: str) -> tuple[bytes | None, bytes | None]:
        top = self._files.to_top(path)
        if commit is None:
            return self._repo.blob(f"HEAD:{top}"), self._files.read(path)
        return self._repo.blob(f"{commit}^:{top}"), self._repo.blob(f"{commit}:{top}")

    def _diff(self, commit: str | None) -> AppDiff:
        history = self._history
        return history.diff_of(commit) if commit else history.diff(history.snapshot(self._head))

    @cached_property
    def _settings(self) -> list[tuple[str, list[object]]]:
        """The `withhold` list at each commit that changed the settings, newest first."""
        found = []
        for commit in self._repo.text("log", "--format=%H", "HEAD", "--", CONFIG_FILE).split():
            content = self._repo.blob(f"{commit}:{self._files.to_top(CONFIG_FILE)}") or b""
            try:
                listed = tomllib.loads(content.decode("utf-8-sig", "replace")).get("withhold", [])
            except (tomllib.TOMLDecodeError, RecursionError):
                continue
            found.append((commit, listed if isinstance(listed, list) else [listed]))
        return found
