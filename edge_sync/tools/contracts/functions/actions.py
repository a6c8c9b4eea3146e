"""The payloads of a tool's actions and events, each beside what the app's handlers read of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.contract.model import Address, Contract, Field, Fields
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Event, Flow
from edge_sync.infer.values import UNKNOWN, Env, as_function, is_nothing, root_env
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.parameters import Taken, part_of, read_fields
from edge_sync.tools.contracts.reachable import ends_early, is_reachable
from edge_sync.tools.contracts.sent import sent_fields
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers
from edge_sync.tools.linking.messages import Message

_PAYLOAD = ("payload",)
_LISTENS = ("addEventListener", "on", "once", "$on", "subscribe")


class _Handler(NamedTuple):
    code: Code
    flow: Flow  # of the payload


def action_exchanges(tool: Tool) -> Iterator[Exchange]:
    for message in tool.trace.messages:
        is_sent = message.kind == "action" or (message.kind, message.method) == ("event", "send")
        if not is_sent or not message.calls:
            continue
        if all(map(is_reachable, message.calls, message.envs)) and not is_nothing(message.body()):
            yield _exchange(tool, message)


def _exchange(tool: Tool, message: Message) -> Exchange:
    sent = sent_fields(tool, {_PAYLOAD: message.body()}, message.calls, message.calls[-1:])
    found, is_all = _handlers(tool, message)
    taken, app = Taken(), Contract()
    if found:
        flow = Flow([event for one in found for event in one.flow.events])
        taken.add(_PAYLOAD, UNKNOWN, flow, read_fields(flow, _PAYLOAD), found[0].code)
        if message.kind == "action":  # middleware, which sees every action, reads this key
            taken.change((*_PAYLOAD, "meta"), Field())
        fields = taken.fields if is_all else Fields(taken.fields.known)
        app = Contract(Address(message.text, place=place_of(found[0].code)), fields)
    return Exchange(
        "action",
        message.calls[0],
        Contract(Address(message.text, place=place_of(message.code)), sent.fields),
        app,
        found[0].code if found else None,
        sent.origins,
        cases=taken.cases if is_all else {},
    )


def _handlers(tool: Tool, message: Message) -> tuple[list[_Handler], bool]:
    """With whether every other place that spells the name only sends it or declares its type."""
    project, found, is_all = tool.made.env.project, [], True
    for mention in handlers.mentions(project, message):
        code = mention.code(project)
        string = code.parent if code and code.kind == "string_fragment" else code
        handler = _handler(string, message, root_env(project)) if string else None
        if handler:
            found.append(handler)
        elif string is None or not (tool.owns(string) or _is_no_handler(string)):
            is_all = False
    return found, is_all


def _is_no_handler(string: Code) -> bool:
    around = string.wrapped().parent
    if around.kind == "pair":
        return around.children[0].key == "type"
    if around.kind != "arguments":
        return around.kind == "literal_type"
    name = calls.callee_of(around.parent).text.rpartition(".")[2]
    return name in ("CustomEvent", "Event", "removeEventListener", "off", "emit", "$emit")


def _handler(string: Code, message: Message, env: Env) -> _Handler | None:
    around = string.parent
    if message.kind == "action":
        return _case(around, env) if around.kind == "switch_case" else None
    given = around.children if around.kind == "arguments" else []
    if len(given) < 2 or calls.callee_of(around.parent).text.rpartition(".")[2] not in _LISTENS:
        return None
    return _listener(given[1], message, env)


def _listener(code: Code, message: Message, env: Env) -> _Handler | None:
    listener = as_function(evaluate(code, env))
    if not listener or not listener.code or not listener.code.field("body"):
        return None
    first = calls.parameter_list(listener.code)[:1]
    flow = follow_parameter(first[0], listener.env) if first else Flow()
    is_dom = message.calls[-1].kind == "new_expression"
    return _Handler(listener.code, part_of(flow, ("detail",) if is_dom else ()))


def _case(case: Code, env: Env) -> _Handler | None:
    """In a `switch` on the `type` of a parameter."""
    switch = case.parent.parent
    function = switch.enclosing(FUNCTIONS)
    for parameter in calls.parameter_list(function) if function else ():
        flow = follow_parameter(parameter, env)
        if any(one.code.parent is switch and one.path == ("type",) for one in flow.of("test")):
            others = _other_cases(case)
            return _Handler(case, Flow([one for one in flow.events if _runs(one, others)]))
    return None


def _other_cases(case: Code) -> list[Code]:
    """Less those that it falls through to."""
    clauses = case.parent.children
    first = last = clauses.index(case)
    while last + 1 < len(clauses) and not ends_early(clauses[last]):
        last += 1
    return clauses[:first] + clauses[last + 1 :]


def _runs(event: Event, others: list[Code]) -> bool:
    return not any(clause.contains(event.code) for clause in others)
