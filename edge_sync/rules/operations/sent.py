"""The requests and actions that a component sends itself, and operations declared to a library."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Const, Env, Foreign, Function, Struct, Unknown, Value, options
from edge_sync.plugins.calling import mentions_of
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.plugin import declared_by
from edge_sync.plugins.sending import CallSite
from edge_sync.rules.operations.glance import glance_at
from edge_sync.rules.operations.sites import is_plain
from edge_sync.syntax import definitions
from edge_sync.syntax.code import STRINGS, Code
from edge_sync.syntax.project import Project
from edge_sync.tools.effects.acts import Act
from edge_sync.tools.linking import handlers
from edge_sync.tools.linking.clients import is_awaited
from edge_sync.tools.linking.messages import Message, messages
from edge_sync.tools.linking.senders import guessed_sends, known_sends

_PROSE = re.compile(rb"[^\s<$?]*+[\s<]")  # or markup
_SPELLED = STRINGS | {"object", "binary_expression"}
_MAX_DEPTH = 2
_LIKE_A_MAP = re.compile(rb"await [\w$.]{1,80}\.(?:get|delete)\(")  # for which nobody waits
_METHOD = re.compile(r"""\bmethod: ?["'](\w++)""")


class Target(NamedTuple):
    """A function; or a request or an action that the component sends itself."""

    code: Code  # the function's definition, the action's case, or the call that sends the request
    message: Message | None = None
    is_handler: bool = False  # a function of the component's own
    is_dispatched: bool = False  # a reducer or a thunk
    declared: Declared | None = None  # set where it runs on the server, or a library runs it
    kind: Literal["", "state", "loaded", "unused"] = ""  # what its use shows it to be
    label: str = ""  # the string that the call gives it first


def sent_by(call: Code, env: Env) -> list[Target]:
    """Not empty if the call spells an address or an action, and so its callee is only a client."""
    known = env.project.once(_by_call)
    if call not in known:
        known[call] = _sent(call, env) if _may_send(call, env) else []
    return known[call]


def _by_call(project: Project) -> dict[Code, list[Target]]:
    return {}


def _may_send(call: Code, env: Env) -> bool:
    given = calls.arguments_of(call)
    if not given or (given[0].kind in STRINGS and _PROSE.match(given[0].raw)):
        return False
    if given[0].kind not in _SPELLED and not is_awaited(call) and not _is_a_sender(call, env):
        return False
    return any(map(_may_be_address, options(evaluate(given[0], env))))


def _is_a_sender(call: Code, env: Env) -> bool:
    return known_sends(call, env) is not None or any(guessed_sends(CallSite(call, env)))


def _with_method(request: Message) -> Message:
    """A client may pass its options on in a way that hides the method, which its caller states."""
    if request.method or not request.calls:
        return request
    for call in request.calls:
        if stated := _METHOD.search(call.text):
            return request.replace(method=stated[1].lower())
    for call, env in zip(request.calls, request.envs, strict=True):
        if call.contains(request.code) and not _may_have_options(call, env):
            return request.replace(method="get")
    return request


def _may_have_options(call: Code, env: Env) -> bool:
    given = (evaluate(code, env) for code in calls.arguments_of(call))
    values = [one for value in given for one in options(value)]
    return any(isinstance(one, Struct | Unknown) for one in values)


def _may_be_address(value: Value) -> bool:
    if isinstance(value, Struct):
        return not value.members.keys().isdisjoint(("url", "path", "type"))
    return isinstance(value, Foreign) or (isinstance(value, Const) and isinstance(value.value, str))


def _sent(call: Code, env: Env) -> list[Target]:
    cases: list[Target] = []
    requests: dict[tuple[Code, str], Target] = {}  # under the first base that it can have
    for message in messages(call, env).spelled:
        if message.kind == "request" and message.text:
            requests.setdefault((message.code, message.method), Target(call, _with_method(message)))
        elif message.kind == "action":
            cases += _cases(env.project, message)
    return [*cases, *requests.values()]


def _cases(project: Project, action: Message) -> Iterator[Target]:
    for mention in handlers.mentions(project, action):
        code = mention.code(project)
        for case in _handlers_at(project, code) if code else ():
            if case and not definitions.is_type(case):
                yield Target(case, action)


def _handlers_at(project: Project, code: Code) -> Iterator[Code | None]:
    """Where a constant holds the type, the cases and the keys that name the constant."""
    string = code.parent.wrapped()
    name = string.parent.field("name") if string.parent.kind == "variable_declarator" else None
    if name is None:
        yield handlers.handler(code, project)
        return
    for use in mentions_of(project, name.text):
        if use.parent.kind == "computed_property_name":
            yield use.parent.parent if definitions.function_in(use.parent.parent) else None
        elif use.parent.kind == "switch_case":
            yield handlers.handler(use, project)


def requests_in(env: Env, code: Code, depth: int = _MAX_DEPTH) -> Iterator[Message]:
    """Those that it sends, or waits for the app's functions to send."""
    doings = glance_at(env.project, code)
    is_local = doings.is_complete and not any(map(_is_a_request, doings.acts))
    if is_local and not _LIKE_A_MAP.search(code.raw):
        return
    for call in code.walk():
        is_a_call = call.kind == "call_expression" and not is_plain(call)
        if is_a_call and (is_awaited(call) or _may_send(call, env)):
            yield from _requests_of(call, env, depth)


def _requests_of(call: Code, env: Env, depth: int) -> Iterator[Message]:
    """A client that no plug-in knows shows itself only where it is given an address."""
    sent = messages(call, env)
    found = [one for one in (*sent.spelled, *sent.behind) if one.kind == "request"]
    yield from map(_with_method, found)
    inner = evaluate(calls.callee_of(call), env) if depth and not found else None
    if isinstance(inner, Function) and inner.code:
        yield from requests_in(env, inner.code, depth - 1)


def _is_a_request(act: Act) -> bool:
    return act.medium == "request" or act.request is not None


def declared_behind(value: Value, env: Env, call: Code | None = None) -> Target | None:
    """Such as the procedure that a typed client's member stands for, or that `call` names."""
    for one in options(value):
        if found := declared_by(one, env):
            return Target(found.definition, declared=found)
    if call and any(isinstance(one, Foreign) and one.package for one in options(value)):
        return declared_behind(evaluate(call, env), env)
    return None
