"""How the app's contracts differ from those that a tool last saw, where nothing breaks."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changes.bounds import bound_changes
from edge_sync.rules.facts.changes.change import Change
from edge_sync.rules.facts.changes.effects import effect_changes
from edge_sync.rules.facts.changes.exchanges import exchange_changes, reply_changes
from edge_sync.rules.facts.changes.members import member_changes
from edge_sync.rules.facts.changes.middleware import middleware_changes
from edge_sync.tools.descriptor import Tool

_FINDERS = (
    exchange_changes,
    reply_changes,
    member_changes,
    bound_changes,
    effect_changes,
    middleware_changes,
)


def contract_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    """A field that shows in several ways, as in a function and the endpoint behind it, is one."""
    seen: set[object] = set()
    for find in _FINDERS:
        for change in find(tool, snapshot, facts):
            news = {(one.path[-1:], one.keyword): one for one in change.differences}
            if differences := [one for key, one in news.items() if key not in seen]:
                yield change._replace(differences=differences)
            seen.update(news)
