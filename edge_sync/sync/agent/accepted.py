"""The changes that a person has answered with `accept`, and that need no agent."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.changed_symbols import IMPORTS, Change
from edge_sync.history.reviews.answers import Answers
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis
from edge_sync.rules.run import Analysis
from edge_sync.syntax.module import whole_offsets


def unaccepted_changes(analysis: Analysis) -> Iterator[Change]:
    """For an app with no open review. A change that never raised one is among these."""
    changed = analysis.changes
    if changed is None or not changed.files:
        return
    reviews = _accepted_reviews(analysis)
    for path in changed.files:
        changes = changed.in_file(path)
        left = [one for one in changes if not any(_is_about(review, one) for review in reviews)]
        # Imports serve the rest of their file.
        if left == changes or any(one.symbol != IMPORTS for one in left):
            yield from left


def _accepted_reviews(analysis: Analysis) -> list[Diagnosis]:
    """A record keeps only digests, so these are the reviews that there would be with no record."""
    facts = analysis.facts
    if not facts.answers.records:
        return []
    answers = Answers(analysis.app, facts.answers.since, facts.answers.log, records={})
    unanswered = Analysis(Facts(facts.index, facts.history, answers), None)
    return [one for one in unanswered.diagnoses if one.finding.severity == "review"]


def _is_about(review: Diagnosis, change: Change) -> bool:
    """The code that the review cites, what its tool reaches beside that, or a changed use of it."""
    evidence = review.finding.evidence
    if any(map(change.holds, evidence)):
        return True
    is_reached = review.tool is not None and review.tool.label in change.tools
    if (is_reached or change.after is None) and change.file in {at.file for at in evidence}:
        return True
    if review.tool and change.before is None:  # a new feature, whatever it calls
        return False
    return any(_names(change, place.symbol) for place in evidence)


def _names(change: Change, symbol: str) -> bool:
    old, new = (set((side or "").splitlines()) for side in (change.before, change.after))
    lines, name = "\n".join(old ^ new).encode(errors="replace"), symbol.rpartition(".")[2]
    return bool(name) and any(True for _ in whole_offsets(lines, name))
