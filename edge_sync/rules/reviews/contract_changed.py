"""What an operation takes, gives or does has changed in a way that breaks nothing."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.report.text import in_brief
from edge_sync.report.wording import as_change
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import changes_behind
from edge_sync.rules.facts.changes import contract_changes
from edge_sync.rules.facts.changes.change import Change
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool

_HINTS = {
    "input": "check whether the tool's inputs should follow",
    "result": "check that the tool's result and its description still hold",
    "effect": "check that the tool's description and its hints still hold",
}


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool, snapshot in facts.tools_with_news:
        for change in contract_changes(tool, snapshot, facts):
            yield _diagnose(tool, change, snapshot, facts)


def _diagnose(tool: Tool, change: Change, snapshot: Snapshot, facts: Facts) -> Diagnosis:
    name, site, differences, places = change
    evidence = [*places, *(place for one in differences if (place := one.places[1]))]
    # It stands in for the review of this code, so an answer must lapse when that changes again.
    own = list(evidence)
    for one in changes_behind(tool, snapshot, facts):
        if any(_holds(piece.code, place) for piece in one.pieces for place in own):
            evidence += one.evidence
    said = in_brief(map(as_change, differences))
    message = f"{tool.label} uses {name}, which changed: {said}"
    hint = _HINTS[differences[0].part]
    return RULE.diagnose(tool, site, message, evidence, hint, differences=differences)


def _holds(code: Code, place: Place) -> bool:
    return code.file == place.file and 0 <= place.line - code.line <= code.raw.count(b"\n")


RULE = Rule("contract-changed", "review", __doc__, check, ("code-changed",))
