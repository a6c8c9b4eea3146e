"""Findings as plain text, with one entry for each cause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from edge_sync.report.causes import Entry, by_cause, place_text
from edge_sync.report.results import CheckResult, Finding
from edge_sync.report.text import check_summary, one_line, some

_EVIDENCE_SHOWN = 3


def check_text(result: CheckResult) -> str:
    return findings_text(result.findings) + check_summary(result)


def findings_text(findings: Iterable[Finding]) -> str:
    """Each entry, with a blank line after it."""
    return "".join(f"{_entry_text(entry)}\n\n" for entry in by_cause(findings))


def _entry_text(entry: Entry) -> str:
    return "\n".join(map(one_line, _lines(entry)))


def _lines(entry: Entry) -> Iterator[str]:
    lead = entry.lead
    yield f"{lead.severity}[{lead.rule}] {lead.message}"
    yield f"  --> {lead.file}:{lead.line}"
    if excerpt := lead.excerpt:
        yield f"   | {excerpt.text}"
        yield f"   | {' ' * excerpt.column}{'^' * excerpt.width}"
    yield from (f"  --> {place_text(one)}" for one in entry.other_places)
    yield from (f"   = {note}" for note in entry.notes)
    if entry.evidence:
        places = [f"{p.file}:{p.line} {p.symbol}".strip() for p in entry.evidence]
        yield f"   = see {some(places, _EVIDENCE_SHOWN)}"
    if entry.commit:
        yield f"   = {entry.commit}"
    yield from (f"   | {line}" for line in entry.lines)
    if entry.hint:
        yield f"   = {entry.hint}"
