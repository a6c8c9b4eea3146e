"""Run every rule over one state of the app."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from edge_sync.config import CONFIG_FILE, nearest
from edge_sync.errors import EdgeError
from edge_sync.history.baseline import find_baseline, is_cut_short
from edge_sync.history.snapshots import History
from edge_sync.report.results import SEVERITIES, Finding
from edge_sync.rules import (
    advice,
    behaviour,
    descriptors,
    inputs,
    mirrors,
    missing,
    operations,
    registration,
    signatures,
    strings,
)
from edge_sync.rules.carried import carried_reviews, standing_reviews
from edge_sync.rules.facts import Facts
from edge_sync.rules.obsolete import mark_obsolete
from edge_sync.rules.rule import PAGE_RULES, RULES, Diagnosis
from edge_sync.tools.index import ToolIndex, index_tools
from edge_sync.workspace.app import App
from edge_sync.workspace.files import Files

if TYPE_CHECKING:
    from edge_sync.history.changed_symbols import Change

# In this order: a rule leaves alone what an earlier one has explained.
FAMILIES: tuple[Callable[[Facts], Iterator[Diagnosis]], ...] = (
    descriptors.invalid_descriptors,
    registration.registrar_mismatches,
    missing.missing_symbols,
    strings.lost_strings,
    signatures.misfitting_calls,
    inputs.mismatched_schemas,
    mirrors.stale_mirrors,
    strings.lost_values,
    behaviour.changed_code,
    behaviour.changed_usage,
    behaviour.abandoned_code,
    behaviour.changed_resources,
    operations.new_operations,
    advice.dropped_apis,
    advice.risky_hints,
    advice.poor_descriptions,
)

REPAIRABLE = "`edge-mcp generate` repairs this"
_IGNORE = re.compile(rb"edge-mcp-ignore:[ \t]*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)")
_COMMENT_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(//|/\*|\*|<!--|\{/\*)")
_NEED_HISTORY = "the review rules, missing-action, missing-route and most repairs were skipped"


class Analysis:
    def __init__(
        self,
        index: ToolIndex,
        history: History,
        since: str | None,
        carried: Sequence[Diagnosis] = (),
    ) -> None:
        self.app, self.index, self.baseline = index.app, index, history.baseline
        self.facts = Facts(index, history)
        self.offers_repairs = True  # off once every repair that can be made has been
        self._since, self._carried = since, carried

    def on(self, files: Files, repaired: Sequence[Diagnosis] = ()) -> Analysis:
        """The same analysis of other files, such as these with proposed edits.

        An edit to a tool counts as a look at it and ends its reviews, but a repair does not.
        """
        index = index_tools(self.app, files, self.index)
        carried = carried_reviews(self.diagnoses, repaired, index) if repaired else []
        history = History(index, self.baseline, self.facts.history)
        settled, kept = standing_reviews(self.diagnoses, self.index, index)
        other = Analysis(index, history, self._since, carried + kept)
        other.facts.reviewed = settled
        return other

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        found = [one for family in FAMILIES for one in family(self.facts)]
        raised = {(one.finding.rule, one.tool) for one in found}
        found += [one for one in self._carried if (one.finding.rule, one.tool) not in raised]
        kept = {
            (d.finding, d.tool): d
            for d in mark_obsolete(found, self.facts)
            if not self._is_accepted(d)
        }
        diagnoses = [d if self._may_edit(d) else d._replace(remedy=None) for d in kept.values()]
        return sorted(diagnoses, key=lambda one: _order(one.finding))

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(_with_offer(d) if self.offers_repairs else d.finding for d in self.diagnoses)

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        from edge_sync.history.changed_symbols import (
            changes_since_baseline,  # `check` does not need it
        )

        return tuple(changes_since_baseline(self.facts))

    @property
    def notices(self) -> tuple[str, ...]:
        assert self.diagnoses is not None  # the rules add notices as they run
        found = [*self.index.notices, *self.facts.notices]
        if not self.facts.history.head:
            lack = "has no commit yet" if self.app.repo else "is not in a git repository"
            found.append(f"the app {lack}, so {_NEED_HISTORY}")
        elif not self._since and is_cut_short(self.app, self.baseline):
            found.append(
                f"this clone is shallow, so for earlier changes {_NEED_HISTORY};"
                " `git fetch --unshallow` brings them in"
            )
        if self.app.repo and self.app.repo.lacks_blobs():
            found.append(
                f"this partial clone lacks old versions of files, so for those {_NEED_HISTORY};"
                " `git fetch --refetch --no-filter` brings them in"
            )
        return tuple(dict.fromkeys(found))

    def _may_edit(self, one: Diagnosis) -> bool:
        module = self.index.project.module(one.finding.file)
        return one.finding.file in self.index.layout.files and bool(
            module and not module.syntax_errors
        )

    def _is_accepted(self, one: Diagnosis) -> bool:
        finding = one.finding
        places = [
            (finding.file, finding.line),
            *([(one.tool.file, one.tool.line)] if one.tool else []),
        ]
        read = self.index.project.files.read
        return finding.rule in self.app.settings.ignore or any(
            finding.rule in _ignored_at(read(path) or b"", line) for path, line in places
        )


def _ignored_at(data: bytes, line: int) -> list[str]:
    """The rules that a comment names on `line`, or in the comment lines right above it."""
    if b"edge-mcp-ignore" not in data:
        return []
    lines = data.split(b"\n")[:line]
    near = [lines.pop()]
    while lines and _COMMENT_LINE.match(lines[-1]):
        near.append(lines.pop())
    return [
        rule.strip().decode()
        for found in _IGNORE.findall(b"\n".join(near))
        for rule in found.split(b",")
    ]


def _order(finding: Finding) -> tuple[int, str, int]:
    return SEVERITIES.index(finding.severity), finding.file, finding.line


def _with_offer(one: Diagnosis) -> Finding:
    if one.remedy is None:
        return one.finding
    return replace(one.finding, hint="; ".join(filter(None, (one.finding.hint, REPAIRABLE))))


def analyse(app: App, files: Files, since: str | None = None) -> Analysis:
    for rule in app.settings.ignore:
        if rule not in (*RULES, *PAGE_RULES):
            raise EdgeError(
                f"{CONFIG_FILE}: `ignore` names no rule `{rule}`; {nearest(rule, list(RULES))}"
            )
    index = index_tools(app, files)
    baseline = find_baseline(app, since, index.layout.paths)
    return Analysis(index, History(index, baseline), since)
