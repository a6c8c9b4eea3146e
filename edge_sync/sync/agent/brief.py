"""What the agent is told about this run: most relevant first, within a budget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff
from itertools import islice
from typing import NamedTuple

from edge_sync.history.changed_symbols import Change
from edge_sync.history.reviews.answers import without_answer
from edge_sync.repair.run import Repaired
from edge_sync.report.findings_text import finding_text
from edge_sync.report.results import SEVERITIES, Finding
from edge_sync.report.text import one_line, some
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import suggestions
from edge_sync.sync.agent.scope import Scope
from edge_sync.sync.agent.verdicts import open_reviews
from edge_sync.workspace.file_kinds import SCRIPTS

# In characters. What one section leaves unspent goes to those after it.
_LONGEST_ENTRY = 2500
_NAMES_BUDGET = 4000
_LONG_BUDGET = 80_000  # for each section of the longer brief

_MOST_DIFFS = 400
_MOST_LINES_COMPARED = 5000  # the time that a diff takes grows with the square


class _Entry(NamedTuple):
    text: str  # empty for what only goes by name
    file: str = ""  # with `name`, what is listed if the text does not fit
    name: str = ""


def brief(repaired: Repaired, scope: Scope, secrets: Secrets) -> tuple[str, str]:
    """The brief within its budget, and a longer one for the agent to open."""
    short, long, unspent = [], [], 0
    for title, budget, found in _sections(repaired, scope, secrets):
        # Masked before it is cut, because half of a secret is not recognised.
        entries = [e._replace(text=secrets.mask(e.text)) if e.text else e for e in found]
        text, unspent = _fit(entries, budget + unspent, _LONGEST_ENTRY, _NAMES_BUDGET)
        if entries:
            short.append(f"## {title}\n{text}")
            long.append(f"## {title}\n{_fit(entries, *[_LONG_BUDGET] * 3)[0]}")
    return "\n\n".join(short), "\n\n".join(long)


def _sections(
    repaired: Repaired, scope: Scope, secrets: Secrets
) -> list[tuple[str, int, Iterable[_Entry]]]:
    analysis = repaired.analysis
    findings = list(map(without_answer, scope.findings(analysis)))
    changes = _within(scope, analysis, _by_relevance(analysis, findings))
    reached, untied = _diffs(changes, secrets)
    concerned, others = _tools(analysis, findings, changes)
    named = [_Entry(tool.label) for tool in scope.tools(analysis)] if scope.names else []
    repairs = (_Entry(f"{r.file}: {r.reason}", r.file) for r in repaired.repairs)
    withheld = analysis.facts.history.withheld.entries
    return [
        ("Tool files, which you may edit", 1000, map(_Entry, _writable(analysis))),
        ("Withheld (globs on file:symbol)", 500, (_Entry(entry.text) for entry in withheld)),
        ("Repairs already made", 1000, repairs),
        ("Open findings", 2500, (_Entry(finding_text(f), f.file, f.tool or "") for f in findings)),
        ("Changed code that tools reach", 5000, reached),
        ("Changed code tied to no tool", 3000, untied),
        ("Tools concerned", 3000, concerned),
        ("Other tools", 0, others),
        ("Tools that you may change", 1000, named),
        ("Guesses, not applied", 3000, _guesses(repaired)),
        # Each needs its id to be answered, so these get the most room.
        ("Reviews to answer", 20_000, _reviews(analysis, scope)),
    ]


def _writable(analysis: Analysis) -> list[str]:
    layout = analysis.index.layout
    return [
        *(f"any file in {folder}/" for folder in layout.folders),
        *(f"new files in {folder or '.'}/" for folder in sorted(layout.beside)),
        *(path for path in layout.paths if path not in layout.folders),
    ]


def _reviews(analysis: Analysis, scope: Scope) -> Iterator[_Entry]:
    for review in open_reviews(analysis):
        finding, name = review.finding, review.question.id
        if scope.covers(finding):
            line = f"review {name} of {finding.tool or finding.file}: {finding.message}"
            yield _Entry(one_line(line), finding.file, name)


def _guesses(repaired: Repaired) -> Iterator[_Entry]:
    for one in suggestions.shown(repaired):
        yield _Entry(f"### {one.tool or one.file}: {one.reason}\n{one.diff}", one.file, one.rule)


def _tools(
    analysis: Analysis, findings: Sequence[Finding], changes: Sequence[Change]
) -> tuple[list[_Entry], list[_Entry]]:
    """Those that the findings and changes concern, in full and in their order; and the others."""
    labels = [*(f.tool for f in findings), *(label for c in changes for label in c.tools)]
    order = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    concerned, others = [], []
    for tool in sorted(analysis.index.tools, key=lambda tool: order.get(tool.label, 0)):
        if tool.label in order:
            text = f"### {tool.label}, {tool.file}:{tool.info.line}\n{tool.text}"
            concerned.append(_Entry(text, tool.file, tool.label))
        else:
            others.append(_Entry(f"{tool.label} ({tool.info.level})", tool.file, tool.label))
    return concerned, others


def _diffs(changes: Sequence[Change], secrets: Secrets) -> tuple[list[_Entry], list[_Entry]]:
    """Those that tools reach, and the others."""
    reached: list[_Entry] = []
    untied: list[_Entry] = []
    for position, change in enumerate(changes):
        by_name = _Entry("", change.file, change.symbol)
        entry = _change(change, secrets) if position < _MOST_DIFFS else by_name
        (reached if change.tools else untied).append(entry)
    return reached, untied


def _within(scope: Scope, analysis: Analysis, changes: list[Change]) -> list[Change]:
    if not scope.names:
        return changes
    labels = {tool.label for tool in scope.tools(analysis)}
    cited = {place.file for finding in scope.findings(analysis) for place in finding.evidence}
    return [c for c in changes if labels.intersection(c.tools) or (c.file in cited and not c.tools)]


def _by_relevance(analysis: Analysis, findings: Sequence[Finding]) -> list[Change]:
    cited: dict[tuple[str, str], int] = {}
    for finding in findings:
        for place in finding.evidence:
            cited.setdefault((place.file, place.symbol), SEVERITIES.index(finding.severity))
    near = {file for file, _ in cited}
    near |= {place.file for tool in analysis.index.tools for place in tool.reach}

    def rank(change: Change) -> tuple[int, bool, bool, bool]:
        severity = cited.get((change.file, change.symbol), len(SEVERITIES))
        is_mostly_imports = not change.symbol and change.file.endswith(SCRIPTS)
        return severity, not change.tools, is_mostly_imports, change.file not in near

    return sorted(analysis.changes, key=rank)


def _change(change: Change, secrets: Secrets) -> _Entry:
    what = "added" if change.before is None else "removed" if change.after is None else "changed"
    head = f"### {change.file}:{change.line} {change.symbol} ({what})"
    if change.tools:
        head += f", reached by {some(change.tools)}"
    before, after = (
        secrets.mask(side or "").splitlines() for side in (change.before, change.after)
    )
    if min(len(before), len(after)) > _MOST_LINES_COMPARED:
        return _Entry(f"{head}\n[too long to compare]", change.file, change.symbol)
    hunks = islice(unified_diff(before, after, lineterm="", n=2), 3, None)
    lines = ("..." if line.startswith("@@") else line for line in hunks)
    return _Entry("\n".join([head, *lines]), change.file, change.symbol)


def _fit(entries: Sequence[_Entry], budget: int, longest: int, for_names: int) -> tuple[str, int]:
    """The entries that fit, then the names of the rest; and the budget that is left."""
    lines: list[str] = []
    left_out: dict[str, list[str]] = {}
    for entry in entries:
        text = _cut(entry.text, longest)
        if 0 < len(text) < budget:
            lines.append(text)
            budget -= len(text) + 1
        else:
            left_out.setdefault(entry.file or entry.text, []).append(entry.name)
    if left_out:
        lines.append(_names(left_out, for_names))
    return "\n".join(lines), budget


def _names(by_file: dict[str, list[str]], budget: int) -> str:
    # The more files there are, the fewer names each gets: every file matters more than any name.
    most = max(1, budget // 40 // len(by_file))
    rows = (
        f"{file}: {some(list(dict.fromkeys(filter(None, names))), most)}".removesuffix(": ")
        for file, names in by_file.items()
    )
    return _cut("\n".join(["By name only:", *rows]), budget)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}\n[cut short]"
