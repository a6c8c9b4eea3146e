"""A tool's input schema is not JSON Schema."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import SCHEMA_KEYS
from edge_sync.tools.validity import schema_problem


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        if "inputSchema" not in tool.made.struct.members:
            continue
        if problem := schema_problem(tool.schema.json):
            message = f"the schema of {tool.label} is invalid {problem}"
            yield RULE.diagnose(tool, tool.member(*SCHEMA_KEYS), message)


RULE = Rule("invalid-schema", "error", __doc__, check)
