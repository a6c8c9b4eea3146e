"""A tool uses an export, a method or a member that the app no longer has."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.missing_names import LostName, gone_names
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    for gone in gone_names(facts):
        lost, went = gone
        if lost.kind != "module":
            verb = "calls" if lost.use.call else "uses"
            message = f"{lost.user} {verb} {lost.name}, which {_owner(lost)} {_lacks(lost)}"
            found = RULE.diagnose(
                lost.tool, lost.use.site, message, gone.evidence, went.hint, went.remedy, went.doubt
            )
            yield found._replace(altered=went.altered)


def _owner(lost: LostName) -> str:
    if lost.held and lost.kind == "member":
        return lost.held.targets[0].file
    return (lost.missing and lost.missing.home) or "the app"


def _lacks(lost: LostName) -> str:
    if lost.kind == "export":
        return "no longer exports" if lost.held else "does not export"
    return "no longer has" if lost.held else "does not have"


RULE = Rule("missing-symbol", "error", __doc__, check)
