"""The earlier versions of an exchange, each beside a later one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.history.diff import AppDiff
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.readers import exchanges_like
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.messages import Message


class Step(NamedTuple):
    before: Exchange
    after: Exchange
    diff: AppDiff


def app_files(exchange: Exchange) -> set[str]:
    """Those that state some of the app's side."""
    app = exchange.app
    fields = (*app.inputs.known.values(), *app.result.known.values())
    places = [app.address.place, *(field.place for field in fields)]
    places += [place for field in fields for place in field.places.values()]
    return {one.file for one in (*places, exchange.code) if one}


def request_of(tool: Tool, exchange: Exchange) -> Message | None:
    sent = (*tool.trace.messages, *tool.trace.requests_behind)
    method = exchange.tool.address.method.lower()
    return next((m for m in sent if m.calls[:1] == (exchange.site,) and m.method == method), None)


def steps(tool: Tool, exchange: Exchange, word: str, history: History) -> Iterator[Step]:
    """From earlier states to today, then across each single commit that touched `word`.

    Edits to the code in other commits than the one that made a change do not count against it.
    """
    if not history.head or not app_files(exchange):
        return
    for snapshot in history.earlier(exchange.site, True):
        for before in _in(snapshot, tool, exchange):
            yield Step(before, exchange, history.diff(snapshot))
    for commit in history.commits_touching(word, sorted(app_files(exchange))):
        parent = history.parent(commit)
        for before in _in(history.snapshot(parent), tool, exchange) if parent else ():
            for after in _in(history.snapshot(commit), tool, exchange):
                yield Step(before, after, history.diff_of(commit))


def _in(snapshot: Snapshot, tool: Tool, exchange: Exchange) -> list[Exchange]:
    old = snapshot.tool(tool)
    return exchanges_like(exchange, old)[:1] if old else []
