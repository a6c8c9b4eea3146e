"""A tool dispatches an action type that the app used to handle, or that its type lacks."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.lost_strings import lost_strings
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    for lost in lost_strings(facts):
        if lost.outcome.proved and not lost.had[0].serves:
            message = f"{lost.use}, which the app no longer handles"
            at, doubt = lost.message.code, lost.outcome.doubt
            yield RULE.diagnose(
                lost.tool, at, message, lost.evidence, lost.hint, lost.remedy, doubt
            )
    yield from RULE.diagnose_faults(facts)


RULE = Rule("missing-action", "error", __doc__, check)
