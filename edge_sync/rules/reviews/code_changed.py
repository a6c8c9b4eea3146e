"""Code that a tool reaches changed in more than formatting and comments."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import changed_behind, names_of, site_of
from edge_sync.rules.facts.missing_names import lost_names
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.descriptor import Tool


def check(facts: Facts) -> Iterator[Diagnosis]:
    for lost in lost_names(facts):
        if lost.state == "doubtful" and lost.held:
            message = f"{lost.user} uses {lost.name}, which can no longer be followed into the app"
            hint = "it may now come from a package, or be added at run time"
            evidence = [place_of(code) for code in lost.held.targets]
            yield RULE.diagnose(lost.tool, lost.use.site, message, evidence, hint)
    for tool, snapshot in facts.tools_with_news:
        if changed := changed_behind(tool, snapshot, facts):
            yield relies_on(tool, site_of(tool, changed), [place_of(code) for code in changed])


def relies_on(tool: Tool, at: Code, changed: list[Place]) -> Diagnosis:
    message = f"{tool.label} relies on {names_of(changed)}, which changed"
    hint = "check that its description, inputs and result still hold"
    return RULE.diagnose(tool, at, message, changed, hint)


RULE = Rule("code-changed", "review", __doc__, check)
