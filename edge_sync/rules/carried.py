"""The reviews that pass from one analysis to that of the same app with edits."""

from __future__ import annotations

from collections.abc import Sequence

from edge_sync.report.results import Place
from edge_sync.rules.reviews.code_changed import relies_on
from edge_sync.rules.rule import Diagnosis
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex


def carried_reviews(
    before: list[Diagnosis], repaired: Sequence[Diagnosis], after: ToolIndex
) -> list[Diagnosis]:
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
        relies_on(tool, tool.member("name"), list(left))
        for tool in after.tools
        if tool.label in edited and (left := unexplained.get(tool.label))
    ]


def standing_reviews(
    diagnoses: list[Diagnosis], before: ToolIndex, after: ToolIndex
) -> tuple[set[Tool], list[Diagnosis]]:
    """The tools that edits to other tools cannot affect, and their reviews, which are costly."""
    old, new = before.project.files, after.project.files
    edited = {p for p in old.uncommitted | new.uncommitted if old.read(p) != new.read(p)}
    if any(not after.is_all_tools(p) and before.app_code(p) != after.app_code(p) for p in edited):
        return set(), []
    by_site = {tool.site: tool for tool in after.tools}
    files_of = {tool: {piece.file for piece in tool.trace.pieces} for tool in before.tools}
    same = {
        t: by_site[t.site]
        for t in before.tools
        if t.site in by_site and edited.isdisjoint(files_of[t])
    }
    reviews = [
        d
        for d in diagnoses
        if d.tool in same and d.finding.rule in ("code-changed", "usage-changed")
    ]
    return set(same.values()), [one._replace(tool=same[one.tool]) for one in reviews if one.tool]
