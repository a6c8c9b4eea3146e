"""Results as plain text for a terminal or a log."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from edge_sync.report.results import SEVERITIES, CheckResult, Finding

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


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


def tally(findings: Sequence[Finding]) -> str:
    parts = []
    for severity in SEVERITIES:
        if found := [one for one in findings if one.severity == severity]:
            parts.append(count(len(found), severity))
            causes = len({one.cause or one for one in found})
            if severity == "review" and causes < len(found):
                parts[-1] += f" with {count(causes, 'cause')}"
    return ", ".join(parts) or "no findings"


def check_summary(result: CheckResult) -> str:
    summary = f"{count(result.tools, 'tool')}: {tally(result.findings)}"
    if result.unlinked:
        summary += (
            f"; {len(result.unlinked)} not linked to app code, so not checked against it"
            f" ({some(result.unlinked)})"
        )
    return one_line(summary)


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(map(one_line, padded))
