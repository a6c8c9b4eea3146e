"""A step after the rules: a finding that says what changed replaces a review that says where."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.rule import Diagnosis
from edge_sync.rules.table import RULES


def without_superseded(diagnoses: list[Diagnosis]) -> Iterator[Diagnosis]:
    """A review stays if any of its code is in a file that no such finding points at."""
    explained: dict[object, set[str]] = {}
    for one in diagnoses:
        for rule in RULES[one.finding.rule].supersedes if one.finding.differences else ():
            explained.setdefault((rule, one.tool), set()).update(_files(one))
    for one in diagnoses:
        files = explained.get((one.finding.rule, one.tool))
        if not files or not files.issuperset(_files(one)):
            yield one


def _files(one: Diagnosis) -> set[str]:
    return {place.file for place in one.finding.evidence}
