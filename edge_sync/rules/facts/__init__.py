"""What the rules read. The modules here work out what more than one rule needs to know."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast

from msgspec import field

from edge_sync.config import Settings
from edge_sync.frozen import Frozen
from edge_sync.history.causes import Causes
from edge_sync.history.reviews.answers import Answers
from edge_sync.history.reviews.looks import Looks
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Subject, Tool
from edge_sync.tools.index import ToolIndex

if TYPE_CHECKING:
    from edge_sync.history.behaviour.changes import Changes

_T = TypeVar("_T")
_P = ParamSpec("_P")


class Facts(Frozen, dict=True):
    index: ToolIndex
    history: History
    answers: Answers
    _known: dict[object, Any] = field(default_factory=dict)

    @property
    def project(self) -> Project:
        return self.index.project

    @property
    def settings(self) -> Settings:
        return self.index.app.settings

    @cached_property
    def looks(self) -> Looks:
        return Looks(self.history, self.answers)

    @cached_property
    def causes(self) -> Causes:
        return Causes(self.history)

    def changes_since(self, snapshot: Snapshot) -> Changes:
        from edge_sync.history.behaviour.changes import Changes  # only drift needs it

        changes: Changes = self._known.get(snapshot) or Changes(self.history, snapshot)
        self._known[snapshot] = changes
        return changes

    def compared_with(self, tool: Subject) -> Snapshot | None:
        """The app as it was when someone last looked at the tool.

        A form runs what a person's click runs, so it has no code that could fall behind.
        """
        return None if tool.is_form else self.looks.snapshot(tool)

    @cached_property
    def tools_with_news(self) -> list[tuple[Tool, Snapshot]]:
        """The tools since whose last look some of the app has changed."""
        found = []
        for tool in self.index.tools:
            snapshot = self.compared_with(tool)
            if snapshot and snapshot.has_changes:
                found.append((tool, snapshot))
        self.history.old_files.add(snapshot.files for _, snapshot in found)
        return found

    def own_modules(self) -> Iterator[Module]:
        """The files that hold or register tools, or may be edited for their sake."""
        for path in sorted({*self.index.tools_in, *self.index.layout.files}):
            if module := self.project.module(path):
                yield module


def fact(find: Callable[_P, Iterator[_T]]) -> Callable[_P, tuple[_T, ...]]:
    """Run `find` once for the same arguments, however many rules ask. The last one is `Facts`."""

    @wraps(find)
    def once(*arguments: _P.args, **named: _P.kwargs) -> tuple[_T, ...]:
        known, key = cast(Facts, arguments[-1])._known, (find, *arguments[:-1])
        if key not in known:
            known[key] = tuple(find(*arguments, **named))
        found: tuple[_T, ...] = known[key]
        return found

    return once
