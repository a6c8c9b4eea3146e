"""A tool uses an endpoint or a page that the app used to serve, or a method that it does not."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults import faults
from edge_sync.rules.facts.lost_strings import LostString, lost_strings
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    wrong_methods = [one for one in faults(facts) if one.rule == RULE.id]
    for lost in filter(_is_proved, lost_strings(facts)):
        same = [one for one in wrong_methods if (one.at,) == lost.message.calls[:1]]
        # A handler that moved to another path says more than the methods that are left.
        if lost.remedy or not same:
            wrong_methods = [one for one in wrong_methods if one not in same]
            message = f"{lost.use}, which the app no longer serves"
            at, doubt = lost.message.code, lost.outcome.doubt
            yield RULE.diagnose(
                lost.tool, at, message, lost.evidence, lost.hint, lost.remedy, doubt
            )
    yield from map(RULE.diagnose_fault, wrong_methods)


def _is_proved(lost: LostString) -> bool:
    return lost.outcome.proved and lost.had[0].serves


RULE = Rule("missing-route", "error", __doc__, check, ("code-changed",))
