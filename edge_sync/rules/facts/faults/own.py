"""Where a tool's handler disagrees with its own schemas."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.keywords import kinds_of
from edge_sync.infer.flow.events import Flow
from edge_sync.infer.values import Function
from edge_sync.report.difference import Difference
from edge_sync.report.text import some
from edge_sync.report.wording import field_name, stated
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.fault import Fault
from edge_sync.rules.facts.faults.values import dead_value_faults
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.checks import input_flow
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.handler import handler_exchange
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool


def own_faults(tool: Tool, facts: Facts) -> Iterator[Fault]:
    if own := handler_exchange(tool):
        yield from _input_faults(tool, own)
        yield from _output_faults(tool, own)
        yield from dead_value_faults(tool, own, facts)


def _input_faults(tool: Tool, own: Exchange) -> Iterator[Fault]:
    keys = [one for one in own.differences if (one.part, one.keyword) == ("input", "field")]
    unread = [one for one in keys if _is_wasted(one, tool, own)]
    unoffered = [one for one in keys if _is_counted_on(one, tool, own)]
    if not unoffered or all(one.old != "required" for one in unread):
        yield from _unread(tool, own, unread)
        yield from _unoffered(tool, own, unoffered)
    else:
        yield _misnamed(tool, own, unoffered, unread)


def _misnamed(
    tool: Tool, own: Exchange, unoffered: list[Difference], unread: list[Difference]
) -> Fault:
    """The same input under two names."""
    required = [one for one in unread if one.old == "required"]
    said = f"{tool.label} reads {_names(unoffered)}, and its schema has {_names(required)}"
    at = own.reads[unoffered[0].path][0]
    return Fault("schema-mismatch", tool, own, (*unoffered, *required), at, said=said)


def _names(found: list[Difference]) -> str:
    return some(list(map(field_name, found)))


def _is_wasted(one: Difference, tool: Tool, own: Exchange) -> bool:
    """An input with one value, such as `confirm: true`, does its job by being asked for."""
    if one.new is not None or len(own.tool.inputs.known[one.path].schema.get("enum", ())) == 1:
        return False
    # One that is sent on is judged there.
    origins = (origin for other in exchanges_of(tool) for origin in other.origins.values())
    return all(origin.input != one.path for origin in origins)


def _is_counted_on(one: Difference, tool: Tool, own: Exchange) -> bool:
    """A shared helper reads the inputs of other tools too, and `a ?? b` allows a second name."""
    flow = input_flow(tool) if one.old is None else None
    if not flow or not own.code or not any(map(own.code.contains, own.reads[one.path])):
        return False
    is_certain = any(event.is_certain for event in flow.of("read") if event.path == one.path)
    return is_certain and not _is_a_second_name(one, flow, own)


def _is_a_second_name(one: Difference, flow: Flow, own: Exchange) -> bool:
    chains = {_fallbacks(use.code) for use in flow.carried if use.path == one.path} - {None}
    offered = (use for use in flow.carried if use.path in own.tool.inputs.known)
    return not chains.isdisjoint(_fallbacks(use.code) for use in offered)


def _fallbacks(code: Code) -> Code | None:
    """The whole `a ?? b ?? c` that it is one of."""
    found, around = None, code.wrapped().parent
    while around.has("??") or around.has("||"):
        found, around = around, around.wrapped().parent
    return found


def _unread(tool: Tool, own: Exchange, unread: list[Difference]) -> Iterator[Fault]:
    harmless = []
    for one in unread:
        taker = next((other for other in exchanges_of(tool) if _lacks(other, one, tool)), None)
        if taker is None:
            harmless.append(one)
            continue
        said = f"{tool.label} never reads {field_name(one)}, which {taker.app.address} takes"
        yield Fault("schema-mismatch", tool, taker, (one,), _offered_at(one, tool), said=said)
    if harmless:
        said = f"{tool.label} offers {_names(harmless)}, which nothing reads"
        at = _offered_at(harmless[0], tool)
        yield Fault("unread-input", tool, own, tuple(harmless), at, said=said)


def _offered_at(one: Difference, tool: Tool) -> Code:
    code = tool.schema.fields[one.path].code
    return code if code and tool.owns(code) else tool.member("inputSchema")


def _lacks(exchange: Exchange, unread: Difference, tool: Tool) -> bool:
    """Whether the operation takes something of that name, and is not given it."""
    (name,), sent = unread.path, exchange.tool.inputs
    if any(path[-1] == name and sent.lacks(path) for path in exchange.app.inputs.known):
        return True
    for use in tool.trace.uses:
        if use.call is exchange.site and isinstance(callee := use.value, Function):
            names = [parameter.name for parameter in callee.parameters or ()]
            return name in names and sent.lacks(("argument", str(names.index(name) + 1)))
    return False


def _unoffered(tool: Tool, own: Exchange, unoffered: list[Difference]) -> Iterator[Fault]:
    harmless = []
    for one in unoffered:
        taker = next((other for other in exchanges_of(tool) if _needs(other, one)), None)
        if taker is None:
            harmless.append(one)
            continue
        name, at = field_name(one), own.reads[one.path][0]
        said = f"{taker.app.address} requires {name}, and the schema of {tool.label} lacks it"
        yield Fault("schema-mismatch", tool, taker, (one,), at, said=said)
    if harmless:
        said = f"{tool.label} reads {_names(harmless)}, which its schema does not offer"
        at = own.reads[harmless[0].path][0]
        yield Fault("unadvertised-input", tool, own, tuple(harmless), at, said=said)


def _needs(exchange: Exchange, unoffered: Difference) -> bool:
    for path, origin in exchange.origins.items():
        taken = exchange.app.inputs.known.get(path)
        is_bare = not (origin.is_derived or origin.is_checked or origin.has_fallback)
        if origin.input == unoffered.path and is_bare and taken and taken.required:
            return bool(taken.schema) or exchange.kind != "function"
    return False


def _output_faults(tool: Tool, own: Exchange) -> Iterator[Fault]:
    broken = [one for one in own.differences if one.part == "result" and _breaks(one, own)]
    if broken:
        said = "; ".join(_promise(one, tool) for one in broken[:3])
        at = tool.member("outputSchema")
        yield Fault("result-mismatch", tool, own, tuple(broken), at, said=said)


def _breaks(one: Difference, own: Exchange) -> bool:
    if one.keyword == "field":
        return one.old == "required" and one.new is None
    if one.keyword != "type" or not one.path:
        return False
    # One number type stands for whole numbers too, and a `null` may never come.
    promised, given = (
        {kind.replace("integer", "number") for kind in kinds_of(side.result.known[one.path].schema)}
        for side in (own.tool, own.app)
    )
    return promised.isdisjoint(given - {"null"})


def _promise(one: Difference, tool: Tool) -> str:
    lead = f"the outputSchema of {tool.label}"
    if one.keyword == "field":
        return f"{lead} requires {field_name(one)}, which the result lacks"
    promised, given = stated("type", one.old), stated("type", one.new)
    return f"{lead} has {field_name(one)} as {promised}, and the result has {given}"
