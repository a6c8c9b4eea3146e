"""What a run adds to the review log."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from edge_sync.history.reviews.answers import definition_of, key_of
from edge_sync.history.reviews.review_log import Answer, ReviewLog, Waiting
from edge_sync.rules.run import Analysis
from edge_sync.sync.agent.verdicts import Result
from edge_sync.sync.pairs import pair_tools
from edge_sync.tools.descriptor import Tool


def with_results(
    found: Analysis, given: Analysis, final: Analysis, results: Sequence[Result], sees_all: bool
) -> ReviewLog:
    """The log once these reviews were asked. `sees_all` is false where `--since` hid older ones.

    `found` is the working tree, `given` has the repairs, and `final` the agent's edits too.
    """
    log = found.facts.answers.log
    waiting = {(each.tool, each.definition): each.since for each in log.waiting}
    for original, own in _by_tool(found, given, results).items():
        snapshot = found.facts.compared_with(original)
        if not snapshot:
            continue
        before = key_of(original), definition_of(original, found.index)
        after = key_of(own[0].tool), definition_of(own[0].tool, final.index)
        # The tool as it was keeps waiting too, for its edit may be thrown away.
        since = waiting.setdefault(before, snapshot.commit)
        if sees_all and not any(each.is_open for each in own):
            waiting.pop(after, None)
        else:
            waiting[after] = since
    return replace(
        log,
        answers=_answers(results, log.answers),
        waiting=[Waiting(*version, since) for version, since in waiting.items()],
    )


def _by_tool(
    found: Analysis, given: Analysis, results: Sequence[Result]
) -> dict[Tool, list[Result]]:
    """By the tool as the working tree has it."""
    originals = {new: old for old, new in pair_tools(found.index, given.index) if new}
    grouped: dict[Tool, list[Result]] = {}
    for each in results:
        if original := each.review.tool and originals[each.review.tool]:
            grouped.setdefault(original, []).append(each)
    return grouped


def _answers(results: Sequence[Result], earlier: list[Answer]) -> list[Answer]:
    new = []
    for each in results:
        # A fix that is tied to no tool would go on counting after it was undone.
        if each.answer and (each.tool or each.answer.verdict != "fixed"):
            new.append(each.answer)
    return new + [answer for answer in earlier if answer not in new]
