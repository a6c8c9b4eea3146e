"""A step after the rules: a tool is repaired whole, or not at all."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from edge_sync.history.remedies import Renamed, Rewritten
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.tools.linking.member_uses import unexplained_uses

# After these a tool fails to load or throws. Mending half of them could set it doing something new.
_BREAKING = (
    "missing-module", "missing-symbol", "missing-action", "missing-route", "signature-mismatch",
    "result-mismatch",
)  # fmt: skip
_STILL_BROKEN = "it does not mend all that is wrong with the tool"


def left_broken(diagnoses: Iterable[Diagnosis]) -> set[str]:
    """The tools that have a fault which no safe repair mends."""
    faults = (one for one in diagnoses if one.finding.rule in _BREAKING)
    return {one.tool.label for one in faults if one.tool and (one.doubt or not one.remedy)}


def held_back(diagnoses: list[Diagnosis], tools: Collection[str]) -> list[Diagnosis]:
    """With each remedy that would edit one of `tools` made a suggestion, even a shared one."""
    held = set()
    for one in diagnoses:
        if one.tool and one.tool.label in tools:
            held |= _edited(one)
    return [
        one.replace(doubt=one.doubt or _STILL_BROKEN) if _edited(one) & held else one
        for one in diagnoses
    ]


def _edited(one: Diagnosis) -> set[object]:
    """The first part of each kind of remedy is the code that it edits."""
    if isinstance(one.remedy, Renamed):
        return set(one.remedy.sites)
    if isinstance(one.remedy, Rewritten):
        return {code for code, _ in one.remedy.texts}
    return {one.remedy[0]} if one.remedy else set()


def without_partial_renames(diagnoses: list[Diagnosis], facts: Facts) -> Iterator[Diagnosis]:
    """Renaming a member where we can follow it would hide the error where we cannot."""
    missed = _missed_uses(diagnoses, facts)
    for one in diagnoses:
        if isinstance(one.remedy, Renamed) and (left := missed.get(one.remedy.site)):
            hint = (
                f"{one.finding.hint}; {left.file}:{left.line} may mean it too, so rename it there"
            )
            yield one.replace(finding=replace(one.finding, hint=hint), remedy=None)
        else:
            yield one


def _missed_uses(diagnoses: list[Diagnosis], facts: Facts) -> dict[Code, Code]:
    """For each rename, a place that it leaves and that may mean the same member."""
    renames = [(one.tool, one.remedy) for one in diagnoses if isinstance(one.remedy, Renamed)]
    mended = {site for _, remedy in renames for site in remedy.sites}
    missed = {}
    for tool, remedy in renames:
        for site in unexplained_uses(tool, remedy.site, remedy.name, facts.index) if tool else ():
            if site not in mended:
                missed[remedy.site] = site
    return missed
