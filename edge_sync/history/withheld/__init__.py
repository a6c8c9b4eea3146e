"""What the `withhold` setting keeps from in-page agents, under today's names."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code

if TYPE_CHECKING:
    from edge_sync.history.timeline import History
    from edge_sync.history.withheld.entry import Entry
    from edge_sync.history.withheld.stale import Stale


class Withheld:
    """With no entries it imports and reads nothing."""

    def __init__(self, history: History) -> None:
        self._history, self._texts = history, history.now.app.settings.withhold

    def holds(self, file: str, symbol: str = "*") -> bool:
        """Without a symbol: whether the whole file is withheld."""
        return any(entry.matches(file, symbol) for entry in self.entries)

    def holds_code(self, code: Code) -> bool:
        names = definitions.symbol(code), definitions.qualified(code)
        return any(self.holds(code.file, name) for name in names)

    @cached_property
    def entries(self) -> list[Entry]:
        """Those that are written, and those that stand for what was renamed or moved."""
        return [*self._written, *(new for one in self.stale for new in one.moved + one.guessed)]

    @cached_property
    def stale(self) -> list[Stale]:
        if not self._texts:
            return []
        from edge_sync.history.withheld.stale import stale_entries

        return list(stale_entries(self._written, self._history))

    @cached_property
    def _written(self) -> list[Entry]:
        if not self._texts:
            return []
        from edge_sync.history.withheld.entry import Entry

        return [Entry(text) for text in dict.fromkeys(self._texts)]
