"""axios, and the instances that `create` makes. The data of a reply is its `data`."""

from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.calls import call_of, callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Event, Flow, Path
from edge_sync.infer.values import (
    UNKNOWN,
    Foreign,
    Struct,
    Value,
    as_function,
    is_nothing,
    root_env,
)
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import (
    METHODS,
    CallSite,
    Send,
    given_to,
    merged_setting,
    methods_of,
    option,
    setting,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project

# Each of these changes data in ways that we do not read.
_TRANSFORMS = ("transformRequest", "transformResponse", "axios-case-converter")
_WRITERS = ("stringify", "URLSearchParams")
_WITH_BODY = ("post", "put", "patch")
_CLIENTS = ("", "default", "create", "AxiosInstance")


def _request(call: CallSite) -> Iterator[Send]:
    last = call.steps[-1]
    verb = last.name.removesuffix("Form")
    makes_client = verb == "create" and last.arguments is None
    if makes_client or verb not in (*METHODS, *_CLIENTS, "request") or not call.is_on(*_CLIENTS):
        return
    address, config = call.address(0), call.argument(2 if verb in _WITH_BODY else 1)
    if isinstance(address, Struct):
        address, config = option(address, "url"), address
    layers = [given_to(step) for step in call.steps if step.name == "create"] + [config]

    def body() -> Value:
        given = call.argument(1) if verb in _WITH_BODY else setting(layers, "data")
        return _unless_rewritten(given, call, "data")

    def query() -> Value:
        if _respells_keys(setting(layers, "paramsSerializer")):
            return UNKNOWN
        return _unless_rewritten(merged_setting(layers, "params"), call, "params", "url")

    methods = (verb,) if verb in METHODS else methods_of(setting(layers, "method"))
    yield Send("request", address, methods, _base(layers, call), query, body, *_reply(call))


def _respells_keys(serializer: Value) -> bool:
    """Unless it hands the query, as it is, to a library that writes it out."""
    if isinstance(serializer, Struct):
        return _respells_keys(option(serializer, "serialize"))
    if is_nothing(serializer) or isinstance(serializer, Foreign):
        return False
    flow = _flow(serializer)
    uses = [one.code.parent for one in flow.events if one.kind != "type"] if flow else []
    return not uses or not all(callee_of(one.parent).text.endswith(_WRITERS) for one in uses)


class _Interceptor(Frozen):
    side: str  # `request` or `response`
    client: Value
    hook: Value


def _interceptors(project: Project) -> list[_Interceptor]:
    found, env = [], root_env(project)
    for module in project.modules_with("interceptors"):
        for access in (name.parent for name in module.names("interceptors")):
            call = call_of(access.parent.parent)
            if call and callee_of(call).text.endswith("use"):
                client, hook = evaluate(access.children[0], env), CallSite(call, env).argument(0)
                found.append(_Interceptor(access.parent.children[-1].text, client, hook))
    return found


def _hooks(call: CallSite, side: str) -> list[Value]:
    """Less those of what is certainly another instance."""
    own = _made_at(call.steps[-1])
    each = call.env.project.once(_interceptors)
    return [
        one.hook
        for one in each
        if one.side == side and (own is None or _made_at(one.client) in (None, own))
    ]


def _made_at(client: Value) -> Code | None:
    steps = client.chain if isinstance(client, Foreign) else []
    return next((one.code for one in steps[::-1] if one.name == "create"), None)


def _is_transformed(call: CallSite) -> bool:
    return any(map(call.env.project.search.files, _TRANSFORMS))


def _reply(call: CallSite) -> tuple[Path | None, Path]:
    """An interceptor may hand on a part of the reply in its place."""
    hooks = _hooks(call, "response")
    parts = [part for part in map(_handed_on, hooks) if part != ()]
    if _is_transformed(call):
        return None, ()
    if not parts:
        return None if any(_may_rewrite(hook, "data") for hook in hooks) else ("data",), ()
    part = parts[0] if len(hooks) == 1 else None
    return ((), part[1:]) if part and part[0] == "data" else (None, ())


def _unless_rewritten(value: Value, call: CallSite, *parts: str) -> Value:
    """An interceptor or a default may add to a request, or respell its keys."""
    has_default = call.env.project.search.files(f"defaults.{parts[0]}")
    is_rewritten = any(_may_rewrite(hook, *parts) for hook in _hooks(call, "request"))
    return UNKNOWN if has_default or is_rewritten or _is_transformed(call) else value


def _base(layers: list[Value], call: CallSite) -> Value:
    base = setting(layers, "baseURL")
    if is_nothing(base) and call.env.project.search.files("defaults.baseURL"):
        return UNKNOWN
    return base


def _flow(hook: Value) -> Flow | None:
    """Of the request or the reply that an interceptor is given. None if that cannot be read."""
    function = as_function(hook)
    if not function or not function.code or not function.code.field("body"):
        return None
    first = calls.parameter_list(function.code)[:1]
    return follow_parameter(first[0], function.env) if first else Flow()


def _may_rewrite(hook: Value, *parts: str) -> bool:
    """Whether it may change a member of such a name, at any depth of what it is given."""
    flow = Flow() if is_nothing(hook) else _flow(hook)
    return flow is None or any(_touches(event, parts) for event in flow.events)


def _touches(event: Event, parts: tuple[str, ...]) -> bool:
    around = event.code.parent
    if around.kind == "arguments" and calls.callee_of(around.parent).text.startswith("console."):
        return False
    if event.kind == "spread":  # beside which a new member may stand
        return any(
            entry.children and entry.children[0].key in parts for entry in around.parent.children
        )
    is_whole = event.path in ((), ("options",))
    if set(event.path).isdisjoint(parts):
        return is_whole and event.kind == "escape"
    return event.kind in ("write", "escape", "return")


def _handed_on(hook: Value) -> Path | None:
    """The part of its argument that it always returns, if there is one."""
    if is_nothing(hook):
        return ()
    flow, code = _flow(hook), (as_function(hook) or hook).code
    if flow is None or code is None:
        return None
    returns = flow.of("return")
    paths = {None if one.inside or not one.is_certain else one.path for one in returns}
    count = len(calls.return_expressions(code)) - code.text.count("return Promise.reject(")
    return paths.pop() if (len(returns), len(paths)) == (count, 1) else None


PLUGIN = Plugin(sends={("axios", ANY): _request})
