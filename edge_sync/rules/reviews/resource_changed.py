"""The source of a live-state resource changed."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.values import Missing
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import questions_behind
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Resource


def check(facts: Facts) -> Iterator[Diagnosis]:
    hint = "resources are never edited for you; check it by hand"
    for resource in facts.index.resources:
        lead = f"the resource {resource.label} reads"
        if gone := _first_gone(resource):
            yield RULE.diagnose(None, gone, f"{lead} {gone.text}, which is gone", hint=hint)
        elif snapshot := facts.compared_with(resource):
            for change in questions_behind(resource, snapshot, facts):
                said = f"{lead} {change.names}, which changed", change.evidence, hint
                yield RULE.diagnose(None, change.site, *said, revisions=change.revisions)


def _first_gone(resource: Resource) -> Code | None:
    for use in resource.trace.uses:
        if isinstance(use.value, Missing) and use.value.certain:
            return use.site
    return None


RULE = Rule("resource-changed", "review", __doc__, check)
