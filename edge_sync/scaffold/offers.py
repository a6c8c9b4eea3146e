"""`suggest`: the ranked operations, each with whether `add` can write its tool."""

from __future__ import annotations

from dataclasses import replace

from edge_sync.report.operations import SuggestResult
from edge_sync.rules.operations.suggest import suggest_for
from edge_sync.scaffold.adding.draft import why_not
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import App


def suggest(app: App, everything: bool = False) -> SuggestResult:
    """Those that `add` takes come first."""
    index = index_tools(app, app.tree)
    result = suggest_for(index, everything)
    tried = []
    for one in result.operations:
        tried.append(replace(one, by_hand=one.by_hand or why_not(index, one.file, one.symbol)))
    tried.sort(key=lambda one: one.by_hand is not None)
    return replace(result, operations=tuple(tried))
