"""The earlier versions of the app's files. Snapshots share most, and each is searched once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from edge_sync.syntax.module import Module
from edge_sync.syntax.search import Search
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import SOURCES, TEMPLATES
from edge_sync.workspace.files import Commit

Version = tuple[str, str | None]  # a path and its blob
Test = Callable[[str, Module, Module], bool]  # of a text, and a file then and now


class OldFiles:
    def __init__(self, now: ToolIndex) -> None:
        self._now = now
        self.is_source = cache(self._is_source)
        self._known: set[Version] = set()
        self._searches: list[Search[Version]] = []
        # How many of the searches it takes to cover a commit.
        self._needed: dict[Commit, int] = {}
        self._found: dict[tuple[str, int], set[Version]] = {}
        self._tested: dict[tuple[str, Test, int], tuple[set[Version], set[Version]]] = {}

    def add(self, commits: Iterable[Commit]) -> None:
        """Those that are added together are searched in one pass."""
        new = dict.fromkeys(files for files in commits if files not in self._needed)
        content: dict[Version, bytes | None] = {}
        for files in new:
            is_near_known = files.near in self._needed or files.near in new
            paths = files.unlike_near if is_near_known else files.changed
            versions = {(path, files.versions[path]) for path in paths if path in files.changed}
            unread = [one for one in versions - self._known if self._is_searched(one[0])]
            self._known |= versions
            files.prepare(path for path, _ in unread)
            content |= {(path, blob): files.read(path) for path, blob in unread}
        if content:
            self._searches.append(Search(content, expected=lambda: self._now.linker.vocabulary))
        self._needed |= dict.fromkeys(new, len(self._searches))

    def expect(self, texts: set[str]) -> None:
        """Look in one pass for many texts that will be asked about."""
        for search in self._searches:
            search.prepare(texts)

    def spelling(self, text: str, files: Commit, test: Test | None = None) -> list[str]:
        """The app's files that held `text` at a commit and have changed since, and pass `test`."""
        self.add([files])
        key = text, self._needed[files]
        if key not in self._found:
            searches = self._searches[: self._needed[files]]
            self._found[key] = {one for search in searches for one in search.files(text)}
        found = self._found[key]
        if test:
            found = self._passing(text, test, files)
        return sorted(path for path, _ in files.versions.items() & found)

    def _passing(self, text: str, test: Test, files: Commit) -> set[Version]:
        """Of all commits so far. Each version is tested once, when a commit that has it asks."""
        key = text, test, self._needed[files]
        if key not in self._tested:
            self._tested[key] = set(self._found[text, self._needed[files]]), set()
        untested, passed = self._tested[key]
        due = files.versions.items() & untested
        untested -= due
        passed.update(one for one in due if test(text, *self.pair(one[0], files)))
        return passed

    def pair(self, path: str, files: Commit) -> tuple[Module, Module]:
        """Not yet parsed. Where there is no file, it is empty."""
        now = self._now.project
        old, new = files.read(path) or b"", now.files.read(path) or b""
        return now.versions.of(path, old), now.versions.of(path, new)

    def _is_searched(self, path: str) -> bool:
        return self.is_source(path) and not self._now.is_all_tools(path)

    def _is_source(self, path: str) -> bool:
        """Markdown counts where a router may serve it as a page."""
        if path.endswith((".md", ".mdx")):
            is_code = not {"app", "pages", "routes"}.isdisjoint(path.split("/"))
        else:
            is_code = path.endswith(SOURCES + TEMPLATES)
        return is_code and self._now.project.covers(path)
