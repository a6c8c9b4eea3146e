"""What the rules are given."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from edge_sync.drift.history import History, Past
from edge_sync.source import comparing, symbols
from edge_sync.source.code import Code
from edge_sync.source.kinds import ASSETS
from edge_sync.source.module import Module
from edge_sync.source.resolve import spellings
from edge_sync.source.signals import Signal
from edge_sync.source.trace import Use
from edge_sync.source.values import Missing
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.surface import Surface, unparsed

if TYPE_CHECKING:
    from edge_sync.drift.fate import Fate
    from edge_sync.drift.step import Step


class Context:
    def __init__(self, surface: Surface, history: History) -> None:
        self.surface, self.project, self.settings = surface, surface.project, surface.app.settings
        self.history = history
        self.notices: dict[str, None] = {}
        # For each tool, what it uses that is gone with nothing in its place.
        self.removed: dict[Tool, list[tuple[str, Use | Signal]]] = {}
        self.lost: set[Code] = set()  # strings that have lost their other end
        self.misfits: set[Code] = set()  # calls that do not fit
        self.typed_enums: set[Code] = set()  # enums that were compared with the app's own list
        self.reviewed: set[Tool] = set()  # those whose reviews an earlier analysis supplies
        self._changed: dict[tuple[Code, Past], bool] = {}
        self._fates: dict[tuple[Code, Past, Past | None], Fate] = {}
        self._steps: dict[tuple[Past, Past | None], Step] = {}

    def step(self, before: Past, after: Past | None = None) -> Step:
        """From `before` to `after`, or to today."""
        from edge_sync.drift.step import Step  # only a run that has found drift needs it

        if (before, after) not in self._steps:
            paths = before.differing_from(after) if after else before.files.changed
            app = sorted(path for path in paths if not self.surface.is_all_tools(path))
            project = after.project if after else self.project
            self._steps[before, after] = Step(before.project, project, app)
        return self._steps[before, after]

    def fate(self, old: Code, before: Past, after: Past | None = None) -> Fate:
        from edge_sync.drift.fate import fate_of

        if (old, before, after) not in self._fates:
            self._fates[old, before, after] = fate_of(old, self.step(before, after))
        return self._fates[old, before, after]

    def is_known(self, code: Code, past: Past) -> bool:
        """Whether a definition that `past` lacks is an old one, renamed or moved."""
        from edge_sync.drift.fate import is_known

        return is_known(code, self.step(past))

    def has_changed(self, code: Code, past: Past) -> bool:
        """Whether app code reads differently than in `past`, other than by having moved."""
        if code.surroundings in (past.files.read(code.file) or b""):
            return False
        if (code, past) not in self._changed:
            old = past.project.module(code.file) or self.step(past).origin(code.file)
            if old and comparing.counterparts(code, old):
                same = comparing.is_unchanged(code, old)
            else:
                copied = (past.project.module(path) for path in past.spelling(symbols.symbol(code)))
                same = any(comparing.is_unchanged(code, module) for module in copied) or any(
                    self.is_known(one, past) for one in comparing.definitions_around(code)
                )
            self._changed[code, past] = not same
        return self._changed[code, past]

    @cached_property
    def former_names(self) -> set[str]:
        """The tools that the baseline had."""
        past = self.history.at_baseline
        if past is None:
            return set()
        edited = (
            p
            for p in past.changed
            if p in self.surface.tools_in or self.surface.layout.folder_of(p)
        )
        return {tool.name for path in edited for tool in past.surface(path).tools if tool.name}

    @cached_property
    def tools_with_news(self) -> list[tuple[Tool, Past]]:
        """The tools since whose last change, and the baseline, some of the app has changed."""
        pasts = ((tool, self.history.since_change_of(tool)) for tool in self.surface.tools)
        return [(tool, past) for tool, past in pasts if past and past.changed]

    def untyped_enums(self, tool: Tool) -> list[Code]:
        """The tool's own enums that no rule has yet compared with a list of the app's."""
        enums = filter(None, (field.enum for field in tool.schema.fields.values()))
        return [one for one in enums if one not in self.typed_enums and self.surface.is_own(one)]

    def own_modules(self) -> Iterator[tuple[str, Module]]:
        """The files that hold or register tools, or may be edited for their sake."""
        for path in sorted({*self.surface.tools_in, *self.surface.layout.files}):
            if module := self.project.module(path):
                yield path, module

    def cannot_read(self, path: str) -> None:
        module = self.project.module(path)
        if module and module.syntax_errors:
            self.notices[unparsed(module)] = None

    def is_absent(self, module: Missing, existed: bool) -> bool:
        """Whether an import certainly leads nowhere. If it only may, that becomes a notice."""
        repo, root = self.surface.app.repo, self.surface.app.root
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
        folders = (r.folder for r in self.surface.registrars if r.path == source.file)
        return any(folder and folder == self.surface.layout.folder_of(target) for folder in folders)
