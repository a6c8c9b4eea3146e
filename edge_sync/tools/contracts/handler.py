"""A tool against itself: its schemas beside what its handler reads and returns."""

from __future__ import annotations

from edge_sync.contract.from_schema import fields_of
from edge_sync.contract.model import Address, Contract, Fields, Path
from edge_sync.infer import calls
from edge_sync.infer.flow.events import Flow
from edge_sync.infer.json_value import read_schema
from edge_sync.infer.types import awaited
from edge_sync.infer.values import (
    Const,
    Function,
    Input,
    Struct,
    Value,
    as_function,
    either,
    options,
    present,
    ready,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.contracts.checks import input_flow
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.functions.cases import cases_in
from edge_sync.tools.contracts.functions.results import given_fields
from edge_sync.tools.contracts.offered import field_at, offered_fields
from edge_sync.tools.contracts.reachable import is_reachable
from edge_sync.tools.descriptor import HANDLER_KEYS, Tool, first_of


def handler_exchange(tool: Tool) -> Exchange | None:
    """The schemas are on the tool's side, and the handler is on the app's."""
    member = first_of(tool.made.struct, HANDLER_KEYS)
    handler, flow = as_function(member.load()) if member else None, input_flow(tool)
    if handler is None or handler.code is None or flow is None:
        return None
    offered, sites = offered_fields(tool), _reads(flow)
    taken = _taken(handler.code, flow, sites)
    if not _is_given_the_input(handler.code, flow, offered):
        taken = Fields()
    promised = _output_schema(tool)
    given = _returned(handler, promised)
    switches = cases_in(flow).items()
    return Exchange(
        "handler",
        tool.member(*HANDLER_KEYS),
        Contract(Address(), offered, promised),
        Contract(Address("its handler", place=place_of(handler.code)), taken, given),
        handler.code,
        {path: Origin(path) for path in offered.known},
        sites,
        cases={path: one for path, one in switches if _is_its_own(one.switch, handler.code)},
    )


def _taken(handler: Code, flow: Flow, sites: dict[Path, tuple[Code, ...]]) -> Fields:
    known = {(): field_at(handler), **{path: field_at(found[0]) for path, found in sites.items()}}
    return Fields(known, frozenset([()] if _reads_no_more(handler, flow) else []))


def _is_its_own(switch: Code, handler: Code) -> bool:
    return switch.parent is handler.field("body") or (
        switch.parent.parent.kind == "try_statement" and handler.contains(switch)
    )


def _reads(flow: Flow) -> dict[Path, tuple[Code, ...]]:
    found: dict[Path, tuple[Code, ...]] = {}
    for event in sorted(flow.of("read"), key=lambda one: one.code.start):
        if len(event.path) == 1 and is_reachable(event.code, event.env):
            found[event.path] = (*found.get(event.path, ()), event.code)
    return found


def _reads_no_more(handler: Code, flow: Flow) -> bool:
    calls_a_method = any(len(one.path) == 1 and calls.call_of(one.code) for one in flow.of("read"))
    is_hidden = calls_a_method or handler.module.names("arguments", handler) or handler.is_damaged
    return flow.is_complete(()) and not is_hidden


def _is_given_the_input(handler: Code, flow: Flow, offered: Fields) -> bool:
    """A wrapper may pass a context first, or put the input into one."""
    paths = [event.path for event in flow.of("read")]
    if any(path[:1] in offered.known for path in paths):
        return True
    is_inside = any(path[1:2] in offered.known for path in paths if len(path) > 1)
    is_passed_on = any(one.path in (("input",), ("args",), ("params",)) for one in flow.events)
    return len(calls.parameter_list(handler)) < 2 and not is_inside and not is_passed_on


def _output_schema(tool: Tool) -> Fields:
    member = first_of(tool.made.struct, ("outputSchema",))
    if member is None:
        return Fields()
    schema = read_schema(member.load())
    places = {path: field_at(one.code).place for path, one in schema.fields.items()}
    return fields_of(schema.json, complete=False, locate=lambda path: (places.get(path), {}))


def _returned(handler: Function, promised: Fields) -> Fields:
    """Of a success, which is told by having some of the promised keys."""
    if not promised.known:
        return Fields()
    found = []
    for one in options(present(awaited(calls.returned(handler, [ready(Input())])))):
        for data in options(present(_structured(one, promised))):
            is_other = isinstance(data, Struct) and data.closed and not _shares_keys(data, promised)
            if not is_other and not isinstance(data, Const):
                found.append(data)
    return given_fields(either(found), handler.code) if found else Fields()


def _structured(value: Value, promised: Fields) -> Value:
    """An MCP result holds its data under `structuredContent`."""
    name = "structuredContent"
    is_wrapped = isinstance(value, Struct) and name in value.members
    if isinstance(value, Struct) and is_wrapped and (name,) not in promised.known:
        return value.members[name].load()
    return value


def _shares_keys(value: Struct, promised: Fields) -> bool:
    return any((name,) in promised.known for name in value.members)
