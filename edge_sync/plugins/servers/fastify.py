"""Fastify: routes, hooks, and plug-ins that are registered under a prefix."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    UNKNOWN,
    Env,
    Foreign,
    Items,
    Struct,
    Value,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.reading import (
    is_whole,
    member,
    origin,
)
from edge_sync.routing.routers import Server, Step, listed_methods, verbs
from edge_sync.routing.servers import server_routes
from edge_sync.routing.serving import BODY, NEXT, PATH, QUERY, Serving
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code

# Plug-ins that serve no route of their own. Any other package's may.
_PASSING = frozenset(
    f"@fastify/{name}"
    for name in "cors helmet cookie session jwt formbody multipart rate-limit sensible compress"
    " static env etag auth websocket swagger".split()
)


def _shorthand(call: Code, env: Env) -> Iterator[Step]:
    """The handler may stand in the options: `get(path, { schema, handler })`."""
    for step in verbs()["get"](call, env):
        options = evaluate(step.runs[-1], env) if step.runs else None
        yield step._replace(runs=step.runs + _handler_in(options))


def _handler_in(options: Value | None) -> tuple[Code, ...]:
    handler = options.members.get("handler") if isinstance(options, Struct) else None
    return (handler.code,) if handler and handler.code else ()


def _route(call: Code, env: Env) -> Iterator[Step]:
    for code in calls.arguments_of(call)[:1]:
        options = evaluate(code, env)
        path = member(options, "url") or member(options, "path") or UNKNOWN
        methods = listed_methods(member(options, "method"), env)
        yield Step(call, (path,), (code, *_handler_in(options)), methods)


def _register(call: Code, env: Env) -> Iterator[Step]:
    given = calls.arguments_of(call)
    prefix = member(evaluate(given[1], env), "prefix") if len(given) > 1 else None
    if given:
        # What fastify-plugin wraps shares its parent's context, and so takes no prefix.
        is_shared = _shared(origin(given[0], env), env) is not None
        yield Step(call, (prefix,) if prefix and not is_shared else (), (given[0],))


def _hook(call: Code, env: Env) -> Iterator[Step]:
    given = calls.arguments_of(call)
    if len(given) == 2 and given[0].string in ("onRequest", "preValidation", "preHandler"):
        yield Step(call, (), (given[1],), is_hook=True)


def _shared(code: Code, env: Env) -> Code | None:
    made = evaluate(calls.callee_of(code), env) if code.kind in CALLS else None
    is_wrapped = isinstance(made, Foreign) and made.package == "fastify-plugin"
    return next(iter(calls.arguments_of(code)), None) if is_wrapped else None


def _plugin(code: Code, env: Env) -> Code | None:
    code = origin(code, env)
    code = origin(_shared(code, env) or code, env)
    return code if code.kind in FUNCTIONS else None


_SERVER = Server(
    packages=("fastify",),
    apps=("default", "", "fastify"),
    parts=(),
    steps={
        **dict.fromkeys(verbs(), _shorthand),
        "route": _route,
        "register": _register,
        "addHook": _hook,
    },
    narrowing=("withTypeProvider",),
    names=("fastify",),
    passes_on=lambda value: value.package in _PASSING,
    plugin=_plugin,
)

_CHECKED = {"body": BODY, "querystring": QUERY, "query": QUERY, "params": PATH}
_HOOKS = ("onRequest", "preParsing", "preValidation", "preHandler")


def _middleware(value: Value) -> dict[str, Value] | None:
    """A plug-in, or the options of a route."""
    if isinstance(value, Foreign):
        return {} if value.package in _PASSING - {"@fastify/multipart"} else None
    if not isinstance(value, Struct) or not is_whole(value):
        return None
    if value.members.keys() & {"attachValidation", "preValidation", "preSerialization", "onSend"}:
        return None
    hooks = [value.members[name].load for name in _HOOKS if name in value.members]
    found: dict[str, Value] = {"then": Items(hooks)}
    for key, part in _CHECKED.items():
        if schema := member(member(value, "schema"), key):
            found[part] = schema
    return found


_SERVING = Serving(
    parameters=("request", "response", NEXT),
    returns_data=True,
    middleware=_middleware,
    rewrites_replies=("preSerialization", "onSend"),
)

PLUGIN = Plugin(serving=_SERVING, routes=partial(server_routes, server=_SERVER))
