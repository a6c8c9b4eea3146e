"""The checks that a change passes before it is applied. A check is one function and one line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from edge_sync.report.generated import Edits
from edge_sync.report.results import Finding
from edge_sync.rules.run import Analysis
from edge_sync.sync.gate import safety, soundness
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.workspace.files import Overlay

CHECKS = (
    soundness.out_of_scope,
    soundness.broken_syntax,
    soundness.broken_imports,
    soundness.orphaned_imports,
    soundness.shadowed_imports,
    soundness.forgotten_imports,
    soundness.broken_descriptors,
    soundness.new_errors,
    soundness.silenced_findings,
    soundness.stubs,
    safety.lowered_levels,
    safety.overridden_levels,
    safety.withheld_operations,
    safety.unasked_registrations,
    safety.outside_hosts,
    safety.new_secrets,
)


@dataclass(frozen=True)
class Verdict:
    refusals: tuple[str, ...]  # none, if the change may be applied
    analysis: Analysis  # of the files with the change on top
    findings: tuple[Finding, ...] = ()  # what a person should know if it is applied


def judge(before: Analysis, edits: Edits) -> Verdict:
    """`edits` go on top of the files that `before` analysed."""
    if not edits:
        return Verdict((), before)
    after = before.on(Overlay(before.index.project.files, edits))
    proposal = Proposal(before, after, edits)
    return Verdict(_refusals(proposal, CHECKS), after, tuple(_unlinked(proposal)))


def widenings(before: Analysis, after: Analysis, edits: Edits) -> tuple[str, ...]:
    """Only the checks that even a proved repair must pass."""
    return _refusals(Proposal(before, after, edits), [safety.withheld_operations]) if edits else ()


def _refusals(
    proposal: Proposal, checks: Iterable[Callable[[Proposal], Iterator[str]]]
) -> tuple[str, ...]:
    return tuple(dict.fromkeys(reason for check in checks for reason in check(proposal)))


def _unlinked(proposal: Proposal) -> Iterator[Finding]:
    for old, new in proposal.tools:
        if not new.info.links and (not old or old.info.links):
            state = "has changed" if old else "is new"
            message = f"{new.label} {state}, and could not be tied to any app code"
            hint = "check that it calls the app's real operation"
            yield Finding(
                "unlinked-tool", "review", new.name, new.file, new.info.line, message, hint=hint
            )
