"""A file that uses the browser's WebMCP API may have those uses moved to today's, and no more."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.remedies import Migrated
from edge_sync.sync.gate import scope
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.workspace.files import Overlay


def out_of_scope(proposal: Proposal) -> Iterator[Refusal]:
    """What is out of scope for the app as it is, and also for the app once it is migrated."""
    refusals = list(scope.out_of_scope(proposal))
    diagnoses = proposal.before.diagnoses if refusals else []
    paths = {one.finding.file for one in diagnoses if isinstance(one.remedy, Migrated)}
    if paths and paths <= proposal.edits.keys():
        beyond = _refused_after_migrating(proposal, paths)
        refusals = [one for one in refusals if one.file in beyond]
    yield from refusals


def _refused_after_migrating(proposal: Proposal, paths: set[str]) -> set[str]:
    from edge_sync.repair.migration.steps import migrated

    before = proposal.before
    moved = migrated(before.index, paths)
    rest = dict(proposal.edits.items() - moved.items())
    if not rest:
        return set()
    start = before.on(Overlay(before.index.project.files, dict(moved)))
    return {one.file for one in scope.out_of_scope(Proposal(start, proposal.after, rest))}
