"""Run every rule over one state of the app."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from edge_sync.config import CONFIG_FILE, nearest
from edge_sync.errors import EdgeError
from edge_sync.history.baseline import find_baseline, is_cut_short
from edge_sync.history.remedies import Migrated
from edge_sync.history.reviews.answers import Answers, with_answer
from edge_sync.history.timeline import History
from edge_sync.report.results import SEVERITIES, Finding
from edge_sync.rules.causes import with_causes
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.notices import unchecked
from edge_sync.rules.facts.unread import unread_files
from edge_sync.rules.ignore_comments import is_ignored
from edge_sync.rules.obsolete import mark_obsolete
from edge_sync.rules.rule import Diagnosis
from edge_sync.rules.safe_remedies import held_back, left_broken, without_partial_renames
from edge_sync.rules.superseded import without_superseded
from edge_sync.rules.table import RULE_IDS, RULES
from edge_sync.syntax.parsing.versions import Versions
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import App
from edge_sync.workspace.files import Files

if TYPE_CHECKING:
    from edge_sync.history.changed_symbols import ChangedCode

_NEED_HISTORY = "the review rules, missing-action, missing-route and most repairs were skipped"


class Analysis:
    def __init__(self, facts: Facts, since: str | None) -> None:
        self.facts, self.index = facts, facts.index
        self.app, self.baseline = facts.index.app, facts.history.baseline
        self._since = since

    def on(self, files: Files) -> Analysis:
        """The same analysis of other files, such as these with proposed edits."""
        index = index_tools(self.app, files, self.index)
        history = History(index, self.baseline, self.facts.history)
        return Analysis(Facts(index, history, self.facts.answers), self._since)

    def with_diagnoses(self, diagnoses: list[Diagnosis]) -> Analysis:
        """For when the repairs have been tried, and it is known which can still be offered."""
        other = Analysis(self.facts, self._since)
        other.diagnoses = diagnoses
        return other

    @cached_property
    def raised(self) -> list[Diagnosis]:
        """With the reviews that have been answered."""
        found = [one for rule in RULES.values() for one in rule.check(self.facts)]
        found = list(without_partial_renames(list(mark_obsolete(found, self.facts)), self.facts))
        return list(self._shown({(one.finding, one.tool): one for one in found}.values()))

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        answers = self.facts.answers
        found = [one for one in self.raised if not answers.close(one.finding, one.tool, self.index)]
        found = with_causes(found, self.facts)
        return sorted(held_back(found, left_broken(found)), key=_order)

    def _shown(self, diagnoses: Collection[Diagnosis]) -> Iterator[Diagnosis]:
        files, ignore = self.index.project.files, self.app.settings.ignore
        wanted = [d for d in diagnoses if d.finding.rule not in ignore and not is_ignored(d, files)]
        for one in without_superseded(wanted):
            yield one if one.remedy and self._may_edit(one) else one.replace(remedy=None)

    def _may_edit(self, one: Diagnosis) -> bool:
        path = one.finding.file
        is_open = path in self.index.layout.files or isinstance(one.remedy, Migrated)
        module = self.index.project.module(path) if is_open else None
        return module is not None and not module.syntax_errors

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(map(_with_offer, self.diagnoses))

    @cached_property
    def changes(self) -> ChangedCode | None:
        """Since the baseline, if there is one."""
        from edge_sync.history.changed_symbols import ChangedCode  # not for `check`

        snapshot = self.facts.history.at_baseline
        return ChangedCode(snapshot) if snapshot else None

    @property
    def unread(self) -> tuple[str, ...]:
        return unread_files(self.facts)

    @property
    def notices(self) -> tuple[str, ...]:
        # Working these out reads files, and those that cannot be read are among the notices.
        assert self.diagnoses is not None and self.unread is not None
        found = [*self.index.notices, *unchecked(self.facts), *self._lacking_history()]
        return tuple(dict.fromkeys(found))

    def _lacking_history(self) -> Iterator[str]:
        repo = self.app.repo
        if not self.facts.history.head:
            lack = "has no commit yet" if repo else "is not in a git repository"
            yield f"the app {lack}, so {_NEED_HISTORY}"
        elif not self._since and is_cut_short(self.app, self.baseline):
            yield (
                f"this clone is shallow, so for earlier changes {_NEED_HISTORY};"
                " `git fetch --unshallow` brings them in"
            )
        if repo and repo.lacks_blobs():
            yield (
                f"this partial clone lacks old versions of files, so for those {_NEED_HISTORY};"
                " `git fetch --refetch --no-filter` brings them in"
            )


def _order(one: Diagnosis) -> tuple[int, str, int]:
    return SEVERITIES.index(one.finding.severity), one.finding.file, one.finding.line


def _with_offer(one: Diagnosis) -> Finding:
    if one.remedy is None:
        return with_answer(one.finding, one.tool)
    lead = f"{one.finding.hint}; " if one.finding.hint else ""
    if one.doubt:
        offer = f"`edge-mcp generate` suggests a fix, which needs `--unsafe` because {one.doubt}"
        return with_answer(replace(one.finding, hint=lead + offer, repair="suggested"), one.tool)
    return replace(one.finding, hint=f"{lead}`edge-mcp generate` repairs this", repair="safe")


def analyse(
    app: App, files: Files, since: str | None = None, versions: Versions | None = None
) -> Analysis:
    for rule in app.settings.ignore:
        if rule not in RULE_IDS:
            raise EdgeError(
                f"{CONFIG_FILE}: `ignore` names no rule `{rule}`; {nearest(rule, list(RULE_IDS))}"
            )
    index = index_tools(app, files, versions=versions)
    baseline = find_baseline(app, since, index.layout.paths)
    answers = Answers(app, baseline if since else None)
    return Analysis(Facts(index, History(index, baseline), answers), since)
