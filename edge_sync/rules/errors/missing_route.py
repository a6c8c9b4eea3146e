"""A tool uses an endpoint or a page that the app used to serve, or a method that it does not."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults import faults
from edge_sync.rules.facts.lost_strings import lost_strings
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    wrong_methods = {one.exchange.site for one in faults(facts) if one.rule == RULE.id}
    followed = set()
    for lost in lost_strings(facts):
        site = lost.message.calls[0] if lost.message.calls else None
        # A handler that moved to another path says more than the methods that are left.
        if (
            lost.outcome.proved
            and lost.had[0].serves
            and (lost.remedy or site not in wrong_methods)
        ):
            followed.add(site)
            message = f"{lost.use}, which the app no longer serves"
            at, doubt = lost.message.code, lost.outcome.doubt
            yield RULE.diagnose(
                lost.tool, at, message, lost.evidence, lost.hint, lost.remedy, doubt
            )
    for fault in faults(facts):
        if fault.rule == RULE.id and fault.at not in followed:
            yield RULE.diagnose_fault(fault)


RULE = Rule("missing-route", "error", __doc__, check, ("code-changed",))
