"""TanStack Router and Start: file routes, routes in code, and their server handlers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Env,
    Foreign,
    Struct,
    Value,
    options,
    root_env,
    text_of,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, navigation
from edge_sync.routing import patterns
from edge_sync.routing.patterns import ANYTHING, Pattern, Segment
from edge_sync.routing.reading import (
    argument,
    called,
    calls_of,
    handler_at,
    is_whole,
    member,
    texts,
    written,
)
from edge_sync.routing.route import ANY_METHOD, Handler, Handlers, Route, unread
from edge_sync.routing.serving import OTHER, PAGE_QUERY, PATH, REST, Serving, Source
from edge_sync.routing.sites import (
    under_base,
    ungrouped,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project

# The generator keeps the argument of these equal to the file's place, whatever its settings.
_FILE_ROUTES = ("createFileRoute", "createLazyFileRoute")
_SERVER_ROUTES = ("createServerFileRoute", "createAPIFileRoute")
_PARAMETER = re.compile(r"\{(-?)\$(\w*)\}|^\$(\w*)$")
_PARTS = ("component", "loader", "beforeLoad", "server")
_MAX_NESTING = 12


def routes(project: Project) -> Iterator[Route]:
    project.search.prepare((*_FILE_ROUTES, *_SERVER_ROUTES, "createRoute", "basepath"))
    env, base = root_env(project), None
    for call in calls_of(project, "createRouter") if project.search.files("basepath") else ():
        base = member(argument(call, env), "basepath") or base
    yield from under_base(_routes(project, env), base)


def _routes(project: Project, env: Env) -> Iterator[Route]:
    for name in _FILE_ROUTES + _SERVER_ROUTES:
        for call in calls_of(project, name):
            yield from _file_route(call, name in _SERVER_ROUTES, env)
    for call in calls_of(project, "createRoute"):
        options = argument(call, env)
        if isinstance(options, Struct) and {"path", "getParentRoute"} <= options.members.keys():
            path = _full_path(options, env)
            if HOLE in path:
                yield unread(call, patterns.below(path), "page")
            else:
                yield Route("page", _pattern(path), call.file, call, body=written(options, _PARTS))


def _file_route(call: Code, is_servers: bool, env: Env) -> Iterator[Route]:
    path, whole = text_of(argument(call, env)), calls.call_of(call)
    if path is None:
        yield unread(call)
        return
    if (pattern := _file_pattern(path)) is None:
        return
    options = argument(whole, env) if whole else UNKNOWN
    route = Route("page", pattern, call.file, whole or call, body=written(options, _PARTS))
    if is_servers or written(options, ("server",)):
        served = options if is_servers else member(member(options, "server"), "handlers")
        yield route.replace(kind="endpoint", read_handlers=partial(_handlers, served, env))
        if not written(options, ("component",)):
            return
    yield route


def _file_pattern(path: str) -> Pattern | None:
    """None for a layout that has no path."""
    names = ungrouped(path.split("/"))
    if names and names[-1].startswith("_"):
        return None
    return _pattern("/".join(name.removesuffix("_") for name in names if not name.startswith("_")))


def _handlers(served: Value | None, env: Env) -> Handlers:
    if not isinstance(served, Struct) or not is_whole(served):
        return {ANY_METHOD: Handler(served.code)} if served else {}
    return {
        ANY_METHOD if name == "ANY" else name.lower(): handler_at(one.code, env)
        for name, one in served.members.items()
        if one.code
    }


def _full_path(options: Value, env: Env) -> str:
    path = ""
    for _ in range(_MAX_NESTING):
        path = "".join(texts(member(options, "path"))[:1]) + "/" + path
        parent = called(member(options, "getParentRoute"))
        root = parent.root if isinstance(parent, Foreign) else None
        if root and root.name.startswith("createRootRoute"):
            return path
        if not root or not root.arguments:
            break
        options = root.arguments[0]()
    return HOLE


def _pattern(path: str) -> Pattern:
    found = []
    for part in filter(None, path.split("/")):
        parameter = _PARAMETER.search(part)
        if parameter is None:
            found.append(Segment(part.replace("[", "").replace("]", "")))
        elif name := parameter[2] or parameter[3]:
            found.append(Segment(_PARAMETER.sub(HOLE, part), name, optional=bool(parameter[1])))
        else:
            found += ANYTHING
    return tuple(found)


def _navigate(call: CallSite) -> Iterator[Send]:
    """In `{ to: "/posts/$id", params }`, the router fills each parameter in."""
    for send in navigation(call):
        for one in options(send.target):
            if isinstance(one, Const) and isinstance(one.value, str):
                one = Const(re.sub(r"\$\w*", HOLE, one.value), one.code)
            yield send.replace(target=one)


_SOURCES = (
    Source("validateSearch", PAGE_QUERY, "option"),
    Source("useSearch", PAGE_QUERY, "call"),  # it also gives the keys that were not validated
    Source("search", PAGE_QUERY, beside=("loaderDeps", "beforeLoad", "useRouterState")),
)
_PARTS_OF_REQUEST = {"start context": {"request": "request", "params": PATH, REST: OTHER}}

PLUGIN = Plugin(
    serving=Serving(
        _SOURCES, _PARTS_OF_REQUEST, parameters=("start context",), hook_words=("createMiddleware",)
    ),
    routes=routes,
    sends={
        (f"@tanstack/{framework}-router", callee): _navigate
        for framework in ("react", "solid", "vue")
        for callee in ("useNavigate", "useRouter.navigate", "createRouter.navigate")
    },
)
