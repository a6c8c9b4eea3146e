"""What `verify` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from edge_sync.report.findings_text import findings_text
from edge_sync.report.results import Finding
from edge_sync.report.text import count, one_line, table, tally


@dataclass(frozen=True)
class Call:
    tool: str
    status: str
    output: str | None  # only of a call that the user asked for


@dataclass(frozen=True)
class Skip:
    tool: str
    reason: str


@dataclass(frozen=True)
class PageTools:
    url: str
    tools: tuple[str, ...]


@dataclass(frozen=True)
class VerifyResult:
    findings: tuple[Finding, ...]  # errors first
    tools: tuple[str, ...]  # on any of the pages
    called: tuple[Call, ...]
    not_called: tuple[Skip, ...]
    native: bool
    notices: tuple[str, ...] = ()
    pages: tuple[PageTools, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "findings": [finding.to_json() for finding in self.findings],
            "tools": list(self.tools),
            "called": [vars(call) for call in self.called],
            "notCalled": [vars(skip) for skip in self.not_called],
            "native": self.native,
            "notices": list(self.notices),
            "pages": [{"url": page.url, "tools": list(page.tools)} for page in self.pages],
        }


def verify_text(result: VerifyResult) -> str:
    rows = [("called", c.tool, f"{c.status} {c.output or ''}") for c in result.called]
    rows += [("not called", skip.tool, skip.reason) for skip in result.not_called]
    api = "native WebMCP" if result.native else "no native WebMCP"
    where = f"{len(result.pages)} pages" if len(result.pages) > 1 else "the page"
    summary = f"{count(len(result.tools), 'tool')} on {where} ({api}): {tally(result.findings)}"
    calls = f"{table(rows)}\n\n" if rows else ""
    return findings_text(result.findings) + calls + one_line(summary)
