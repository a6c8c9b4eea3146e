"""A hint stands outside `annotations`, where browsers do not look."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import FLAT_HINTS


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.script_tools:
        for key, value in tool.flat_hints.items():
            hint = FLAT_HINTS[key].replace("destructive", "consequential")
            if value and tool.direct and hint not in tool.annotations:
                message = f"{tool.label} has `{key}` outside `annotations`, so browsers ignore it"
                advice = f"write `annotations: {{ {hint}: true }}`"
                yield RULE.diagnose(tool, tool.member(key), message, (), advice)


RULE = Rule("ignored-hint", "warning", __doc__, check)
