"""A tool requests an endpoint, or goes to a page, that the app used to serve."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.lost_strings import lost_strings
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    for lost in lost_strings(facts):
        if lost.outcome.proved and lost.had[0].serves:
            message = f"{lost.use}, which the app no longer serves"
            at, doubt = lost.message.code, lost.outcome.doubt
            yield RULE.diagnose(
                lost.tool, at, message, lost.evidence, lost.hint, lost.remedy, doubt
            )


RULE = Rule("missing-route", "error", __doc__, check)
