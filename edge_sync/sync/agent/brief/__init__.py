"""What an agent is told about a run: what a fix needs, most relevant first, within a budget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from edge_sync.history.changed_symbols import IMPORTS
from edge_sync.history.reviews.answers import without_answer
from edge_sync.repair.run import Repair
from edge_sync.report.causes import by_cause
from edge_sync.report.findings_text import findings_text
from edge_sync.report.generated import Suggestion
from edge_sync.report.operations import OperationInfo
from edge_sync.report.results import Finding, Place
from edge_sync.report.text import one_line, some
from edge_sync.rules.operations.suggest import suggest_for
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.agent.brief.cutting import Entry, cut, fit
from edge_sync.sync.agent.brief.diffs import ALL_DIFFS, diffs
from edge_sync.sync.agent.brief.ranking import Ranking
from edge_sync.sync.agent.brief.source import Lines, Source, unread_tool_files
from edge_sync.sync.agent.review import Errand
from edge_sync.sync.agent.scope import Scope
from edge_sync.sync.agent.verdicts import open_reviews
from edge_sync.tools.forms.files import editable_forms

# Budgets, in characters. A file that the agent must fetch costs a whole request, so what is known
# to be needed gets far more room than what is only likely to be.
_NOTES = 2000
_LONGEST_NOTE = 600
_NAMES = 600
_FINDINGS = 6000
_REVIEWS = 20_000  # each needs its id to be answered
_GUESSES = 2500
_CITED_CODE = 1500
_OPERATIONS_CODE = 8000
_TOOL_LINES = 30_000
_DESCRIPTIONS = 1200  # shared among the tools
_TOOLS_WITH_FINDINGS = 10_000
_LIKELY_TOOLS = 4000


class Brief:
    def __init__(
        self,
        analysis: Analysis,
        errand: Errand,
        scope: Scope,
        guesses: Sequence[Suggestion],
        repairs: Sequence[Repair] = (),
    ) -> None:
        self._analysis, self._errand, self._scope = analysis, errand, scope
        self._guesses, self._repairs = guesses, repairs
        self._secrets = Secrets(analysis.app.settings.env)
        self._ranking = Ranking(analysis, scope)
        self._source = Source(analysis.index, self._ranking, self._secrets)

    def text(self, scale: int = 1, *, with_ids: bool = True) -> str:
        """`scale` multiplies every budget. The ids are those that verdicts go by."""
        analysis, names = self._analysis, _NAMES * scale**2

        def listed(entries: Iterable[Entry], budget: int = _NOTES) -> str:
            return fit(entries, budget * scale, names)

        withheld = analysis.facts.history.withheld.entries
        named = self._scope.tools(analysis) if self._scope.names else []
        sections = {
            "Tool files, which you may edit": listed(self._plain(_writable(analysis))),
            "Withheld (globs on file:symbol)": listed(self._plain(one.text for one in withheld)),
            "Tools that you may change": listed(self._plain(tool.label for tool in named)),
            "Tools": listed(self._tool_lines(scale), _TOOL_LINES),
            "Repairs already made": listed(self._repair_lines()),
            "Findings, by cause": listed(self._findings(), _FINDINGS),
            "Guesses, not applied": listed(self._guess_diffs(scale), _GUESSES),
            "Operations with no tool, best first": listed(self._operation_lines(), _FINDINGS),
            "Changed code": listed(self._diffs(scale), 2 * ALL_DIFFS),
            "Deleted code": listed(self._deleted()),
            "App code": self._source.text(self._app_code(scale)),
            "Tool code": self._source.text(self._tool_code(scale)),
            "Reviews to answer": listed(self._reviews(), _REVIEWS) if with_ids else "",
        }
        parts = (f"## {title}\n{text}" for title, text in sections.items() if text)
        return self._secrets.mask("\n\n".join(parts))

    def _line(self, text: str, most: int = _LONGEST_NOTE) -> str:
        return cut(one_line(self._secrets.mask(text)), most)

    def _plain(self, texts: Iterable[str]) -> Iterator[Entry]:
        return (Entry(self._line(text)) for text in texts)

    def _repair_lines(self) -> Iterator[Entry]:
        return (Entry(self._line(f"{one.file}: {one.reason}"), one.file) for one in self._repairs)

    def _tool_lines(self, scale: int) -> Iterator[Entry]:
        for path in self._unread:
            yield Entry(self._line(f"{path} has tools that analysis could not read"), path)
        tools = self._analysis.index.tools
        length = min(max(40, _DESCRIPTIONS // (len(tools) or 1)), 120) * scale
        for tool in tools:
            info = tool.info
            calls = list(dict.fromkeys(filter(None, (link.symbol for link in info.links))))
            said = self._line(" ".join((tool.description or "").split()), length)
            line = f'{tool.label} ({info.level}) {tool.file}:{tool.line} "{said}"'
            line += f" -> {some(calls, 2 * scale)}" if calls else " (not linked)"
            yield Entry(self._line(line, _LONGEST_NOTE * scale), tool.file, tool.label)

    def _findings(self) -> Iterator[Entry]:
        findings = self._secrets.mask(list(map(_for_an_agent, self._ranking.findings)))
        for entry in by_cause(findings):
            text = cut(findings_text(entry.findings).rstrip(), _FINDINGS // 2)
            yield Entry(text, entry.lead.file, entry.lead.tool or "")

    def _guess_diffs(self, scale: int) -> Iterator[Entry]:
        for one in self._guesses:
            heading = self._line(f"### {one.tool or one.file}: {one.reason}")
            hunks = [row for row in one.diff.splitlines() if not row.startswith(("diff ", "--- "))]
            diff = cut("\n".join(hunks), _GUESSES * scale // 2)
            yield Entry(f"{heading}\n{diff}", one.file, one.rule)

    @cached_property
    def _unread(self) -> list[str]:
        return [] if self._scope.names else unread_tool_files(self._analysis.index)

    @cached_property
    def _operations(self) -> Sequence[OperationInfo]:
        is_asked = self._errand != "drift" and not self._scope.names and not self._unread
        return suggest_for(self._analysis.index).operations if is_asked else ()

    def _operation_lines(self) -> Iterator[Entry]:
        for one in self._operations:
            line = f"{one.symbol} ({one.level}) {one.file}:{one.line}: {one.reason}"
            yield Entry(self._line(line), one.file, one.symbol)

    def _diffs(self, scale: int) -> Iterator[Entry]:
        ranking = self._ranking
        yield from diffs(ranking, self._secrets, scale)
        if not self._scope.names:
            yield from (Entry("", path) for path in ranking.files[len(ranking.parsed) :])

    def _deleted(self) -> Iterator[Entry]:
        gone: dict[str, list[str]] = {}
        for change in (one.change for one in self._ranking.changes):
            if change.after is None and change.symbol != IMPORTS:
                gone.setdefault(change.file, []).append(change.symbol)
        for path, names in gone.items():
            what = "from" if path in self._analysis.index.project.files.paths else "the file"
            line = f"{what} {path}: {some(list(filter(None, names)))}".removesuffix(": ")
            yield Entry(self._line(line), path)

    def _app_code(self, scale: int) -> Lines:
        """What the findings cite and no diff shows, and the operations."""
        tool_files = self._analysis.index.layout.files
        places = [at for at in self._ranking.unchanged_places if at.file not in tool_files]
        places += (Place(one.file, one.line, one.symbol) for one in self._operations)
        budget = _OPERATIONS_CODE if self._operations else _CITED_CODE
        return self._grown(set(), map(self._source.of_place, places), budget * scale)

    def _tool_code(self, scale: int) -> Lines:
        """The tools with findings, how one is registered, and then the likeliest others."""
        ranking, source = self._ranking, self._source
        needed = map(source.of_tool, ranking.with_findings)
        shown = self._grown(set(), needed, _TOOLS_WITH_FINDINGS * scale)
        # Any change may call for a new tool, or for one that is handed something new.
        for first in (ranking.with_findings or ranking.nearest or self._analysis.index.tools)[:1]:
            shown |= source.of_tool(first) | source.of_registration(first)
        shown = self._grown(shown, map(source.of_tool, ranking.nearest), _LIKELY_TOOLS * scale)
        return self._grown(shown, map(source.of_file, self._unread), _TOOLS_WITH_FINDINGS * scale)

    def _grown(self, shown: Lines, parts: Iterable[Lines], budget: int) -> Lines:
        """Parts are added whole, until one does not fit. The very first always does."""
        for part in parts:
            if shown and self._source.size(shown | part) > budget:
                break
            shown = shown | part
        return shown

    def _reviews(self) -> Iterator[Entry]:
        for review in open_reviews(self._analysis):
            finding, name = review.finding, review.question.id
            if self._scope.covers(finding):
                about = some([*dict.fromkeys(at.symbol or at.file for at in finding.evidence)], 2)
                line = f"review {name} of {finding.tool or finding.file}: {finding.rule}, {about}"
                yield Entry(self._line(line), finding.file, name)


def _for_an_agent(finding: Finding) -> Finding:
    """Less the commands for a person, and the changed lines, which the diffs have."""
    clauses = without_answer(finding).hint.split("; ")
    hint = "; ".join(clause for clause in clauses if "`edge-mcp " not in clause)
    return replace(finding, hint=hint, change=finding.change and replace(finding.change, lines=()))


def _writable(analysis: Analysis) -> list[str]:
    layout = analysis.index.layout
    return [
        *(f"any file in {folder}/" for folder in layout.folders),
        *(f"new files in {folder or '.'}/" for folder in sorted(layout.beside)),
        *(path for path in layout.paths if path not in layout.folders),
        *(f"the tool* attributes in {path}" for path in editable_forms(analysis.index)),
    ]
