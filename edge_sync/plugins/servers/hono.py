"""Hono: chains of routes, basePath, and apps that are mounted with route()."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    UNKNOWN,
    Const,
    Env,
    Foreign,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.reading import (
    member,
    texts,
)
from edge_sync.routing.route import ANY_METHOD
from edge_sync.routing.routers import Server, Step, flattened, listed_methods, use, verbs
from edge_sync.routing.servers import server_routes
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

PLUGIN = Plugin(routes=partial(server_routes, server=_SERVER))
