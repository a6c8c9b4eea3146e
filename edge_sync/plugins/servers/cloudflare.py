"""Cloudflare Pages Functions: the files of functions/."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from edge_sync.plugins.plugin import Plugin
from edge_sync.routing import patterns
from edge_sync.routing.reading import (
    exported_handlers,
)
from edge_sync.routing.route import ANY_METHOD, METHODS, Route
from edge_sync.routing.serving import OTHER, PATH, REST, Serving
from edge_sync.routing.sites import (
    Site,
    middleware,
    route_names,
)
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS

_EXPORTS = {"onRequest": (ANY_METHOD,), **{f"onRequest{m.title()}": (m,) for m in METHODS}}


def routes(project: Project) -> Iterator[Route]:
    for path, relative in Site(project).files("functions"):
        names = route_names(relative, SCRIPTS)
        if names is None or b"onRequest" not in (project.files.read(path) or b""):
            continue
        if names[-1:] == ["_middleware"]:
            yield from middleware(project, path)
            continue
        # Here `[[path]]` is a catch-all.
        names = [name.replace("[[", "[[...") for name in names]
        pattern = patterns.from_brackets(names, rest_may_be_empty=True)
        handlers = partial(exported_handlers, project, path, _EXPORTS)
        yield Route("endpoint", pattern, path, read_handlers=handlers)


_SERVING = Serving(
    parts={"pages context": {"request": "request", "params": PATH, REST: OTHER}},
    parameters=("pages context",),
    middleware_files=r"_middleware\.[jt]s$",
)

PLUGIN = Plugin(serving=_SERVING, routes=routes)
