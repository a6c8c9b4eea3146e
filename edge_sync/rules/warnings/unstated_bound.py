"""The app limits an input, and the schema does not tell the agent."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    return RULE.diagnose_faults(facts)


RULE = Rule("unstated-bound", "warning", __doc__, check)
