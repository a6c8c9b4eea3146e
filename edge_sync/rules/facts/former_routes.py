"""Whether a tool's path used to lead somewhere other than it does today."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.routing.matching import FIXED
from edge_sync.routing.patterns import words
from edge_sync.routing.table import Match
from edge_sync.rules.facts import Facts
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import Message


def former_routes(
    tool: Tool, message: Message, facts: Facts
) -> tuple[Snapshot, list[Match]] | None:
    now = paths.served(facts.project, message)
    for snapshot in _snapshots(tool, message, now, facts):
        then = paths.served(snapshot.project, message)
        if then and (not now or _leads_elsewhere(then[0], now[0], message, snapshot)):
            return snapshot, then
    return None


def _snapshots(tool: Tool, message: Message, now: list[Match], facts: Facts) -> Iterator[Snapshot]:
    """An error is looked for beyond the baseline, and a review only since then."""
    if not now or _has_other_prefix(now[0]):
        snapshots = list(facts.history.earlier(message.code, False))
    else:
        snapshots = list(filter(None, [facts.compared_with(tool)]))
    return (snapshot for snapshot in snapshots if _may_differ(message, now, snapshot))


def _has_other_prefix(match: Match) -> bool:
    return match.is_guess and all(segment.is_fixed for segment in match.added)


def _may_differ(message: Message, now: list[Match], snapshot: Snapshot) -> bool:
    """Cheap signs, which spare reading a second table."""
    if now and (now[0].is_guess or now[0].lacks_base):
        return True
    if now and set(now[0].rank) <= {FIXED}:  # it can only have taken the path from another route
        return now[0].route.file in snapshot.files.changed
    if snapshot.has_path_with(".config."):
        return True
    spelled = words(message.text) or ["index", "page"]
    return any(snapshot.spelling(word) or snapshot.has_path_with(word) for word in spelled)


def _leads_elsewhere(then: Match, now: Match, message: Message, snapshot: Snapshot) -> bool:
    if then.is_guess:
        # One guess gives way to another that was there all along: the first has gone.
        before = paths.route_table(snapshot.project).in_file(now.route.file)
        is_old = any(route.path == now.route.path for route in before)
        return now.is_guess and is_old and _fit(now) > _fit(then)
    if now.is_guess:
        return True
    if now.lacks_base and not then.lacks_base:
        return _is_the_platforms(message)
    is_same_file = now.route.code is None and now.route.file == then.route.file
    return now.rank != then.rank and not is_same_file


def _fit(match: Match) -> tuple[object, ...]:
    return len(match.added) + match.removed, match.rank


def _is_the_platforms(message: Message) -> bool:
    """A framework's router and client add the base path; `fetch` and `location` do not."""
    last = message.calls[-1].text.removeprefix("window.") if message.calls else ""
    return last.startswith(("fetch(", "location.", "location "))
