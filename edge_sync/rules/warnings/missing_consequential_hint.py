"""A tool has `destructiveHint` alone, which browsers drop."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        hints = tool.annotations
        if hints.get("destructiveHint") and not hints.get("consequentialHint"):
            message = f"{tool.label} has destructiveHint alone, which browsers drop"
            hint = "add `consequentialHint: true`"
            yield RULE.diagnose(tool, tool.member("annotations"), message, (), hint)


RULE = Rule("missing-consequential-hint", "warning", __doc__, check)
