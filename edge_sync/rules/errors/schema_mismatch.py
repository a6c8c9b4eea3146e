"""A tool's schema disagrees with the function or the endpoint that its input goes to."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    return RULE.diagnose_faults(facts)


RULE = Rule("schema-mismatch", "error", __doc__, check, ("code-changed",))
