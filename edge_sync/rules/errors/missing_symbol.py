"""A tool uses an export, a method or a member that the app no longer has."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.remedies import Renamed
from edge_sync.report.difference import Difference
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.missing_names import GoneName, LostName, gone_names
from edge_sync.rules.facts.unsupplied import Unsupplied, unsupplied
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import place_of


def check(facts: Facts) -> Iterator[Diagnosis]:
    by_name: dict[object, list[GoneName]] = {}
    for gone in gone_names(facts):
        lost = gone.lost
        if lost.kind != "module":
            home = tuple(gone.evidence) if lost.kind == "member" else lost.use.origin
            by_name.setdefault((lost.tool, lost.name, home), []).append(gone)
    for same in by_name.values():
        yield _diagnose(sorted(same, key=lambda gone: gone.lost.use.site.start))
    yield from RULE.diagnose_faults(facts)
    yield from map(_diagnose_unsupplied, unsupplied(facts))


def _diagnose_unsupplied(one: Unsupplied) -> Diagnosis:
    verb = "calls" if one.use.call else "uses"
    message = (
        f"{one.tool.label} {verb} {one.use.member.name}, which {one.holder.file} does not pass"
    )
    return RULE.diagnose(one.tool, one.use.site, message, [place_of(one.holder)])


def _diagnose(same: list[GoneName]) -> Diagnosis:
    """One finding for a member, however often the tool spells it."""
    lost, went = first = same[0]
    verb = "calls" if lost.use.call else "uses"
    message = f"{lost.user} {verb} {lost.name}, which {_owner(lost)} {_lacks(lost)}"
    remedy = went.remedy
    if isinstance(remedy, Renamed):
        others = (gone.destination.remedy for gone in same[1:])
        remedy = remedy._replace(others=tuple(o.site for o in others if isinstance(o, Renamed)))
    doubt = max(gone.destination.doubt for gone in same)
    said = message, first.evidence, went.hint, remedy, doubt
    return RULE.diagnose(lost.tool, lost.use.site, *said, differences=_differences(lost))


def _differences(lost: LostName) -> list[Difference]:
    """A field that is read, unlike a function, is a part of the code that gives it."""
    if lost.kind != "member" or lost.use.call or not lost.held:
        return []
    places = place_of(lost.use.site), place_of(lost.held.targets[0])
    return [Difference("result", (lost.name,), "field", "present", None, True, places)]


def _owner(lost: LostName) -> str:
    if lost.held and lost.kind == "member":
        return lost.held.targets[0].file
    return (lost.missing and lost.missing.home) or "the app"


def _lacks(lost: LostName) -> str:
    if lost.kind == "export":
        return "no longer exports" if lost.held else "does not export"
    return "no longer has" if lost.held else "does not have"


RULE = Rule("missing-symbol", "error", __doc__, check, ("code-changed",))
