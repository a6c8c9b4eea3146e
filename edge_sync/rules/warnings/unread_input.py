"""The schema offers an input that nothing reads."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    return RULE.diagnose_faults(facts)


RULE = Rule("unread-input", "warning", __doc__, check)
