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
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import whole_offsets
from edge_sync.tools.contracts.checks import Checks, condition_around, input_flow
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.offered import field_at, offered_fields
from edge_sync.tools.contracts.reachable import ends_early
from edge_sync.tools.contracts.readers import exchanges_like
from edge_sync.tools.descriptor import Tool


def checked_enums(tool: Tool, exchange: Exchange) -> Iterator[tuple[Difference, bool]]:
    """Each with whether the values that it names certainly get past the tool's check."""
    for path, sent in exchange.tool.inputs.known.items():
        taken = exchange.app.inputs.known.get(path, Field())
        if "enum" in taken.schema and "enum" not in sent.schema:
            offered, is_certain = _offered(path, tool, exchange)
            yield from ((one, is_certain) for one in _compared(path, offered, taken))


def dead_values(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Difference]:
    """A `switch` that throws on the rest proves it. Another may mean to do nothing for some."""
    for path, cases in exchange.cases.items():
        offered, is_certain = _offered(path, tool, exchange)
        values = offered.schema.get("enum", []) if is_certain else []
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


def _offered(path: Path, tool: Tool, exchange: Exchange) -> tuple[Field, bool]:
    given = input_at(exchange, path)
    field = offered_fields(tool).known.get(given, Field()) if given else Field()
    if given is None or not isinstance(field.schema.get("enum"), list):
        return Field(), False
    is_plain = "enum" in exchange.tool.inputs.known[path].schema
    kept_back = [] if is_plain else _kept_back(given, tool, exchange.site)
    is_certain = kept_back is not None and (is_plain or not exchange.origins[path].is_checked)
    values = [one for one in field.schema["enum"] if one not in (None, *(kept_back or ()))]
    return Field({"enum": values}, None, field.place, field.places), is_certain


def _kept_back(given: Path, tool: Tool, site: Code) -> list[str] | None:
    """The values that the tool itself looks for, such as "all". None if it checks in other ways."""
    flow = input_flow(tool)
    if flow is None or given in tool.trace.guarded or flow.of("write"):
        return None
    if Checks(tool, [site]).may_be_vetted(given):
        return None
    found: list[str] = []
    for event in flow.of("test"):
        if event.path[: len(given)] == given and tool.owns(event.code):
            if event.path != given or not _lets_others_pass(event.code, site):
                return None
            found += _compared_with(event.code)
    return found


def _compared_with(tested: Code) -> list[str]:
    sides = tested.parent.children if tested.parent.kind == "binary_expression" else []
    return [code.key for code in sides if code.string is not None]


def _lets_others_pass(tested: Code, site: Code) -> bool:
    around = tested.parent
    if around.kind != "binary_expression" or around.has("&&"):
        return around.kind != "switch_statement"
    other = next(code for code in around.children if code is not tested)
    if other.text in ("undefined", "null"):
        return True
    branch = condition_around(tested)
    if other.string is None or branch is None or branch.children[0].unwrapped() is not around:
        return False
    return _is_for_the_others(branch.children[1], tested, site)


def _is_for_the_others(taken: Code, tested: Code, site: Code) -> bool:
    """Whether `site` gets all but the value compared with. `taken` is the first branch."""
    if tested.parent.has("===") or tested.parent.has("=="):
        return not taken.contains(site) and taken.text != tested.text
    return taken.contains(site) or (site.contains(taken) and not ends_early(taken))
