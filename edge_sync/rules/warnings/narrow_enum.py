"""An enum offers fewer values than the app's type takes, and was not a copy of it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    return RULE.diagnose_faults(facts)


RULE = Rule("narrow-enum", "warning", __doc__, check)
