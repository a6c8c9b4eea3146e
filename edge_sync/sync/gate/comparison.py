"""Which of the conditions before an edit no longer hold after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from edge_sync.infer.values import Missing
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.tools.guards.questions import Check, Question, members

Keeps = Callable[[Question, Question], bool]


def first_lost(
    proposal: Proposal,
    old_ways: Sequence[list[Check]],
    new_ways: Sequence[list[Check]],
    keeps: Keeps = Question.is_kept_by,
) -> Check | None:
    """A check that one of the new ways gets round. Each must be as strict as some old way."""
    for new in new_ways if old_ways else ():
        losses = [_lost(proposal, old, new, keeps) for old in old_ways]
        if all(losses):
            return min(losses, key=len)[0]
    return None


def _lost(proposal: Proposal, old: list[Check], new: list[Check], keeps: Keeps) -> list[Check]:
    def implies(now: Check, was: Check) -> bool:
        return all(any(keeps(question, answer) for question in was) for answer in now)

    def was_there(now: Check) -> bool:
        return any(implies(now, was) and implies(was, now) for was in old)

    fresh = [now for now in new if not was_there(now)]
    lost = []
    for was in old:
        if any(implies(now, was) for now in new):
            continue
        if not any(_may_replace(proposal, was, now) for now in fresh):
            lost.append(was)
    return lost


def _may_replace(proposal: Proposal, was: Check, now: Check) -> bool:
    """A check may follow the app: what it asked is gone or has changed, and it still asks."""
    if len(now) > len(was) or not any(question.sources for question in now):
        return False
    return any(_has_moved_on(proposal, question) for question in was)


def _has_moved_on(proposal: Proposal, question: Question) -> bool:
    facts = proposal.before.facts
    if not proposal.lost_names.isdisjoint(question.words):
        return True
    baseline = facts.history.at_baseline
    for member in members(question, proposal.readers[0]):
        if isinstance(member.load(), Missing):
            return True
        code = member.code
        if (
            baseline
            and code
            and not facts.index.is_own(code)
            and facts.history.has_changed(code, baseline)
        ):
            return True
    return False
