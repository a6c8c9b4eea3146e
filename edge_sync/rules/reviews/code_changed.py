"""Code changed in a way that can reach a tool's result or its effects."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import changes_behind
from edge_sync.rules.facts.missing_names import lost_names
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import place_of


def check(facts: Facts) -> Iterator[Diagnosis]:
    for lost in lost_names(facts):
        if lost.state == "doubtful" and lost.held:
            message = f"{lost.user} uses {lost.name}, which can no longer be followed into the app"
            hint = "it may now come from a package, or be added at run time"
            evidence = [place_of(code) for code in lost.held.targets]
            yield RULE.diagnose(lost.tool, lost.use.site, message, evidence, hint)
    for tool, snapshot in facts.tools_with_news:
        for change in changes_behind(tool, snapshot, facts):
            message = f"{tool.label} relies on {change.names}, which changed"
            hint = "check that its description, inputs and result still hold"
            said = message, change.evidence, hint
            yield RULE.diagnose(tool, change.site, *said, revisions=change.revisions)


RULE = Rule("code-changed", "review", __doc__, check)
