"""A tool's input schema is not JSON Schema, or is not where browsers look for it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import SCHEMA_KEYS, Tool, first_of
from edge_sync.tools.validity import schema_problem


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        if "inputSchema" not in tool.made.struct.members:
            yield from _under_another_key(tool)
        elif problem := schema_problem(tool.schema.json):
            message = f"the schema of {tool.label} is invalid {problem}"
            yield RULE.diagnose(tool, tool.member(*SCHEMA_KEYS), message)


def _under_another_key(tool: Tool) -> Iterator[Diagnosis]:
    schema = first_of(tool.made.struct, SCHEMA_KEYS)
    if schema and tool.made.struct.closed and tool.schema.fields and tool.direct:
        message = f"{tool.label} has its schema under `{schema.name}`, so agents see no inputs"
        yield RULE.diagnose(tool, tool.member(schema.name), message, (), "name it `inputSchema`")


RULE = Rule("invalid-schema", "error", __doc__, check)
