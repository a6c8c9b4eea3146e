"""What the code behind a tool has begun to do, or has stopped doing."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.diff import diff
from edge_sync.contract.model import Contract
from edge_sync.history.snapshot import Snapshot
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import ChangeBehind, changes_behind
from edge_sync.rules.facts.changes.change import Change
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.effects import effects_of_tool


def effect_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    changed = [one for change in changes_behind(tool, snapshot, facts) for one in change.pieces]
    old = snapshot.tool(tool) if changed else None
    if old is None:
        return
    then, now = (Contract(effects=effects_of_tool(one)) for one in (old, tool))
    found = [one for one in diff(then, now) if one.keyword != "reads"]
    whole = ChangeBehind(tool, changed)
    yield Change(whole.names, whole.site, found, whole.evidence)
