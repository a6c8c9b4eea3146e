"""Which of a page's actions a POST runs, where a framework has those."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.route import Route
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project


def with_one_action(project: Project, route: Route, query: str) -> Route | None:
    """The route with only the action that `query` names. None if it lacks that one."""
    handler, pick = route.handlers.get("post"), picker(project, route)
    if not handler or not handler.code or pick is None:
        return route
    if found := pick(handler.code, query):
        only = handler._replace(code=found.field("value") or found)
        return replace(route, read_handlers=partial(dict, post=only))
    return None if query and _lists_all(handler.code) else route


def picker(project: Project, route: Route) -> Callable[[Code, str], Code | None] | None:
    """How the framework that serves a page chooses among its actions."""
    own = (one for one in project.plugins.active(Plugin) if one.serving is route.serving)
    return next((one.form_action for one in own), None) if route.kind == "page" else None


def _lists_all(code: Code) -> bool:
    if code.kind != "object" or code.child("spread_element"):
        return False
    return not any(entry.child("computed_property_name") for entry in code.children)
