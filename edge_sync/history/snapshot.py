"""The app as it was at one commit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from edge_sync.git import Repo
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.import_distance import Nearness
from edge_sync.syntax.search import Search
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import SOURCES, TEMPLATES
from edge_sync.workspace.files import Commit


class Snapshot:
    def __init__(self, now: ToolIndex, repo: Repo, commit: str) -> None:
        self.now, self.commit = now, commit
        self.files = Commit(repo, commit, now.project.files)
        self._indexes: dict[frozenset[str], ToolIndex] = {}
        self._fewer: dict[str, list[str]] = {}

    @cached_property
    def project(self) -> Project:
        return Project(self.files, self.now.project)

    @cached_property
    def changed(self) -> list[str]:
        """The app's source files that may differ from today's."""
        sources = (path for path in self.files.changed if _is_source(path))
        return sorted(filter(self.now.project.covers, sources))

    def may_differ(self, code: Code) -> bool:
        """By the bytes alone: whether a piece of today's code may have read differently."""
        if code.file not in self.files.changed:
            return False
        return code.surroundings not in (self.files.read(code.file) or b"")

    def spelling(self, text: str) -> list[str]:
        """The app's files that held `text`, of those that have changed since."""
        return self._search.files(text)

    def spelling_less(self, text: str) -> list[str]:
        """Those of them that now spell it less often."""
        if text not in self._fewer:
            self._fewer[text] = [path for path in self.spelling(text) if self._has_lost(path, text)]
        return self._fewer[text]

    def _has_lost(self, path: str, text: str) -> bool:
        versions = self.versions(path)
        if "\n" in text:
            old, new = (module.data for module in versions)
        else:
            old, new = self.now.project.once(_differing_lines)(*versions)
        return len(list(whole_offsets(new, text))) < len(list(whole_offsets(old, text)))

    def versions(self, path: str) -> tuple[Module, Module]:
        """A file then and now, not yet parsed. Where there is none, it is empty."""
        now = self.now.project
        old, new = self.files.read(path) or b"", now.files.read(path) or b""
        return now.versions.of(path, old), now.versions.of(path, new)

    def expect(self, texts: Iterable[str]) -> None:
        """Look in one pass for many texts that `spelling` will be asked about."""
        self._search.prepare(texts)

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


def _differing_lines(project: Project) -> Callable[[Module, Module], tuple[bytes, bytes]]:
    """Many snapshots share a version of a file."""
    return cache(_find_differing_lines)


def _find_differing_lines(then: Module, now: Module) -> tuple[bytes, bytes]:
    old, new = (Counter(module.data.split(b"\n")).items() for module in (then, now))
    return _joined(old - new), _joined(new - old)


def _joined(counted: set[tuple[bytes, int]]) -> bytes:
    return b"".join((line + b"\n") * count for line, count in counted)


def _is_source(path: str) -> bool:
    """Markdown counts where a router may serve it as a page."""
    if path.endswith((".md", ".mdx")):
        return not {"app", "pages", "routes"}.isdisjoint(path.split("/"))
    return path.endswith(SOURCES + TEMPLATES)
