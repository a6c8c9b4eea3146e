"""A step after the rules: a finding that says what changed replaces a review that says where."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.report.results import Finding, Place
from edge_sync.rules.rule import Diagnosis
from edge_sync.rules.table import RULES


def without_superseded(diagnoses: list[Diagnosis]) -> Iterator[Diagnosis]:
    better: dict[object, list[Finding]] = {}
    for one in diagnoses:
        for rule in RULES[one.finding.rule].supersedes if one.finding.differences else ():
            better.setdefault((rule, one.tool), []).append(one.finding)
    for one in diagnoses:
        others = better.get((one.finding.rule, one.tool), [])
        places = one.finding.evidence
        if not places or not all(_is_explained(place, others) for place in places):
            yield one


def _is_explained(place: Place, findings: list[Finding]) -> bool:
    """An error stands for its whole files, since the review is back once a repair has ended it."""
    for one in findings:
        is_in_its_file = any(place.file == other.file for other in one.evidence)
        if place in one.evidence or (one.severity == "error" and is_in_its_file):
            return True
    return False
