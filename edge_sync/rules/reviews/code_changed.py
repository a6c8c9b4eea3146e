"""Code changed in a way that can reach a tool's result or its effects."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import ChangeBehind, questions_behind
from edge_sync.rules.facts.missing_names import lost_names
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import is_type, place_of
from edge_sync.tools.descriptor import Tool

_HINT = "check that its description, inputs and result still hold"


def check(facts: Facts) -> Iterator[Diagnosis]:
    for lost in lost_names(facts):
        is_doubtful = lost.state == "doubtful"
        if is_doubtful and lost.held and not all(map(is_type, lost.held.targets)):
            message = f"{lost.user} uses {lost.name}, which can no longer be followed into the app"
            hint = "it may now come from a package, or be added at run time"
            evidence = [place_of(code) for code in lost.held.targets]
            yield RULE.diagnose(lost.tool, lost.use.site, message, evidence, hint)
    yield from _changed(facts)


def _changed(facts: Facts) -> Iterator[Diagnosis]:
    told: set[tuple[Tool, Place]] = set()
    for tool, snapshot in facts.tools_with_news:
        for change in _open_changes(tool, snapshot, facts):
            message = f"{tool.label} relies on {change.names}, which changed"
            said = message, change.evidence, _HINT
            yield RULE.diagnose(tool, change.site, *said, revisions=change.revisions)
            told.update((tool, place) for place in change.evidence)
    for tool in facts.index.tools:
        changed = map(place_of, facts.looks.changed_since_accepted(tool))
        if places := [place for place in changed if (tool, place) not in told]:
            names = some(list(dict.fromkeys(one.symbol or one.file for one in places)), 3)
            message = f"{tool.label} relies on {names}, which changed since it was accepted"
            yield RULE.diagnose(tool, tool.member("name"), message, places, _HINT)


def _open_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> list[ChangeBehind]:
    changes = questions_behind(tool, snapshot, facts)
    if not changes:
        return []
    from edge_sync.rules.facts.adapters import unanswered  # only drift needs it

    return unanswered(tool, changes, facts)


RULE = Rule("code-changed", "review", __doc__, check)
