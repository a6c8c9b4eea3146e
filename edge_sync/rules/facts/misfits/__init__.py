"""Uses of the app's values that fitted when they were written, and that a compiler now refuses.

We do not narrow types as a compiler does. So a use counts only if the same reading of an earlier
state finds that it fits.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Literal

from edge_sync.frozen import Frozen
from edge_sync.history.successors.former_targets import same_uses
from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.calls import bad_calls
from edge_sync.rules.facts.faults import faults
from edge_sync.rules.facts.misfits import meetings, needs
from edge_sync.rules.facts.misfits.replies import made_optional
from edge_sync.rules.facts.misfits.verdict import Need, Verdict
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.tokens import same_code
from edge_sync.tools.contracts.reachable import is_reachable
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use

_RULES: dict[Need, str] = {
    needs.to_be_public: "missing-symbol",
    needs.to_have_the_member: "result-mismatch",
    needs.to_be_called: "signature-mismatch",
    meetings.to_take_the_arguments: "signature-mismatch",
    meetings.to_take_the_value: "signature-mismatch",
    meetings.to_fit_its_variable: "result-mismatch",
    needs.to_be_data: "result-mismatch",
    needs.to_be_there: "result-mismatch",
    meetings.to_be_comparable: "result-mismatch",
}
_PARTS: dict[str, Literal["address", "input", "result"]] = {
    "missing-symbol": "address",
    "signature-mismatch": "input",
    "result-mismatch": "result",
}


class Misfit(Frozen):
    rule: str
    tool: Tool
    site: Code
    message: str
    evidence: tuple[Place, ...]
    difference: Difference


@fact
def misfits(facts: Facts) -> Iterator[Misfit]:
    for tool in facts.index.script_tools if facts.history.head else ():
        found: dict[object, Misfit] = {}
        for use in tool.trace.uses:
            if not use.is_type and (one := _misfit(use, tool, facts)):
                found.setdefault(one.evidence, one)
        for site, place in made_optional(tool, facts):
            found.setdefault((place,), _now_optional(tool, site, place))
        yield from found.values()


def _now_optional(tool: Tool, site: Code, place: Place) -> Misfit:
    message = f"{tool.label} counts on {site.text}, which may now be missing"
    places = place_of(site), place
    difference = Difference("result", (site.text,), "type", "required", "optional", True, places)
    return Misfit("result-mismatch", tool, site, message, (place,), difference)


def _misfit(use: Use, tool: Tool, facts: Facts) -> Misfit | None:
    for need, rule in _RULES.items():
        now = need(use, tool)
        evidence = _in_the_app(now, use, tool) if now and now.said else ()
        if not now or not evidence or _is_reported(use, tool, facts):
            continue
        then = _when_it_fitted(need, use, tool, facts)
        if change := then and now.change_from(then):
            path, places = (use.member.name or use.site.text,), (place_of(use.site), evidence[0])
            difference = Difference(_PARTS[rule], path, "type", *change, True, places)
            return Misfit(rule, tool, use.site, f"{tool.label} {now.said}", evidence, difference)
    return None


def _in_the_app(verdict: Verdict, use: Use, tool: Tool) -> tuple[Place, ...]:
    declared = (code or use.member.code for code in verdict.places)
    places = tuple(place_of(code) for code in declared if code and not _is_its_own(code, tool))
    return places if is_reachable(use.site, use.env) else ()


def _is_its_own(code: Code, tool: Tool) -> bool:
    return tool.owns(code) or any(piece.contains(code) for piece in tool.trace.pieces)


def _is_reported(use: Use, tool: Tool, facts: Facts) -> bool:
    """By a contract or a lost name, which say more."""
    sites = [gone.lost.use.site for gone in gone_names(facts)]
    sites += [bad.use.site for bad in bad_calls(facts)]
    for fault in faults(facts):
        if fault.tool is tool and any(one.breaking for one in fault.differences):
            sites.append(fault.exchange.site)
        if fault.tool is tool and fault.rule == "result-mismatch":
            sites += chain(*fault.exchange.reads.values())
    return not {use.site, use.call}.isdisjoint(sites)


def _when_it_fitted(need: Need, use: Use, tool: Tool, facts: Facts) -> Verdict | None:
    for snapshot in facts.history.earlier(use.site, True):
        old = snapshot.tool(tool)
        uses = same_uses(snapshot, tool, use)
        alike = [one for one in uses if same_code(one.site.parent, use.site.parent)]
        verdicts = [verdict for one in alike if old and (verdict := need(one, old))]
        if verdicts and not any(one.said for one in verdicts):
            return verdicts[0]
    return None
