"""The code that a request goes through: middleware, wrappers and the handler."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    UNKNOWN,
    Foreign,
    Function,
    Struct,
    Value,
    as_function,
    options,
    root_env,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.reading import export, handler_at, is_whole, items
from edge_sync.routing.route import Handler, Route
from edge_sync.routing.serving import Serving
from edge_sync.syntax.code import CALLS, Code
from edge_sync.syntax.project import Project

_MAX_WRAPPERS = 6
_MIDDLEWARE_EXPORTS = {"default", "middleware", "proxy", "handle", "onRequest"}


class Stage(Frozen):
    function: Function | None = None
    schemas: Mapping[str, Value] = {}  # that a library holds each part to
    is_unread: bool = False  # code that we cannot read is given the request


def handler_stages(project: Project, handler: Handler, serving: Serving) -> list[list[Stage]]:
    """One list, with the handler last; or one for each of an object of actions.

    An outer wrapper stands for all inside it, which it calls.
    """
    env, last = root_env(project), handler.code
    found: list[Stage] = []
    for code in handler.middleware:
        if code.kind in CALLS and handler_at(code, env).code is handler.code:
            last = code
            break
        found += _middleware(project, evaluate(code, env), serving)
    value = evaluate(last, env)
    each = [value]
    if isinstance(value, Struct) and value.members and is_whole(value):
        each = [one.load() for one in value.members.values()]
    return [[*found, *stages_of(one, serving)] for one in each]


def stages_of(value: Value, serving: Serving) -> Iterator[Stage]:
    """A function, which libraries may have wrapped."""
    for _ in range(_MAX_WRAPPERS):
        function = as_function(value)
        if function and function.code and function.code.field("body"):
            yield Stage(function)
            return
        if not isinstance(value, Foreign):
            break
        if {value.name, value.package}.isdisjoint(serving.wrappers):
            yield Stage(is_unread=True)
        given = [load() for load in value.arguments or ()]
        value = next(filter(as_function, given), given[0] if given else UNKNOWN)
    yield Stage(is_unread=True)


def _middleware(project: Project, value: Value, serving: Serving) -> Iterator[Stage]:
    if len(options(value)) > 1 and not as_function(value):
        yield Stage(is_unread=True)
        return
    for one in items(value, root_env(project)):
        known = serving.middleware(one)
        function = as_function(one)
        if known is not None:
            yield Stage(schemas={part: known[part] for part in known.keys() - {"then"}})
            yield from _middleware(project, known["then"], serving) if "then" in known else ()
        elif not function or not _handles_errors(function, serving):
            yield from stages_of(one, serving)


def _handles_errors(function: Function, serving: Serving) -> bool:
    """It takes an error before the usual parameters, and sees no good request."""
    count = len(calls.parameter_list(function.code)) if function.code else 0
    return count > max(len(serving.parameters), 3)


def shared_stages(project: Project, file: str, serving: Serving) -> Iterator[Stage]:
    for path in middleware_above(project, file, serving):
        yield from _exported_stages(project, path, serving)


def middleware_above(project: Project, file: str, serving: Serving) -> list[str]:
    """The middleware that a framework finds by the name of its file."""
    found = project.once_for(_matches, project, serving.middleware_files)
    return [match.string for match in found if file.startswith(match.string[: match.start()])]


def _matches(project: Project, pattern: str) -> list[re.Match[str]]:
    return list(filter(None, map(re.compile(pattern).search, project.sources))) if pattern else []


def _exported_stages(project: Project, path: str, serving: Serving) -> Iterator[Stage]:
    module = project.module(path)
    if module is None or module.star_exports:
        yield Stage(is_unread=True)
        return
    for name in sorted(module.exports.keys() & _MIDDLEWARE_EXPORTS):
        found = export(project, path, name)
        yield from _middleware(project, found.load() if found else UNKNOWN, serving)


def with_one_action(project: Project, route: Route, query: str) -> Route | None:
    """The route with only the action that `query` names. None if it lacks that one."""
    handler, pick = route.handlers.get("post"), picker(project, route)
    if not handler or not handler.code or pick is None:
        return route
    if found := pick(handler.code, query):
        only = handler.replace(code=found.field("value") or found)
        return route.replace(read_handlers=partial(dict, post=only))
    return None if query and _lists_all(handler.code) else route


def picker(project: Project, route: Route) -> Callable[[Code, str], Code | None] | None:
    """How the framework that serves a page chooses among its actions."""
    own = (one for one in project.plugins.active(Plugin) if one.serving is route.serving)
    return next((one.form_action for one in own), None) if route.kind == "page" else None


def _lists_all(code: Code) -> bool:
    if code.kind != "object" or code.child("spread_element"):
        return False
    return not any(entry.child("computed_property_name") for entry in code.children)
