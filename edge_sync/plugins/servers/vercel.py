"""Functions in a root api/ folder, and the rules of vercel.json."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Literal

from edge_sync.plugins.plugin import Plugin
from edge_sync.routing import patterns
from edge_sync.routing.reading import (
    NAMED_METHODS,
    exported_handlers,
)
from edge_sync.routing.route import ANY_METHOD, Handler, Handlers, Route, unread
from edge_sync.routing.serving import Serving
from edge_sync.routing.sites import (
    Site,
    diversion,
    middleware,
    route_names,
)
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS

_FUNCTIONS = (*SCRIPTS, ".py", ".go", ".rb")
_EXPORTS = {**NAMED_METHODS, "default": (ANY_METHOD,)}
_RULES: tuple[tuple[str, Literal["redirect", "rewrite"], str, str], ...] = (
    ("redirects", "redirect", "source", "destination"),
    ("rewrites", "rewrite", "source", "destination"),
    ("routes", "rewrite", "src", "dest"),
)


def routes(project: Project) -> Iterator[Route]:
    for path, relative in Site(project).files("api"):
        names = route_names(relative, _FUNCTIONS)
        is_private = any(name.startswith(("_", ".")) for name in relative.split("/"))
        if names is not None and not is_private and project.covers(path):
            pattern = patterns.from_brackets(["api", *names], rest_may_be_empty=False)
            yield Route("endpoint", pattern, path, read_handlers=partial(_handlers, project, path))
    if "vercel.json" in project.files.paths:
        yield from _rules(project, "vercel.json")
        yield from middleware(project, Site(project).script("middleware"))


def _handlers(project: Project, path: str) -> Handlers:
    """A file with none of these exports may be a handler for another host."""
    return exported_handlers(project, path, _EXPORTS) or {ANY_METHOD: Handler(None)}


def _rules(project: Project, path: str) -> Iterator[Route]:
    settings = project.packages.json(path)
    if not settings and (project.files.read(path) or b"").strip(b"{} \r\n"):
        yield unread(path)
    for key, kind, source, target in _RULES:
        rules = settings.get(key)
        for rule in rules if isinstance(rules, list) else ():
            if isinstance(rule, dict) and isinstance(rule.get(source), str) and target in rule:
                yield from diversion(kind, rule[source], str(rule[target]), path)


_SERVING = Serving(
    parameters=("request", "response"),
    middleware_files=r"^middleware\.[jt]s$",
    hook_files=r"vercel\.(json|ts)$",
)

PLUGIN = Plugin(serving=_SERVING, routes=routes, host_files=("vercel.json",))
