"""A description runs past Chrome's budget."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule

MAX_DESCRIPTION = 500
MAX_INPUT_DESCRIPTION = 150


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        long = []
        if tool.description and len(tool.description) > MAX_DESCRIPTION:
            long.append(f"its description has {len(tool.description)} characters")
        for path, field in tool.schema.fields.items():
            text = field.schema.get("description")
            if isinstance(text, str) and len(text) > MAX_INPUT_DESCRIPTION:
                long.append(f"that of {'.'.join(path)} has {len(text)}")
        if long:
            message = f"{tool.label} runs past Chrome's budget: {some(long, 2)}"
            hint = f"keep to {MAX_DESCRIPTION} for a tool and {MAX_INPUT_DESCRIPTION} for an input"
            yield RULE.diagnose(tool, tool.member("description"), message, (), hint)


RULE = Rule("long-description", "warning", __doc__, check)
