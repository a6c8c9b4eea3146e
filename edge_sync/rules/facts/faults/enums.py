"""Enums that a tool looks at before it sends them, and values that no `switch` has a case for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from edge_sync.contract.diff import diff
from edge_sync.contract.model import Contract, Field, Fields, Path
from edge_sync.report.difference import Difference
from edge_sync.report.wording import lacking
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.fault import input_at
from edge_sync.syntax.module import whole_offsets
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.offered import field_at, offered_fields
from edge_sync.tools.contracts.readers import exchanges_like
from edge_sync.tools.descriptor import Tool


def checked_enums(tool: Tool, exchange: Exchange) -> Iterator[Difference]:
    """The values that they name may never get past the tool's check."""
    for path, sent in exchange.tool.inputs.known.items():
        taken, given = exchange.app.inputs.known.get(path, Field()), input_at(exchange, path)
        if given and "enum" in taken.schema and "enum" not in sent.schema:
            offered = offered_fields(tool).known.get(given, Field())
            values = [one for one in offered.schema.get("enum", ()) if one is not None]
            yield from _compared(
                path, offered.replace(schema={"enum": values}, required=None), taken
            )


def dead_values(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Difference]:
    """A `switch` that throws on the rest proves it. Another may mean to do nothing for some."""
    for path, cases in exchange.cases.items():
        offered = exchange.tool.inputs.known.get(path, Field())
        listed = offered.schema.get("enum", []) if input_at(exchange, path) else []
        values = [one for one in listed if one is not None]
        if lacking(values, cases.values) and not cases.refuses_others:
            had_a_case = [*cases.values, *_former_cases(path, tool, exchange, facts)]
            values = [one for one in values if one in had_a_case]
        if lacking(values, cases.values):
            sent = Field({"enum": values}, None, offered.place, offered.places)
            yield from _compared(path, sent, field_at(cases.switch, {"enum": list(cases.values)}))


def _compared(path: Path, sent: Field, taken: Field) -> list[Difference]:
    sides = (Contract(inputs=Fields({path: one})) for one in (sent, taken))
    return [one for one in diff(*sides) if one.keyword == "enum" and one.old]


def _former_cases(path: Path, tool: Tool, exchange: Exchange, facts: Facts) -> list[Any]:
    """Less those that are still spelled beside the `switch`, as in a table."""
    values: list[Any] = []
    for snapshot in facts.history.earlier(exchange.site, False):
        old = snapshot.tool(tool)
        for one in exchanges_like(exchange, old) if old else ():
            values += one.cases[path].values if path in one.cases else ()
    switch = exchange.cases[path].switch
    around = exchange.code if exchange.code and exchange.code.contains(switch) else switch.parent
    return [value for value in values if not any(whole_offsets(around.raw, str(value)))]
