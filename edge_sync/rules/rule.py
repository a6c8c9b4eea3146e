"""What a rule is, and what it yields."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from edge_sync.frozen import Frozen
from edge_sync.history.remedies import Remedy
from edge_sync.history.revision import Revision
from edge_sync.report.difference import Difference
from edge_sync.report.results import Finding, Place, RuleInfo
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults import faults
from edge_sync.rules.facts.faults.fault import Fault
from edge_sync.rules.facts.misfits import misfits
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.workspace.state import digest


class Diagnosis(Frozen):
    """A finding, and for a repairable one, what the repair needs to know."""

    finding: Finding
    tool: Tool | None = None
    remedy: Remedy | None = None
    doubt: str = ""  # why the remedy is only a suggestion; empty where it is safe
    summary: str = ""  # what happened in the app, for the report of the repair
    revisions: tuple[Revision, ...] = ()  # the change behind it, where the rule knows that


@dataclass(frozen=True)
class Rule(RuleInfo):
    check: Callable[[Facts], Iterator[Diagnosis]]
    supersedes: tuple[str, ...] = ()  # reviews that its findings with differences make needless

    def diagnose_faults(self, facts: Facts) -> Iterator[Diagnosis]:
        """The faults in exchanges, and the misfits, that fall under this rule."""
        yield from (self.diagnose_fault(one) for one in faults(facts) if one.rule == self.id)
        for one in misfits(facts):
            if one.rule == self.id:
                said = one.site, one.message, one.evidence
                yield self.diagnose(one.tool, *said, differences=[one.difference])

    def diagnose_fault(self, one: Fault) -> Diagnosis:
        said = one.message, one.evidence, one.hint, one.remedy, one.doubt
        return self.diagnose(one.tool, one.at, *said, differences=one.differences)

    def diagnose(
        self,
        tool: Tool | None,
        at: Code | Place,
        message: str,
        evidence: Iterable[Place] = (),
        hint: str = "",
        remedy: Remedy | None = None,
        doubt: str = "",
        differences: Iterable[Difference] = (),
        revisions: Iterable[Revision] = (),
    ) -> Diagnosis:
        places = tuple(dict.fromkeys(Place(p.file, p.line, p.symbol) for p in evidence))
        name = tool.name if tool else None
        excerpt = at.excerpt() if isinstance(at, Code) else None
        # Findings that point at the same app code have the same cause. Lines would move.
        behind = sorted({f"{p.file}:{p.symbol}" for p in places}) or [at.file, name or ""]
        cause = digest(self.id, *behind)[:8]
        finding = Finding(
            self.id, self.severity, name, at.file, at.line, message, places, excerpt, hint, cause
        )
        finding = replace(finding, differences=tuple(differences))
        return Diagnosis(finding, tool, remedy, doubt, hint or message, revisions=tuple(revisions))
