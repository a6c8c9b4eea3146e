"""The payloads of a tool's actions and events, each beside what the app's handlers read of it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Address, Contract, Field, Fields
from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Event, Flow
from edge_sync.infer.values import UNKNOWN, Env, as_function, is_nothing, root_env
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import place_of, symbol
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.parameters import Taken, part_of, read_fields
from edge_sync.tools.contracts.reachable import ends_early, is_reachable
from edge_sync.tools.contracts.sent import sent_fields
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers
from edge_sync.tools.linking.messages import Message

_PAYLOAD = ("payload",)
_HOLDERS = ("variable_declarator", "pair", "enum_assignment")
# The options of a store whose functions are named for an action, and given its payload second.
_TABLES = ("actions", "mutations", "reducers")
_SENDS = "CustomEvent Event removeEventListener off emit $emit dispatch commit".split()
_LISTENS = ("addEventListener", "on", "once", "$on", "subscribe")


class _Handler(Frozen):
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
        is_all &= string is not None
        for use in _uses(string, project) if string else ():
            if handler := _handler(use, message, root_env(project)):
                found.append(handler)
            elif not (tool.owns(use) or _is_no_handler(use)):
                is_all = False
    return found, is_all


def _uses(string: Code, project: Project) -> list[Code]:
    """The string, or where the constant that holds it is named."""
    holder, found = string.wrapped().parent, []
    is_held = holder.kind in _HOLDERS and holder.field("value") is string.wrapped()
    if not is_held or not string.string or symbol(holder) == "type":
        return [string]
    for module in project.modules_with(symbol(holder)):
        for code in module.names(symbol(holder)):
            if code.parent is not holder and code.parent.kind != "import_specifier":
                found.append(code.parent if code.parent.field("property") is code else code)
    return found


def _is_no_handler(string: Code) -> bool:
    around = string.wrapped().parent
    if around.kind == "pair":
        return around.children[0].key == "type"
    if around.kind != "arguments":
        return around.kind == "literal_type"
    name = calls.callee_of(around.parent).text.rpartition(".")[2]
    return name in _SENDS


def _handler(string: Code, message: Message, env: Env) -> _Handler | None:
    around = string.parent
    if message.kind == "action":
        is_branch = around.kind == "switch_case" or around.has("===") or around.has("==")
        return _branch(string, env) if is_branch else _of_table(string, env)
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


def _of_table(key: Code, env: Env) -> _Handler | None:
    entry = key.parent.parent if key.parent.kind == "computed_property_name" else key.parent
    code = entry.field("value") or entry
    if entry.parent.kind != "object" or code.kind not in FUNCTIONS:
        return None
    if symbol(entry.parent.wrapped().parent) not in _TABLES or not code.field("body"):
        return None
    second = calls.parameter_list(code)[1:2]
    return _Handler(entry, follow_parameter(second[0], env) if second else Flow())


def _branch(label: Code, env: Env) -> _Handler | None:
    """A `case` or an `if` that is chosen by the `type` of a parameter."""
    around, function = label.parent, label.enclosing(FUNCTIONS)
    for parameter in calls.parameter_list(function) if function else ():
        flow = follow_parameter(parameter, env)
        tests = [one.code.parent for one in flow.of("test") if one.path == ("type",)]
        if around.kind == "switch_case" and around.parent.parent in tests:
            return _without(_other_cases(around), around, flow)
        if around in tests:
            return _without(_other_branches(around, tests), around.wrapped().parent, flow)
    return None


def _without(others: list[Code], own: Code, flow: Flow) -> _Handler:
    return _Handler(own, Flow([one for one in flow.events if _runs(one, others)]))


def _other_branches(own: Code, tests: list[Code]) -> list[Code]:
    """Of `if (action.type === other) …`."""
    others = (one.wrapped().parent for one in tests if one is not own and one.has("==="))
    return [one.children[1] for one in others if one.kind == "if_statement"]


def _other_cases(case: Code) -> list[Code]:
    """Less those that it falls through to."""
    clauses = case.parent.children
    first = last = clauses.index(case)
    while last + 1 < len(clauses) and not ends_early(clauses[last]):
        last += 1
    return clauses[:first] + clauses[last + 1 :]


def _runs(event: Event, others: list[Code]) -> bool:
    return not any(clause.contains(event.code) for clause in others)
