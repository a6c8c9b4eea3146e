"""The checks that a change passes before it is applied. A check is one function and one line."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from edge_sync.report.generated import Edits
from edge_sync.report.results import Finding
from edge_sync.rules.elsewhere import UNLINKED
from edge_sync.rules.run import Analysis
from edge_sync.sync.gate import (
    forms,
    handler_guards,
    migration,
    names,
    registrations,
    removals,
    safety,
    soundness,
)
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.workspace.files import Overlay

Check = Callable[[Proposal], Iterator[Refusal]]

CHECKS: tuple[Check, ...] = (
    migration.out_of_scope,
    soundness.broken_syntax,
    soundness.broken_imports,
    soundness.orphaned_imports,
    soundness.shadowed_imports,
    names.undeclared_names,
    soundness.broken_descriptors,
    soundness.new_errors,
    soundness.silenced_findings,
    soundness.stubs,
    removals.removed_tools,
    registrations.lost_registrations,
    registrations.unlisted_tools,
    handler_guards.dropped_guards,
    handler_guards.dropped_wrappers,
    removals.dropped_hints,
    forms.widened_forms,
    safety.lowered_levels,
    safety.overridden_levels,
    safety.withheld_operations,
    safety.revived_tools,
    safety.unseen_tools,
    safety.outside_hosts,
    safety.new_secrets,
)


@dataclass(frozen=True)
class Ruling:
    refusals: tuple[Refusal, ...]  # none, if the change may be applied
    analysis: Analysis  # of the files with the change on top
    findings: tuple[Finding, ...] = ()  # what a person should know if it is applied
    unchecked_types: str | None = None  # why the compiler, though asked, did not check it all
    fails_to_compile: bool = False  # the refusals are the compiler's

    @property
    def reasons(self) -> tuple[str, ...]:
        """The refusals as text, each starting with `file:line`."""
        return tuple(map(str, self.refusals))

    @property
    def notices(self) -> tuple[str, ...]:
        why = self.unchecked_types
        return (f"types were not checked: {why}",) if why else ()


def judge(
    before: Analysis,
    edits: Edits,
    after: Analysis | None = None,
    *,
    types: bool = False,
    checks: Sequence[Check] = CHECKS,
) -> Ruling:
    """`edits` go on top of the files that `before` analysed; `after` is their analysis, if known.

    With `types`, a change that passes every other check also goes to the app's own compiler.
    """
    if not edits:
        return Ruling((), after or before)
    after = after or before.on(Overlay(before.index.project.files, edits))
    proposal = Proposal(before, after, edits)
    refusals = tuple(dict.fromkeys(one for check in checks for one in check(proposal)))
    findings = () if UNLINKED.id in before.app.settings.ignore else tuple(_unlinked(proposal))
    if refusals or not types:
        return Ruling(refusals, after, findings)
    from edge_sync.sync.typecheck import check_types  # repairs never need it

    compiled = check_types(before, edits)
    errors = (Refusal(e.file, e.line, f"has a type error: {e.message}") for e in compiled.errors)
    refusals = tuple(dict.fromkeys(errors))
    return Ruling(refusals, after, findings, compiled.unchecked, bool(refusals))


def _unlinked(proposal: Proposal) -> Iterator[Finding]:
    for old, new in proposal.tools:
        if not new.info.links and (not old or old.info.links):
            state = "has changed" if old else "is new"
            message = f"{new.label} {state}, and could not be tied to any app code"
            hint = "check that it calls the app's real operation"
            yield Finding(
                UNLINKED.id,
                UNLINKED.severity,
                new.name,
                new.file,
                new.info.line,
                message,
                hint=hint,
            )
