"""Findings gathered by their cause, for the outputs that people read."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from edge_sync.report.results import Finding, Place
from edge_sync.report.text import some
from edge_sync.report.wording import as_change

_MOST_TOOLS = 12
_MOST_NOTES = 6
_MOST_PLACES = 4
_LONGEST_SUBJECT = 72


@dataclass(frozen=True)
class Entry:
    """The reviews of one cause, or its errors or warnings that say the same of several tools."""

    findings: tuple[Finding, ...]
    is_repeat: bool = False  # an earlier entry has shown the changed lines

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    @property
    def other_places(self) -> list[Finding]:
        """Each of these needs an edit. A review is about a whole tool, so its name is enough."""
        others = [] if self.lead.severity == "review" else list(self.findings[1:])
        return others if len(others) <= _MOST_PLACES + 1 else others[:_MOST_PLACES]

    @property
    def notes(self) -> list[str]:
        """The other tools and reviews, then the differences that no message has told."""
        if self.lead.severity != "review":
            left = list(self.findings[1 + len(self.other_places) :])
            more = f"and {len(left)} more, which `--format json` lists: {_tools(left, but=None)}"
            return [more] if left else []
        first, *rest = _by_wording(self.findings)
        names = _tools(first[1:], but=self.lead.tool)
        notes = [f"the same goes for {names}"] if names else []
        notes += _few([_also(alike, self.lead) for alike in rest])
        return notes + _few(list(self._untold()))

    def _untold(self) -> Iterator[str]:
        said = [f"{one.message} {one.hint}" for one in self.findings]
        changes = (as_change(each) for one in self.findings for each in one.differences)
        for words in dict.fromkeys(changes):
            if not any(words in message for message in said):
                yield words

    @property
    def hint(self) -> str:
        """Its command for accepting a review names every tool of the cause."""
        tools = [shlex.quote(one.tool) for one in self.findings if one.tool]
        if not self.lead.tool:
            return self.lead.hint
        together = " ".join(dict.fromkeys(tools))
        return self.lead.hint.replace(f"accept {tools[0]}`", f"accept {together}`")

    @property
    def evidence(self) -> list[Place]:
        """Each line once, less the finding's own."""
        by_line: dict[tuple[str, int], Place] = {}
        for place in self.lead.evidence:
            by_line.setdefault((place.file, place.line), place)
        by_line.pop((self.lead.file, self.lead.line), None)
        return list(by_line.values())

    @property
    def commit(self) -> str:
        change = self.lead.change
        if change is None:
            return ""
        if change.commit is None:
            return f"{change.file} has changes that are not committed"
        subject = change.subject
        if len(subject) > _LONGEST_SUBJECT:
            subject = f"{subject[:_LONGEST_SUBJECT]}…"
        return f'{change.file} changed in {change.commit[:7]} "{subject}"'

    @property
    def lines(self) -> tuple[str, ...]:
        """The changed lines, unless differences or a safe repair's hint say it in words."""
        is_told = self.is_repeat or bool(self.lead.differences) or self.lead.repair == "safe"
        return self.lead.change.lines if self.lead.change and not is_told else ()


def by_cause(findings: Iterable[Finding]) -> list[Entry]:
    groups: dict[object, list[Finding]] = {}
    for number, one in enumerate(findings):
        wording = None if one.severity == "review" else _wording(one)
        groups.setdefault((one.cause or number, wording), []).append(one)
    entries, shown = [], set()
    for group in groups.values():
        entry = Entry(tuple(group), group[0].change in shown)
        entries.append(entry)
        if entry.lines:
            shown.add(entry.lead.change)
    return entries


def place_text(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}" + (f" ({finding.tool})" if finding.tool else "")


def _wording(finding: Finding) -> tuple[str, ...]:
    """What it says, whichever tool it is about."""
    said = [finding.message, finding.hint]
    if finding.tool:
        name = re.compile(rf"(?<![\w.-]){re.escape(finding.tool)}(?![\w-])")
        said = [name.sub("", words, count=1) for words in said]
    return finding.rule, *said


def _by_wording(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for one in findings:
        groups.setdefault(_wording(one), []).append(one)
    return list(groups.values())


def _tools(findings: list[Finding], but: str | None) -> str:
    names = [one.tool or f"{one.file}:{one.line}" for one in findings if not but or one.tool != but]
    return some(list(dict.fromkeys(names)), _MOST_TOOLS)


def _also(alike: list[Finding], lead: Finding) -> str:
    one = alike[0]
    rule = "" if one.rule == lead.rule else f" [{one.rule}]"
    words = f"also{rule}: {one.message} ({one.file}:{one.line})"
    if names := _tools(alike[1:], but=one.tool):
        words += f", and the same goes for {names}"
    # The hints of proposals differ only in the operation that they name.
    if one.tool and one.hint and _wording(one)[-1] != _wording(lead)[-1]:
        words += f"; {one.hint}"
    return words


def _few(notes: list[str]) -> list[str]:
    rest = len(notes) - _MOST_NOTES
    if rest <= 1:
        return notes
    return [*notes[:_MOST_NOTES], f"and {rest} more, which `--format json` lists"]
