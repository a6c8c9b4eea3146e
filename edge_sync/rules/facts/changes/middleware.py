"""Middleware that has come before an endpoint, and may refuse a tool's request."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.infer.calls import callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import as_function, root_env
from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.routing.matching import PatternTree
from edge_sync.routing.patterns import ANYTHING, from_colons, segments
from edge_sync.routing.route import Route
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changes.change import Change
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.routes.stages import middleware_above
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.providers import is_sign_in, sign_in_library_of
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.paths import served

_TURNS_AWAY = re.compile(rb"\b40[13]\b")
_STARTS_WITH_A_WORD = re.compile(r"/\w")


def middleware_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    for message in messages_of(tool):
        for match in served(facts.project, message)[:1] if message.kind == "request" else ():
            route = match.route
            found = [*_on_the_route(message, snapshot), *_above_the_route(message, route, snapshot)]
            if found and served(snapshot.project, message):
                yield Change(route.path, message.code, found, [])


def _on_the_route(message: Message, snapshot: Snapshot) -> list[Difference]:
    now = _guards(message, snapshot.now.project)
    edited = list(filter(snapshot.may_differ, now))
    before = [old.text for old in _guards(message, snapshot.project)] if edited else []
    if len(now) <= len(before):  # one stands in for another
        return []
    return [_as_difference(code) for code in edited if code.text not in before]


def _guards(message: Message, project: Project) -> list[Code]:
    handlers = (match.route.handler(message.method) for match in served(project, message)[:1])
    steps = (code for handler in filter(None, handlers) for code in handler.middleware)
    return [code for code in steps if _asks_who_calls(code, project)]


def _above_the_route(message: Message, route: Route, snapshot: Snapshot) -> Iterator[Difference]:
    """Such a file may list the paths that it guards or those that it lets by, so either counts."""
    projects = snapshot.project, snapshot.now.project
    if snapshot.files.changed.isdisjoint(middleware_above(projects[1], route.file, route.serving)):
        return
    before, now = (_covering(message, route, project) for project in projects)
    if len(before) != len(now):
        is_gained = len(now) > len(before)
        more, fewer = (now, before) if is_gained else (before, now)
        for name in sorted(more.keys() - fewer.keys()):
            places = (None, more[name]) if is_gained else (more[name], None)
            yield Difference(
                "effect", (name,), "falls under", not is_gained, is_gained, None, places
            )


def _covering(message: Message, route: Route, project: Project) -> dict[str, Place]:
    """The listed paths that the request's starts with; or a file, if it lists none."""
    found = {}
    for module in map(project.module, middleware_above(project, route.file, route.serving)):
        if module is None or not _turns_away(module, project):
            continue
        strings = (code for code in module.root.walk() if (code.string or "").startswith("/"))
        listed: PatternTree[Code] = PatternTree()
        paths = [code for code in strings if _STARTS_WITH_A_WORD.match(code.key)]
        for code in paths:
            listed.add(from_colons(code.key.replace("(.*)", "*")) + ANYTHING, code)
        for _, code in listed.find(segments(message.text)):
            found[code.key] = place_of(code)
        if not paths:
            found[module.path] = Place(module.path, 1, "")
    return found


def _turns_away(module: Module, project: Project) -> bool:
    imported = (one.specifier for one in module.imports)
    return bool(_TURNS_AWAY.search(module.data)) or any(
        is_sign_in(one, project) for one in imported
    )


def _asks_who_calls(step: Code, project: Project) -> bool:
    function = as_function(evaluate(step, root_env(project)))
    if function and function.code:
        return bool(_TURNS_AWAY.search(function.code.raw))
    return bool(sign_in_library_of(callee_of(step), project))


def _as_difference(step: Code) -> Difference:
    name = callee_of(step).text if callee_of(step).is_name else "who is signed in"
    return Difference("effect", (name,), "checks", False, True, None, (None, place_of(step)))
