"""Give the findings of one change in the app one cause, and tell them the change."""

from __future__ import annotations

from dataclasses import replace

from edge_sync.history.causes import cause_id
from edge_sync.history.revision import Revision, lines_of, revision_of
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Finding, Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.compare import counterpart
from edge_sync.syntax.module import Module


def with_causes(diagnoses: list[Diagnosis], facts: Facts) -> list[Diagnosis]:
    """A finding whose change is not known keeps the cause that its evidence gives it."""
    behind = _revisions_of(diagnoses, facts)
    groups = facts.causes.grouped(revision for revisions in behind for revision in revisions)
    ids = {revision: cause_id(group) for group in groups for revision in group}
    found = []
    for one, revisions in zip(diagnoses, behind, strict=True):
        if revisions:
            change = facts.causes.shown(revisions[0])
            one = one.replace(finding=replace(one.finding, cause=ids[revisions[0]], change=change))
        found.append(one)
    return _joined_by_differences(found)


def _joined_by_differences(diagnoses: list[Diagnosis]) -> list[Diagnosis]:
    """An operation gains an input and the UI begins to pass it: that is one question to a tool."""
    first: dict[object, str] = {}
    same: dict[str, str] = {}
    for one in (one.finding for one in diagnoses if one.finding.severity == "review"):
        for field in (each.path[-1:] for each in one.differences if each.keyword == "field"):
            cause = first.setdefault((one.file, one.line, one.tool, field), one.cause)
            if cause != one.cause:
                same[one.cause] = same.get(cause, cause)
    return [_with_cause(one, same.get(one.finding.cause)) for one in diagnoses]


def _with_cause(one: Diagnosis, cause: str | None) -> Diagnosis:
    return one.replace(finding=replace(one.finding, cause=cause)) if cause else one


def _revisions_of(diagnoses: list[Diagnosis], facts: Facts) -> list[tuple[Revision, ...]]:
    by_evidence: dict[str, tuple[Revision, ...]] = {}
    for one in diagnoses:
        if not one.revisions and not by_evidence.get(one.finding.cause):
            by_evidence[one.finding.cause] = _revisions_at_evidence(one, facts)
    return [one.revisions or by_evidence[one.finding.cause] for one in diagnoses]


def _revisions_at_evidence(one: Diagnosis, facts: Facts) -> tuple[Revision, ...]:
    if one.tool is None or one.finding.severity == "warning":
        return ()
    snapshot = facts.compared_with(one.tool)
    for place in one.finding.evidence:
        if snapshot and (revision := _revision_at(place, one.finding, snapshot)):
            return (revision,)
    return ()


def _revision_at(place: Place, finding: Finding, snapshot: Snapshot) -> Revision | None:
    if place.file not in snapshot.files.changed:
        return None
    then, now = snapshot.project.module(place.file), snapshot.now.project.module(place.file)
    old, new = _versions(place, then, now, bool(finding.differences))
    piece = new or old
    if piece is None:
        return None
    revision = revision_of(snapshot, lines_of(old), lines_of(new), piece)
    # An error needs no history, so a change nearby need not be what brought it about.
    if finding.severity == "error" and new and place.line not in revision.added:
        return None
    return revision if revision.texts else None


def _versions(
    place: Place, then: Module | None, now: Module | None, is_a_field: bool
) -> tuple[Code | None, Code | None]:
    """Of the definition that a place names, or for a field, that it lies in."""
    old, new = _defined(then, place), _defined(now, place)
    if not new and not old and now and is_a_field:
        new = _around(now, place.line)
    return (counterpart(new, then) if new else old), new


def _defined(module: Module | None, place: Place) -> Code | None:
    found = definitions.definitions(module, place.symbol) if module and place.symbol else []
    return min(found, key=lambda code: abs(code.line - place.line), default=None)


def _around(module: Module, line: int) -> Code | None:
    above = [code for code in definitions.top_level(module) if code.line <= line]
    return above[-1] if above else None
