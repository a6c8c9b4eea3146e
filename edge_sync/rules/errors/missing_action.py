"""A tool dispatches an action type that the app used to handle, or that its type lacks."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.calls import bad_calls
from edge_sync.rules.facts.lost_strings import lost_strings
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import place_of


def check(facts: Facts) -> Iterator[Diagnosis]:
    for lost in lost_strings(facts):
        if lost.outcome.proved and not lost.had[0].serves:
            message = f"{lost.use}, which the app no longer handles"
            at, doubt = lost.message.code, lost.outcome.doubt
            yield RULE.diagnose(
                lost.tool, at, message, lost.evidence, lost.hint, lost.remedy, doubt
            )
    for bad in bad_calls(facts):
        if action := bad.unknown_action:
            message = (
                f"{bad.tool.label} dispatches {action.name}, which the app's action type lacks"
            )
            evidence = [place_of(action.wanted.code)] if action.wanted.code else []
            yield RULE.diagnose(bad.tool, action.code, message, evidence)


RULE = Rule("missing-action", "error", __doc__, check)
