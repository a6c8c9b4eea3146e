"""A step after the rules: a tool is repaired whole, or not at all."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from edge_sync.history.remedies import Renamed
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis
from edge_sync.tools.linking.member_uses import unexplained_uses

# After these a tool fails to load or throws. Mending half of them could set it doing something new.
_BREAKING = (
    "missing-module", "missing-symbol", "missing-action", "missing-route", "signature-mismatch",
)  # fmt: skip
_STILL_BROKEN = "it does not mend all that is wrong with the tool"


def left_broken(diagnoses: Iterable[Diagnosis]) -> set[str]:
    """The tools that have a fault which no safe repair mends."""
    faults = (one for one in diagnoses if one.finding.rule in _BREAKING)
    return {one.tool.label for one in faults if one.tool and (one.doubt or not one.remedy)}


def held_back(diagnoses: list[Diagnosis], tools: Collection[str]) -> list[Diagnosis]:
    """With each remedy that would edit one of `tools` made a suggestion, even a shared one."""
    held = {
        _edited(one) for one in diagnoses if one.remedy and one.tool and one.tool.label in tools
    }
    return [
        one._replace(doubt=one.doubt or _STILL_BROKEN) if _edited(one) in held else one
        for one in diagnoses
    ]


def _edited(one: Diagnosis) -> object:
    """The first part of each kind of remedy is the code that it edits."""
    return one.remedy[0] if one.remedy else None


def without_partial_renames(diagnoses: list[Diagnosis], facts: Facts) -> Iterator[Diagnosis]:
    """Renaming a member where we can follow it would hide the error where we cannot."""
    renames = [(one.tool, one.remedy) for one in diagnoses if isinstance(one.remedy, Renamed)]
    mended = {remedy.site for _, remedy in renames}
    missed = {}
    for tool, remedy in renames:
        for site in unexplained_uses(tool, remedy.site, remedy.name, facts.index) if tool else ():
            if site not in mended:
                missed[remedy.site] = site
    for one in diagnoses:
        if isinstance(one.remedy, Renamed) and (left := missed.get(one.remedy.site)):
            hint = (
                f"{one.finding.hint}; {left.file}:{left.line} may mean it too, so rename it there"
            )
            yield one._replace(finding=replace(one.finding, hint=hint), remedy=None)
        else:
            yield one
