"""Express, and any router that goes by one of its usual names and is called as it is."""

from __future__ import annotations

from functools import partial

from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.routers import Server, use, verbs
from edge_sync.routing.servers import server_routes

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

PLUGIN = Plugin(routes=partial(server_routes, server=_SERVER))
