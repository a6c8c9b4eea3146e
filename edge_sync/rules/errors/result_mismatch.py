"""A tool reads a member that the result of its operation lacks."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    return RULE.diagnose_faults(facts)


RULE = Rule("result-mismatch", "error", __doc__, check, ("code-changed",))
