"""What the rules are given."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from edge_sync.history.snapshots import History, Snapshot
from edge_sync.infer.values import Missing
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.resolution.resolver import spellings
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex, unparsed
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import ASSETS

if TYPE_CHECKING:
    from edge_sync.history.diff import AppDiff
    from edge_sync.history.renamed_symbols import Successor


class Facts:
    def __init__(self, index: ToolIndex, history: History) -> None:
        self.index, self.project, self.settings = index, index.project, index.app.settings
        self.history = history
        self.notices: dict[str, None] = {}
        # For each tool, what it uses that is gone with nothing in its place.
        self.removed: dict[Tool, list[tuple[str, Use | Message]]] = {}
        self.lost: set[Code] = set()  # strings that have lost their other end
        self.misfits: set[Code] = set()  # calls that do not fit
        self.typed_enums: set[Code] = set()  # enums that were compared with the app's own list
        self.reviewed: set[Tool] = set()  # those whose reviews an earlier analysis supplies
        self._changed: dict[tuple[Code, Snapshot], bool] = {}
        self._fates: dict[tuple[Code, Snapshot, Snapshot | None], Successor] = {}
        self._diffs: dict[tuple[Snapshot, Snapshot | None], AppDiff] = {}

    def diff(self, before: Snapshot, after: Snapshot | None = None) -> AppDiff:
        """From `before` to `after`, or to today."""
        from edge_sync.history.diff import AppDiff  # only a run that has found drift needs it

        if (before, after) not in self._diffs:
            paths = before.differing_from(after) if after else before.files.changed
            app = sorted(path for path in paths if not self.index.is_all_tools(path))
            project = after.project if after else self.project
            self._diffs[before, after] = AppDiff(before.project, project, app)
        return self._diffs[before, after]

    def fate(self, old: Code, before: Snapshot, after: Snapshot | None = None) -> Successor:
        from edge_sync.history.renamed_symbols import fate_of

        if (old, before, after) not in self._fates:
            self._fates[old, before, after] = fate_of(old, self.diff(before, after))
        return self._fates[old, before, after]

    def is_known(self, code: Code, snapshot: Snapshot) -> bool:
        """Whether a definition that `past` lacks is an old one, renamed or moved."""
        from edge_sync.history.renamed_symbols import is_known

        return is_known(code, self.diff(snapshot))

    def has_changed(self, code: Code, snapshot: Snapshot) -> bool:
        """Whether app code reads differently than in `past`, other than by having moved."""
        if code.surroundings in (snapshot.files.read(code.file) or b""):
            return False
        if (code, snapshot) not in self._changed:
            old = snapshot.project.module(code.file) or self.diff(snapshot).origin(code.file)
            if old and compare.counterparts(code, old):
                same = compare.is_unchanged(code, old)
            else:
                copied = (
                    snapshot.project.module(path)
                    for path in snapshot.spelling(definitions.symbol(code))
                )
                same = any(compare.is_unchanged(code, module) for module in copied) or any(
                    self.is_known(one, snapshot) for one in compare.definitions_around(code)
                )
            self._changed[code, snapshot] = not same
        return self._changed[code, snapshot]

    @cached_property
    def former_names(self) -> set[str]:
        """The tools that the baseline had."""
        snapshot = self.history.at_baseline
        if snapshot is None:
            return set()
        edited = (
            p
            for p in snapshot.changed
            if p in self.index.tools_in or self.index.layout.folder_of(p)
        )
        return {tool.name for path in edited for tool in snapshot.index(path).tools if tool.name}

    @cached_property
    def tools_with_news(self) -> list[tuple[Tool, Snapshot]]:
        """The tools since whose last change, and the baseline, some of the app has changed."""
        snapshots = ((tool, self.history.since_change_of(tool)) for tool in self.index.tools)
        return [(tool, snapshot) for tool, snapshot in snapshots if snapshot and snapshot.changed]

    def untyped_enums(self, tool: Tool) -> list[Code]:
        """The tool's own enums that no rule has yet compared with a list of the app's."""
        enums = filter(None, (field.enum for field in tool.schema.fields.values()))
        return [one for one in enums if one not in self.typed_enums and self.index.is_own(one)]

    def own_modules(self) -> Iterator[tuple[str, Module]]:
        """The files that hold or register tools, or may be edited for their sake."""
        for path in sorted({*self.index.tools_in, *self.index.layout.files}):
            if module := self.project.module(path):
                yield path, module

    def cannot_read(self, path: str) -> None:
        module = self.project.module(path)
        if module and module.syntax_errors:
            self.notices[unparsed(module)] = None

    def is_absent(self, module: Missing, existed: bool) -> bool:
        """Whether an import certainly leads nowhere. If it only may, that becomes a notice."""
        repo, root = self.index.app.repo, self.index.app.root
        paths = spellings(module.home) if module.home else []
        generated = any(
            (root / path).is_file() for path in paths if path not in self.project.files.uncommitted
        )
        generated = generated or bool(repo and paths and repo.ignored(paths))
        if (module.certain or existed) and not generated:
            return True
        if not module.site.key.partition("?")[0].endswith(ASSETS):
            place = f"{module.site.file}:{module.site.line}"
            self.notices[
                f"{place} imports {module.site.key}, which is generated or kept elsewhere,"
                " so it was not checked"
            ] = None
        return False

    def is_registrar_entry(self, source: Code) -> bool:
        """Whether an import is a folder's registrar naming a file beside it."""
        target = self.project.resolve(source.file, source.key).path
        folders = (r.folder for r in self.index.registrars if r.path == source.file)
        return any(folder and folder == self.index.layout.folder_of(target) for folder in folders)
