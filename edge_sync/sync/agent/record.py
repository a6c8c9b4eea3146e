"""What a run adds to the review log."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from edge_sync.history.reviews.answers import key_of
from edge_sync.history.reviews.review_log import Answer, Look, ReviewLog
from edge_sync.rules.run import Analysis
from edge_sync.sync.agent.verdicts import Result
from edge_sync.sync.pairs import pair_tools
from edge_sync.tools.descriptor import Tool


def with_results(given: Analysis, final: Analysis, results: Sequence[Result]) -> ReviewLog:
    """The log once these reviews were asked. `given` has the repairs, `final` the agent's edits."""
    log = given.facts.answers.log
    waiting, judged = list(log.waiting), list(log.judged)
    for old, new in pair_tools(given.index, final.index):
        since = old and given.facts.looks.last(old)
        if not (old and new and since):
            continue
        own = [each for each in results if each.review.tool is old]
        version = final.facts.looks.edits.version(new)
        is_edited = version != given.facts.looks.edits.version(old)
        look = Look(key_of(new), version, since)
        if _closes_all(given, old, own, is_edited):
            waiting = _without(waiting, look)
            judged = [*_without(judged, look), replace(look, since=given.facts.history.head or "")]
        elif is_edited and (own or _is_cut_by_since(given, old)):
            waiting = [*_without(waiting, look), look]
    return replace(log, answers=_answers(results, log.answers), waiting=waiting, judged=judged)


def _closes_all(given: Analysis, tool: Tool, own: list[Result], is_edited: bool) -> bool:
    if not own or any(each.is_open for each in own) or _is_cut_by_since(given, tool):
        return False
    # A look outlasts repairs, so it would outlast the undoing of a fix that is no more than one.
    return is_edited or all(each.answer and each.answer.verdict == "holds" for each in own)


def _is_cut_by_since(given: Analysis, tool: Tool) -> bool:
    snapshot = given.facts.compared_with(tool)
    return snapshot is not None and snapshot.commit != given.facts.looks.last(tool)


def _without(looks: list[Look], like: Look) -> list[Look]:
    return [one for one in looks if (one.tool, one.definition) != (like.tool, like.definition)]


def _answers(results: Sequence[Result], earlier: list[Answer]) -> list[Answer]:
    new = []
    for each in results:
        # A fix that is tied to no tool would go on counting after it was undone.
        if each.answer and (each.tool or each.answer.verdict != "fixed"):
            new.append(each.answer)
    return new + [answer for answer in earlier if answer not in new]
