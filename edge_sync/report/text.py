"""Results as plain text for a terminal or a log."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from edge_sync.report.results import SEVERITIES, CheckResult, Finding

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_EVIDENCE_SHOWN = 3


def one_line(text: str) -> str:
    """The app's text with nothing in it that could steer a terminal or start a line."""
    return _CONTROL.sub(" ", text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], most: int = 5) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")


def in_brief(clauses: Iterable[str], most: int = 3) -> str:
    said = list(dict.fromkeys(clauses))
    rest = len(said) - most
    return "; ".join(said[:most]) + (f"; and {rest} more" if rest > 0 else "")


def finding_text(finding: Finding) -> str:
    lines = [
        f"{finding.severity}[{finding.rule}] {finding.message}",
        f"  --> {finding.file}:{finding.line}",
    ]
    if excerpt := finding.excerpt:
        lines.append(f"   | {excerpt.text}")
        lines.append(f"   | {' ' * excerpt.column}{'^' * excerpt.width}")
    if finding.evidence:
        places = [f"{p.file}:{p.line} {p.symbol}".strip() for p in finding.evidence]
        lines.append(f"   = see {some(places, _EVIDENCE_SHOWN)}")
    if finding.hint:
        lines.append(f"   = {finding.hint}")
    return "\n".join(map(one_line, lines))


def findings_text(findings: Iterable[Finding]) -> str:
    """Each finding, with a blank line after it."""
    return "".join(f"{finding_text(finding)}\n\n" for finding in findings)


def tally(findings: Sequence[Finding]) -> str:
    counts = {s: sum(finding.severity == s for finding in findings) for s in SEVERITIES}
    return ", ".join(count(n, severity) for severity, n in counts.items() if n) or "no findings"


def check_summary(result: CheckResult) -> str:
    summary = f"{count(result.tools, 'tool')}: {tally(result.findings)}"
    if result.unlinked:
        summary += (
            f"; {len(result.unlinked)} not linked to app code, so not checked against it"
            f" ({some(result.unlinked)})"
        )
    return one_line(summary)


def check_text(result: CheckResult) -> str:
    return findings_text(result.findings) + check_summary(result)


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(map(one_line, padded))
