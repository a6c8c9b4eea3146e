"""A tool's schema disagrees with the function or the endpoint that its input goes to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from edge_sync.infer.json_value import Field
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.inputs import Handover, enum_fits, handed_inputs
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import Tool


def check(facts: Facts) -> Iterator[Diagnosis]:
    yield from RULE.diagnose_faults(facts)
    found: dict[object, Diagnosis] = {}  # one for each input
    for tool, field, handovers in handed_inputs(facts):
        for one in handovers:
            if not _is_vetted(tool, one):
                fault = _omitted(tool, one, field) or _mistyped(tool, one, field)
                if fault:
                    found.setdefault((tool, one.path), fault)
    for fit in enum_fits(facts):
        if fit.refused:
            one, values = fit.handover, some(list(map(str, fit.refused)))
            taker = one.use.member.name
            message = f"{fit.tool.label} offers {values} for {one.name}, which {taker} refuses"
            fault = RULE.diagnose(fit.tool, fit.at, message, one.evidence, fit.hint, fit.remedy)
            found.setdefault((fit.tool, one.path), fault)
    yield from found.values()


def _is_vetted(tool: Tool, one: Handover) -> bool:
    tested = tool.trace.tested
    return one.flow.given.checked or any(one.path[:n] in tested for n in range(len(one.path) + 1))


def _omitted(tool: Tool, one: Handover, field: Field | None) -> Diagnosis | None:
    if not one.flow.needed or len(one.path) != 1 or not tool.schema.whole:
        return None
    at, lack = one.use.site, "does not offer it"
    if field:
        if field.required or "default" in field.schema:
            return None
        lack = "leaves it optional"
        if field.code and field.code.file == tool.file:
            at = field.code
    message = f"{one.use.member.name} requires {one.name}, and the schema of {tool.label} {lack}"
    return RULE.diagnose(tool, at, message, one.evidence)


def _mistyped(tool: Tool, one: Handover, field: Field | None) -> Diagnosis | None:
    offered = _kind(field.schema) if field else None
    wanted = _kind(one.wanted) if offered else None
    if not wanted or offered == wanted:
        return None
    taker = one.use.member.name
    message = f"{tool.label} offers {one.name} as {offered}, and {taker} takes {wanted}"
    return RULE.diagnose(tool, one.use.site, message, one.evidence)


def _kind(schema: dict[str, Any]) -> str | None:
    kind, values = schema.get("type"), schema.get("enum")
    if kind is None and isinstance(values, list) and all(isinstance(v, str) for v in values):
        return "string"
    if kind == "integer":
        return "number"
    return kind if isinstance(kind, str) else None


RULE = Rule("schema-mismatch", "error", __doc__, check, ("code-changed",))
