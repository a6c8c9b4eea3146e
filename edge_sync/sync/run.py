"""What a run of `generate` has made so far, and its report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from edge_sync import engines
from edge_sync.history.reviews.review_log import AgentRun
from edge_sync.repair.run import Repaired
from edge_sync.report.generated import Edits, GenerateResult, Suggestion, Usage, Verdict
from edge_sync.report.results import SEVERITIES, Finding
from edge_sync.report.text import count, some
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import suggestions
from edge_sync.sync.agent import verdicts
from edge_sync.sync.agent.review import Errand, is_first_run, named_files
from edge_sync.sync.agent.scope import Scope
from edge_sync.sync.changes import describe

if TYPE_CHECKING:
    from edge_sync.sync.agent.consult import Unfinished, Work


@dataclass(frozen=True)
class Run:
    engine: str
    errand: Errand
    scope: Scope
    found: Analysis  # of the working tree
    repaired: Repaired
    notices: tuple[str, ...] = ()
    refused_repairs: tuple[str, ...] = ()
    work: Work | None = None  # the agent's, on top of the repairs
    unfinished: Unfinished | None = None  # in place of `work`, if the engine failed
    earlier: AgentRun | None = None  # the run that has already judged all this

    @classmethod
    def begin(cls, engine: str, found: Analysis, full: bool, scope: Scope) -> Run:
        # With no history, nothing tells an agent which code is new.
        full = full or (found.baseline is None and engine != engines.BUILTIN)
        errand: Errand = "first" if is_first_run(found) else "full" if full else "drift"
        return cls(engine, errand, scope, found, Repaired({}, (), found))

    def noting(self, *notices: str) -> Run:
        return replace(self, notices=self.notices + notices)

    @property
    def accepted(self) -> Work | None:
        return self.work if self.work and not self.work.ruling.refusals else None

    @property
    def edits(self) -> Edits:
        edits = {**self.repaired.edits, **(self.accepted.edits if self.accepted else {})}
        return {path: new for path, new in edits.items() if new != self.found.app.tree.read(path)}

    @property
    def analysis(self) -> Analysis:
        """Of the working tree with `edits` on top."""
        return self.accepted.ruling.analysis if self.accepted else self.repaired.analysis

    @cached_property
    def results(self) -> list[verdicts.Result]:
        """What became of each review, in a run that has edited a tool or asked an agent."""
        if not self.work and not self.edits:
            return []
        answers = self.work.answers if self.work else {}
        return verdicts.results(self.repaired.analysis, self.analysis, answers)

    @property
    def unanswered(self) -> int:
        if not self.work:
            return 0
        asked = (each for each in self.results if self.scope.covers(each.review.finding))
        return sum(each.answer is None for each in asked)


def report(run: Run, since: str | None) -> GenerateResult:
    says = run.accepted.outcome.summary.reasons if run.accepted else {}
    result = replace(
        describe(run.found, run.analysis, run.edits, run.repaired, says),
        engine=run.engine,
        findings=_remaining(run),
        old_warnings=_old_warnings(run),
        reviewed=bool(run.accepted or run.earlier) and not run.unanswered,
        verdicts=_verdicts(run),
        suggestions=_suggestions(run, since),
        refusals=run.refused_repairs,
        next_step=_next_step(run),
        notices=tuple(dict.fromkeys(_notices(run))),
    )
    if work := run.work:
        used = work.outcome.usage
        result = replace(
            result,
            usage=Usage(used.input_tokens, used.output_tokens, used.cost_usd),
            flags=work.outcome.summary.flags,
            dropped=work.dropped,
            refusals=result.refusals + work.ruling.reasons,
        )
    return Secrets(run.found.app.settings.env).mask(result)


def _remaining(run: Run) -> tuple[Finding, ...]:
    left = verdicts.remaining(run.analysis, run.results)
    if run.earlier and not run.earlier.has_verdicts:
        left = [finding for finding in left if finding.severity != "review"]
    left += run.accepted.ruling.findings if run.accepted else ()
    return tuple(sorted(left, key=lambda finding: SEVERITIES.index(finding.severity)))


def _old_warnings(run: Run) -> tuple[Finding, ...]:
    """Known by their words, since the edits may have moved them."""
    before = {(one.rule, one.message) for one in run.found.findings if one.severity == "warning"}
    return tuple(one for one in run.analysis.findings if (one.rule, one.message) in before)


def _verdicts(run: Run) -> tuple[Verdict, ...]:
    if not run.work:
        return tuple(verdicts.earlier_verdicts(run.analysis))
    return tuple(each.verdict for each in run.results if each.verdict)


def _suggestions(run: Run, since: str | None) -> tuple[Suggestion, ...]:
    """Less those that the agent's work has settled, or would no longer fit."""
    edited = run.accepted.edits.keys() if run.accepted else set()
    left = {(finding.rule, finding.file) for finding in _remaining(run)}
    standing = tuple(
        one
        for one in run.repaired.suggestions
        if (one.rule, one.file) in left and edited.isdisjoint(one.edits)
    )
    options = [f"--file={path}" for path in named_files(run.found.app)]
    options += [f"--since={since}"] if since else []
    return tuple(suggestions.shown(run.repaired.replace(suggestions=standing), options))


def _next_step(run: Run) -> str | None:
    index = run.analysis.index
    new = {path for path in run.edits if run.found.app.tree.read(path) is None}
    if created := sorted(new.intersection(index.layout.registrars)):
        return f"import {some(created)} once, from the file that starts your app in the browser"
    tools = (tool for tool in index.tools if tool.file in new and not index.registrar_of(tool))
    if unused := sorted({t.file for t in tools if not index.project.importers(t.file)}):
        return f"nothing imports {some(unused)}; register what is new there with your other tools"
    return None


def _notices(run: Run) -> Iterator[str]:
    settings = run.found.app.settings
    yield from (*settings.notices, *run.notices, *run.analysis.notices)
    if unlinked := [tool.label for tool in run.analysis.index.tools if not tool.links]:
        yield f"not linked to app code, so not checked against it: {some(unlinked)}"
    if run.work:
        yield from run.work.notices
        yield from (f"the agent was not allowed to {act}" for act in run.work.outcome.denials)
    if run.unanswered:
        yield f"{count(run.unanswered, 'review')} left open with no answer; the next run asks again"
    if run.engine == engines.BUILTIN:
        yield from _without_an_agent(run)


def _without_an_agent(run: Run) -> Iterator[str]:
    if not run.found.app.settings.engine:
        setup = engines.load(engines.DEFAULT).SETUP
        yield f"only the repairs that need no model ran; to turn an agent on, {setup}"
    elif run.errand == "full":
        yield "--full asks for an agent's audit, and the builtin engine has no agent"
