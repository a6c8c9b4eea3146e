"""An enum offers fewer values than the app's type takes, and was not a copy of it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.inputs import enum_fits
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    yield from RULE.diagnose_faults(facts)
    for fit in enum_fits(facts):
        if fit.lacking and not fit.refused and not fit.was_copy:
            yield RULE.diagnose(fit.tool, fit.at, fit.shortfall, fit.handover.evidence)


RULE = Rule("narrow-enum", "warning", __doc__, check)
