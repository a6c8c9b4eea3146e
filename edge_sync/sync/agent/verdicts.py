"""The reviews that an agent is asked, and what its verdicts are worth once the gate has ruled."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from edge_sync.history.reviews.answers import Question, definition_of
from edge_sync.history.reviews.review_log import Answer
from edge_sync.report.generated import Verdict
from edge_sync.report.results import Finding, Judgement
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.pairs import pair_tools
from edge_sync.tools.descriptor import Tool

# Analysis stops raising these once the tool is edited, whether or not the edit answers them.
_ENDED_BY_ANY_EDIT = ("code-changed", "contract-changed", "usage-changed")
_NO_FIX = "its fix was refused, withdrawn or never made. The agent said: "


@dataclass(frozen=True)
class Review:
    finding: Finding
    tool: Tool | None
    question: Question


@dataclass(frozen=True)
class Result:
    """What became of one review."""

    review: Review
    tool: Tool | None  # as the run leaves it
    answer: Answer | None = None  # the verdict, if it is true of the files that the run leaves
    verdict: Verdict | None = None  # for the report

    @property
    def is_open(self) -> bool:
        return self.answer is None or self.answer.verdict == "stale"


def open_reviews(analysis: Analysis) -> list[Review]:
    return [
        Review(finding, one.tool, Question.of(finding, one.tool, analysis.index))
        for one, finding in zip(analysis.diagnoses, analysis.findings, strict=True)
        if finding.severity == "review"
    ]


def answers_about(
    given: Analysis, edited: Analysis, said: Mapping[str, tuple[Judgement, str]]
) -> dict[str, Answer]:
    """Tie each verdict, by its review's id, to the tool as the agent had it when it spoke."""
    successors = dict(pair_tools(given.index, edited.index))
    secrets = Secrets(given.app.settings.env)
    answers = {}
    for review in open_reviews(given):
        asked = review.question
        if asked.id in said:
            definition = definition_of(review.tool and successors[review.tool], edited.index)
            verdict, reason = said[asked.id]
            code = sorted(asked.code)
            answers[asked.id] = Answer(asked.tool, definition, code, verdict, secrets.mask(reason))
    return answers


def results(given: Analysis, final: Analysis, answers: Mapping[str, Answer]) -> list[Result]:
    """For each review in `given`. `final` has those of the agent's edits that are applied."""
    successors = dict(pair_tools(given.index, final.index))
    still_asked = {review.question for review in open_reviews(final)}
    found = []
    for review in open_reviews(given):
        result = Result(review, review.tool and successors[review.tool])
        if answer := answers.get(review.question.id):
            definition = definition_of(result.tool, final.index)
            result = _weighed(result, answer, definition, review.question in still_asked)
        found.append(result)
    return found


def _weighed(result: Result, answer: Answer, definition: str, is_still_asked: bool) -> Result:
    review = result.review
    verdict = Verdict(review.finding.tool, review.finding.cause, answer.verdict, answer.reason)
    is_as_judged = definition == answer.definition
    is_changed = definition != review.question.definition if review.tool else not is_still_asked
    if answer.verdict == "fixed" and not (is_as_judged and is_changed):
        unfixed = replace(verdict, verdict="stale", reason=_NO_FIX + answer.reason)
        return replace(result, verdict=unfixed)
    if answer.verdict == "holds" and not is_as_judged:
        return result
    return replace(result, answer=replace(answer, definition=definition), verdict=verdict)


def remaining(final: Analysis, outcomes: Sequence[Result]) -> list[Finding]:
    """The findings that a later `check` will have."""
    closing = [each.answer for each in outcomes if each.answer and not each.is_open]
    closed = {each.finding for each in open_reviews(final) if each.question.answer_in(closing)}
    left = [finding for finding in final.findings if finding not in closed]
    return [*left, *_hidden_by_edits(final, outcomes)]


def _hidden_by_edits(final: Analysis, outcomes: Sequence[Result]) -> Iterator[Finding]:
    raised = {(one.finding.rule, one.tool) for one in final.diagnoses}
    for each in outcomes:
        finding = each.review.finding
        is_hidden = finding.rule in _ENDED_BY_ANY_EDIT and (finding.rule, each.tool) not in raised
        if each.is_open and each.tool and is_hidden:
            yield finding


def earlier_verdicts(analysis: Analysis) -> list[Verdict]:
    """Why the reviews that an earlier run found `stale` are open."""
    verdicts = []
    for one in analysis.diagnoses:
        finding = one.finding
        if answer := analysis.facts.answers.to(finding, one.tool, analysis.index):
            verdicts.append(Verdict(finding.tool, finding.cause, answer.verdict, answer.reason))
    return verdicts
