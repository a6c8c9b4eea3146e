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
    before = proposal.before
    paths = {one.finding.file for one in before.diagnoses if isinstance(one.remedy, Migrated)}
    if not refusals or not paths or not paths <= proposal.edits.keys():
        yield from refusals
        return
    from edge_sync.repair.migration.steps import migrated

    moved = migrated(before.index, paths)
    rest = {path: new for path, new in proposal.edits.items() if new != moved.get(path, b"")}
    if rest:
        start = before.on(Overlay(before.index.project.files, dict(moved)))
        beyond = {one.file for one in scope.out_of_scope(Proposal(start, proposal.after, rest))}
        yield from (one for one in refusals if one.file in beyond)
