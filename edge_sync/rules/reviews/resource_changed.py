"""The source of a live-state resource changed."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.values import Missing
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import changed_behind, names_of, site_of
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.descriptor import Resource


def check(facts: Facts) -> Iterator[Diagnosis]:
    for resource in facts.index.resources:
        snapshot = facts.compared_with(resource)
        changed = changed_behind(resource, snapshot, facts) if snapshot else []
        evidence = [place_of(code) for code in changed]
        if gone := _first_gone(resource):
            at, what = gone, f"{gone.text}, which is gone"
        elif changed:
            at, what = site_of(resource, changed), f"{names_of(evidence)}, which changed"
        else:
            continue
        hint = "resources are never edited for you; check it by hand"
        yield RULE.diagnose(None, at, f"the resource {resource.label} reads {what}", evidence, hint)


def _first_gone(resource: Resource) -> Code | None:
    for use in resource.trace.uses:
        if isinstance(use.value, Missing) and use.value.certain:
            return use.site
    return None


RULE = Rule("resource-changed", "review", __doc__, check)
