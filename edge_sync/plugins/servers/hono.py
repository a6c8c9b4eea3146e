"""Hono: chains of routes, basePath, and apps that are mounted with route()."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Env,
    Foreign,
    Merged,
    Value,
    as_function,
    is_nothing,
    text_of,
    unknown,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, given_to, option, setting
from edge_sync.routing.reading import (
    member,
    texts,
)
from edge_sync.routing.route import ANY_METHOD, METHODS
from edge_sync.routing.routers import Server, Step, flattened, listed_methods, use, verbs
from edge_sync.routing.servers import server_routes
from edge_sync.routing.serving import (
    BODY,
    FORM,
    METHOD,
    OTHER,
    PATH,
    QUERY,
    REST,
    Answer,
    Serving,
    others,
)
from edge_sync.routing.sites import (
    unwrapped_settings,
)
from edge_sync.syntax.code import Code


def _on(call: Code, env: Env) -> Iterator[Step]:
    given = calls.arguments_of(call)
    if len(given) > 2:
        methods = listed_methods(evaluate(given[0], env), env)
        yield Step(call, (evaluate(given[1], env),), flattened(given[2:]), methods)


def _mount(call: Code, env: Env) -> Iterator[Step]:
    """Another framework's handler takes all below the path."""
    given = calls.arguments_of(call)
    if given:
        yield Step(call, (evaluate(given[0], env), UNKNOWN), (), (ANY_METHOD,))


def _openapi(call: Code, env: Env) -> Iterator[Step]:
    given = calls.arguments_of(call)
    if len(given) > 1:
        route = unwrapped_settings(evaluate(given[0], env), env)
        paths = [re.sub(r"\{(\w+)\}", r":\1", path) for path in texts(member(route, "path"))]
        methods = listed_methods(member(route, "method"), env)
        yield from (Step(call, (Const(path),), tuple(given[:2]), methods) for path in paths)


def _passes_on(value: Foreign) -> bool:
    return value.package.startswith(("hono/", "@hono/")) and value.package not in (
        "hono/proxy",
        "@hono/trpc-server",
        "@hono/graphql-server",
    )


_SERVER = Server(
    packages=("hono", "@hono/zod-openapi"),
    apps=("Hono", "OpenAPIHono"),
    parts=(),
    steps={**verbs(), "use": use, "route": use, "on": _on, "mount": _mount, "openapi": _openapi},
    narrowing=("basePath",),
    passes_on=_passes_on,
    next_position=2,
)

_TARGETS = {"json": BODY, "form": FORM, "query": QUERY, "param": PATH}
_VALIDATORS = ("@hono/zod-validator", "@hono/valibot-validator", "@hono/standard-validator")


def _middleware(value: Value) -> dict[str, Value] | None:
    if not isinstance(value, Foreign) or value.name == "createMiddleware":
        return None
    if value.name == "createRoute":
        return _stated(value.argument(0))
    if value.package in _VALIDATORS:
        return _validated(value)
    is_own = value.package.startswith("hono/") and value.package not in _READING
    return {} if is_own else None


def _validated(call: Foreign) -> dict[str, Value] | None:
    target = text_of(call.argument(0))
    if target in _TARGETS and len(call.arguments or ()) < 4 and not _answers(call.argument(2)):
        return {_TARGETS[target]: call.argument(1)}
    return {} if target in ("header", "cookie") else None


def _answers(hook: Value) -> bool:
    """Whether a validator's hook may give a good reply in the place of the refusal."""
    function = as_function(hook)
    if not function or not function.code or ".status(" in function.code.text:
        return False
    return any(map(_is_a_good_reply, calls.return_expressions(function.code)))


def _is_a_good_reply(reply: Code) -> bool:
    is_a_reply = calls.callee_of(reply).text.endswith((".json", ".text", ".html", ".redirect"))
    return is_a_reply and all(one.text[0] in "23" for one in calls.arguments_of(reply)[1:2])


def _stated(route: Value) -> dict[str, Value]:
    """What `createRoute` says of a request. A body is checked only if it is sent as JSON."""
    request = member(route, "request")
    json = member(member(member(request, "body"), "content"), "application/json")
    found = {
        QUERY: member(request, "query"),
        PATH: member(request, "params"),
        BODY: member(json, "schema"),
        "then": member(route, "middleware"),
    }
    return {part: value for part, value in found.items() if value}


_READING = (
    "hono/validator",
    "hono/combine",
    "hono/language",
    "hono/method-override",
    "hono/factory",
)
_SERVING = Serving(
    parts={
        "hono context": {
            "req": "hono request",
            **others("getCookie(_) getSignedCookie(_) setCookie(_) deleteCookie(_) env(_)"),
            REST: OTHER,
        },
        "hono request": {
            **dict.fromkeys(("query()", "query(key)", "queries()", "queries(keys)"), QUERY),
            **dict.fromkeys(("param()", "param(key)"), PATH),
            "json()": BODY,
            "parseBody()": FORM,
            "formData()": "form entries",
            "text()": "body text",
            "url": "url",
            "raw": "request",
            "method": METHOD,
            **others("valid header path routePath"),
        },
    },
    answers={
        ("hono context", "json"): Answer("sends", 0, 1),
        ("hono context", "status"): Answer("sets", status=0),
        ("hono context", "notFound"): Answer("refuses"),
        ("hono context", "redirect"): Answer("sends"),
        ("hono context", "res"): Answer("sends"),
        **{("hono context", n): Answer("sends", 0, 1, True) for n in ("text", "body", "html")},
    },
    parameters=("hono context",),
    wrappers=("createMiddleware",),
    middleware=_middleware,
    ambient=("hono/context-storage",),
)


def _request(call: CallSite) -> Iterator[Send]:
    """`client.books[":id"].$get({ param, query })`, where the client is made by `hc`."""
    *names, verb = [step.name for step in call.steps]
    if verb[1:] not in METHODS:
        return
    given, names = call.argument(0), "/".join(names[1:]).split("/")
    parts = [HOLE if name.startswith(":") else name for name in names]
    parts = parts[:-1] if parts[-1] == "index" else parts
    address = Const("/" + "/".join(parts), call.code)
    address.holes = [option(option(given, "param"), name[1:]) for name in names if name[:1] == ":"]
    base, query = given_to(call.steps[0]), partial(option, given, "query")
    send = Send("request", address, (verb[1:],), base, query, partial(_body, given), ("json()",))
    is_changed = _may_change_it([given_to(call.steps[0], 1), call.argument(1)])
    yield send.replace(query=unknown, body=unknown, reply=None) if is_changed else send


def _body(given: Value) -> Value:
    form = option(given, "form")
    return option(given, "json") if is_nothing(form) else Merged([form], form.code)


def _may_change_it(layers: list[Value]) -> bool:
    """A `fetch` of the app's most often only adds credentials."""
    own = as_function(setting(layers, "fetch"))
    if own and own.code and own.parameters:
        return f"fetch({own.parameters[0].name}," not in own.code.text or "body" in own.code.text
    return not is_nothing(option(setting(layers, "init"), "body"))


_ROUTES = partial(server_routes, server=_SERVER)
PLUGIN = Plugin(serving=_SERVING, routes=_ROUTES, sends={("hono", "hc*"): _request})
