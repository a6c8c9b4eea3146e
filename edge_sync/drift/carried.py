"""The reviews that a repair must not make disappear."""

from __future__ import annotations

from collections.abc import Sequence

from edge_sync.drift.behaviour import changed_drift
from edge_sync.drift.drift import Drift
from edge_sync.report.results import Place
from edge_sync.tools.surface import Surface


def carried_reviews(before: list[Drift], repaired: Sequence[Drift], after: Surface) -> list[Drift]:
    """For each repaired tool, the changes behind it that its repairs do not account for."""
    unexplained: dict[str, dict[Place, None]] = {}
    for one in (*before, *repaired):
        if one.tool:
            places = one.finding.evidence if one.finding.rule == "code-changed" else one.altered
            unexplained.setdefault(one.tool.label, {}).update(dict.fromkeys(places))
    for one in repaired:
        for place in set(one.finding.evidence) - set(one.altered) if one.tool else ():
            unexplained[one.tool.label if one.tool else ""].pop(place, None)
    edited = {one.tool.label for one in repaired if one.tool}
    return [
        changed_drift(tool, tool.member("name"), list(left))
        for tool in after.tools
        if tool.label in edited and (left := unexplained.get(tool.label))
    ]
