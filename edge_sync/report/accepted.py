"""What `accept` returns, and how it reads."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from edge_sync.report.findings_text import findings_text
from edge_sync.report.results import Finding
from edge_sync.report.text import count, one_line


@dataclass(frozen=True)
class OpenReviews:
    """All that one answer would end."""

    name: str
    findings: tuple[Finding, ...]
    diff: tuple[str, ...]  # of the app code behind them, since the last look


@dataclass(frozen=True)
class Acceptance:
    name: str
    record: str  # the file to commit
    findings: tuple[Finding, ...]

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        return {"name": self.name, "record": self.record, "findings": findings}


@dataclass(frozen=True)
class AcceptResult:
    accepted: tuple[Acceptance, ...]
    open: tuple[str, ...]  # the names that still have a review
    notices: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        accepted = [one.to_json() for one in self.accepted]
        return {"accepted": accepted, "open": list(self.open), "notices": list(self.notices)}


def question_text(reviews: OpenReviews) -> str:
    diff = "".join(f"  {one_line(line)}\n" for line in reviews.diff)
    findings = map(_without_lines, reviews.findings) if diff else reviews.findings
    return f"\n{findings_text(findings)}{diff}"


def _without_lines(finding: Finding) -> Finding:
    return replace(finding, change=finding.change and replace(finding.change, lines=()))


def accept_text(result: AcceptResult) -> str:
    lines = []
    for one in result.accepted:
        is_proposal = one.findings[0].rule == "new-operation"
        what = "declined" if is_proposal else f"accepted {count(len(one.findings), 'review')} of"
        lines.append(f"{what} {one.name}: {one.record}")
    if lines:
        lines.append("Commit what was written, so that teammates and CI agree.")
    elif result.open:
        lines.append("Nothing was accepted.")
    else:
        lines.append("No review is open.")
    return "\n".join(map(one_line, lines))
