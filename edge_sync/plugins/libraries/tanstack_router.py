"""TanStack Router and Start: file routes, routes in code, and their server handlers."""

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
    called,
    calls_of,
    handler_at,
    member,
    texts,
)
from edge_sync.routing.route import ANY_METHOD, Handler, Handlers, Route, unread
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
_MAX_NESTING = 12


def routes(project: Project) -> Iterator[Route]:
    project.search.prepare((*_FILE_ROUTES, *_SERVER_ROUTES, "createRoute", "basepath"))
    env, base = root_env(project), None
    for call in calls_of(project, "createRouter") if project.search.files("basepath") else ():
        base = member(_options(call, env), "basepath") or base
    yield from under_base(_routes(project, env), base)


def _routes(project: Project, env: Env) -> Iterator[Route]:
    for name in _FILE_ROUTES + _SERVER_ROUTES:
        for call in calls_of(project, name):
            yield from _file_route(call, name in _SERVER_ROUTES, env)
    for call in calls_of(project, "createRoute"):
        options = _options(call, env)
        if isinstance(options, Struct) and {"path", "getParentRoute"} <= options.members.keys():
            path = _full_path(options, env)
            views = (one.code for key, one in options.members.items() if key == "component")
            if HOLE in path:
                yield unread(call, patterns.below(path), "page")
            else:
                yield Route(
                    "page", _pattern(path), call.file, call, body=tuple(filter(None, views))
                )


def _options(call: Code, env: Env) -> Value:
    return evaluate(next(iter(calls.arguments_of(call)), None), env)


def _file_route(call: Code, is_servers: bool, env: Env) -> Iterator[Route]:
    path, whole = text_of(_options(call, env)), calls.call_of(call) or call
    if path is None:
        yield unread(call)
        return
    names = ungrouped(path.split("/"))
    if names and names[-1].startswith("_"):  # a layout with no path
        return
    pattern = _pattern("/".join(n.removesuffix("_") for n in names if not n.startswith("_")))
    options = _options(whole, env) if whole is not call else UNKNOWN
    keys = options.members if isinstance(options, Struct) else {}
    body = tuple(calls.arguments_of(whole)) if whole is not call else ()
    if is_servers or "server" in keys:
        served = options if is_servers else member(member(options, "server"), "handlers")
        yield Route(
            "endpoint", pattern, call.file, whole, partial(_handlers, served, env), body=body
        )
    if not is_servers and ("component" in keys or "server" not in keys):
        yield Route("page", pattern, call.file, whole, body=body)


def _handlers(served: Value | None, env: Env) -> Handlers:
    if not isinstance(served, Struct) or not served.closed:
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
            yield send._replace(target=one)


PLUGIN = Plugin(
    routes=routes,
    sends={
        (f"@tanstack/{framework}-router", callee): _navigate
        for framework in ("react", "solid", "vue")
        for callee in ("useNavigate", "useRouter.navigate", "createRouter.navigate")
    },
)
