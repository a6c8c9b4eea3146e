"""The requests that a call leads to through the app's own functions, such as its API client."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Env, Foreign, Function, as_function
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, option
from edge_sync.syntax.code import FUNCTIONS, WRAPPERS, Code, per_piece
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.senders import known_sends

_MAX_DEPTH = 4  # a store's action, an API function, the client's `post`, its `request`
_MAX_ENTERED = 24
_PASS_ON = WRAPPERS | {"arguments", "call_expression", "member_expression", "ternary_expression"}
_AWAITS = ("then", "subscribe", "pipe", "catch", "finally")

Found = tuple[Send, list[CallSite]]  # with the calls that lead to it, outermost first


def requests_behind(call: CallSite) -> list[Found]:
    return list(_behind([call], []))


def _behind(way: list[CallSite], entered: list[Code]) -> Iterator[Found]:
    call = way[-1]
    if function := _function_called(call):
        env = calls.entered(function, calls.given(call.code, call.env))
        yield from _inside(function, env, way, entered)
    elif loader := _loader(call, is_traced=len(way) == 1):
        # The library keeps the data, and gives its caller something of its own.
        for send, inner in _inside(loader, loader.env, way, entered):
            yield send.replace(reply=None), inner


def _inside(
    function: Function, env: Env, way: list[CallSite], entered: list[Code]
) -> Iterator[Found]:
    if not function.code or len(entered) >= _MAX_ENTERED or _is_a_retry(function.code, way):
        return
    entered.append(function.code)
    for code in _awaited_calls(function.code):
        inner = [*way, CallSite(code, env)]
        if known := known_sends(code, env):
            yield from ((send, inner) for send in known[0] if send.kind == "request")
        elif len(way) < _MAX_DEPTH:
            yield from _behind(inner, entered)


def _loader(call: CallSite, is_traced: bool) -> Function | None:
    """What a cache runs for the call. One that a traced call spells is traced by itself."""
    name = written_names(calls.callee_of(call.code))[-1]
    key = call.env.project.once(_loading_options).get(name)
    if key is None:
        return None
    settings = call.argument(0)
    if isinstance(settings, Foreign):  # a function that only gives the options a type
        settings = settings.argument(0)
    found = as_function(option(settings, key))
    return None if found and found.code and is_traced and call.code.contains(found.code) else found


def _loading_options(project: Project) -> dict[str, str]:
    plugins = project.plugins.active(Plugin)
    return {name: key for plugin in plugins for name, key in plugin.loads_by.items()}


def _function_called(call: CallSite) -> Function | None:
    return as_function(evaluate(calls.callee_of(call.code), call.env))


def _is_a_retry(function: Code, way: list[CallSite]) -> bool:
    return any(function.contains(site.code) for site in way[1:])


@per_piece
def _awaited_calls(function: Code) -> list[Code]:
    """The calls whose outcome the function waits for or hands on, as it must a request's."""
    body = function.field("body")
    inside = body.walk() if body and body.kind not in FUNCTIONS else ()
    found = [code for code in inside if code.kind == "call_expression" and is_awaited(code)]
    return [code for code in found if _runs_with(code, function)]


def is_awaited(call: Code) -> bool:
    code = call
    while code.parent.kind in _PASS_ON or code.parent.kind == "array":
        code = code.parent
        is_chained = code.kind == "member_expression" and code.children[-1].text in _AWAITS
        if is_chained or code.kind == "await_expression":
            return True
    return code.parent.kind in ("return_statement", "arrow_function")


def _runs_with(call: Code, function: Code) -> bool:
    """In the function itself or a callback of it, and not in a function that it only makes."""
    inner = call.enclosing(FUNCTIONS)
    while inner and inner is not function and inner.parent.kind == "arguments":
        inner = inner.enclosing(FUNCTIONS)
    return inner is function
