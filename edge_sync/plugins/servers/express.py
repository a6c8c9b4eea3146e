"""Express, and any router that goes by one of its usual names and is called as it is."""

from __future__ import annotations

from functools import partial

from edge_sync.infer.values import Foreign, Value
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.routers import Server, use, verbs
from edge_sync.routing.servers import server_routes
from edge_sync.routing.serving import NEXT, Serving

# Middleware that serves no route of its own. Any other package's may.
_PASSING = frozenset(
    "express cors helmet morgan compression body-parser cookie-parser cookie-session multer hpp"
    " express-session express-rate-limit express-validator express-fileupload passport pino-http"
    " csurf method-override serve-static serve-favicon connect-flash express-mongo-sanitize".split()
)

_SERVER = Server(
    packages=("express",),
    apps=("default", ""),
    parts=("Router",),
    steps={**verbs(), "use": use},
    narrowing=("route",),
    names=("app", "router", "server", "routes"),
    passes_on=lambda value: value.package in _PASSING,
)

# Of those, the ones that read fields of the query or the body.
_READING = frozenset(
    "multer express-validator express-fileupload passport csurf method-override".split()
)


def _middleware(value: Value) -> dict[str, Value] | None:
    is_known = isinstance(value, Foreign) and value.package in _PASSING - _READING
    return {} if is_known else None


_SERVING = Serving(
    parameters=("request", "response", NEXT),
    wrappers=("express-async-handler",),
    middleware=_middleware,
    ambient=("app.param(", "router.param("),
    rewrites_replies=("response.json =", "response.send ="),
)

PLUGIN = Plugin(serving=_SERVING, routes=partial(server_routes, server=_SERVER))
