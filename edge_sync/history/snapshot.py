"""The app as it was at one commit."""

from __future__ import annotations

from functools import cached_property

from edge_sync.history.old_files import OldFiles, Test
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import qualified
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.import_distance import Nearness
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import LARGEST_CONTENT, is_content
from edge_sync.workspace.files import Commit


class Snapshot:
    def __init__(self, now: ToolIndex, files: Commit, old_files: OldFiles) -> None:
        self.now, self.files, self.commit = now, files, files.commit
        self._old_files = old_files
        self._indexes: dict[frozenset[str], ToolIndex] = {}
        self._nearness = Nearness(now.project, self._is_changed)

    @cached_property
    def project(self) -> Project:
        return Project(self.files, self.now.project)

    @cached_property
    def changed(self) -> list[str]:
        """The app's source files that may differ from today's."""
        return sorted(filter(self._old_files.is_source, self.files.changed))

    @property
    def has_changes(self) -> bool:
        return any(map(self._old_files.is_source, self.files.changed)) or bool(self.lost_content)

    @cached_property
    def lost_content(self) -> dict[str, bytes]:
        """The lines that each file of translations or records has lost since."""
        found = {}
        for path in filter(self.now.project.covers, filter(is_content, self.files.changed)):
            old, new = self._old_files.pair(path, self.files)
            if len(old.data) <= LARGEST_CONTENT and (lines := old.lines_unlike(new)[0]):
                found[path] = lines
        return found

    def content_losing(self, text: str) -> list[str]:
        word = text.encode(errors="replace")
        return sorted(path for path, lines in self.lost_content.items() if word in lines)

    def _is_changed(self, path: str) -> bool:
        return path in self.files.changed and (self._old_files.is_source(path) or is_content(path))

    def may_differ(self, code: Code) -> bool:
        """By the bytes alone: whether a piece of today's code may have read differently."""
        if code.file not in self.files.changed:
            return False
        return code.surroundings not in (self.files.read(code.file) or b"")

    def spelling(self, text: str, test: Test | None = None) -> list[str]:
        """The app's files that held `text`, of those that have changed since and pass `test`."""
        return self._old_files.spelling(text, self.files, test)

    def spelling_less(self, text: str) -> list[str]:
        """Those of them that now spell it less often."""
        return self.spelling(text, _has_lost)

    def may_lie_behind(self, path: str, steps: int) -> bool:
        """Whether a file that has changed since is within `steps` imports of `path`."""
        return self._nearness.is_near(path, steps)

    def has_path_with(self, text: str) -> bool:
        """Whether a file that has changed since has `text` in its path."""
        return text in self._paths

    @cached_property
    def _paths(self) -> str:
        return "\n".join(self.changed)

    def differing_from(self, other: Snapshot) -> list[str]:
        return list(dict(self.files.versions.items() ^ other.files.versions.items()))

    def index(self, *paths: str) -> ToolIndex:
        """The tools that `paths` then held."""
        key = frozenset(paths)
        if key not in self._indexes:
            self._indexes[key] = ToolIndex(self.now.app, self.project, sorted(key), self.now)
        return self._indexes[key]

    def tool(self, tool: Tool) -> Tool | None:
        tools = self.index(tool.file, tool.code.file).tools
        named = [old for old in tools if old.name == tool.name]
        if tool.name is None:  # as when the constant that named it is gone
            named = [old for old in tools if old.site.raw == tool.site.raw] or named
        if len(named) > 1:  # each page or role may have its own
            named = [old for old in named if qualified(old.site) == qualified(tool.site)] or named
        return min(named, key=lambda old: abs(old.line - tool.line), default=None)


def _has_lost(text: str, old: Module, new: Module) -> bool:
    before, after = (old.data, new.data) if "\n" in text else old.lines_unlike(new)
    return len(list(whole_offsets(after, text))) < len(list(whole_offsets(before, text)))
