"""Whether a component is known to be mounted more than once."""

from __future__ import annotations

import re

from edge_sync.infer import calls
from edge_sync.routing.route import Route
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, references
from edge_sync.tools.guards.conditions import conditions_on
from edge_sync.tools.lifecycle.hooks import Hooks
from edge_sync.tools.linking.paths import route_table
from edge_sync.workspace.file_kinds import stem

_MAX_DEPTH = 4
_TAGS = ("jsx_self_closing_element", "jsx_opening_element")
_LEAF_PAGES = ("page", "+page", "index")
_KEEPERS = ("KeepAlive", "keep-alive", "keepalive")
_SHOWN_IF = re.compile(
    rb"""<(?P<a>\w{1,80})\b[^<>]{0,200}?\bv-if="(?P<if_a>\w{1,80})\""""
    rb"""|\{#if (?P<if_b>\w{1,80})\}\s{0,80}<(?P<b>\w{1,80})"""
)


def remounted_at(code: Code, hooks: Hooks, depth: int = 0) -> Code | None:
    """The page or the switch that shows the component around `code` again and again."""
    function = code.enclosing(FUNCTIONS)
    if depth > _MAX_DEPTH:
        return None
    if function is None:
        return _of_file(code, hooks, depth) if _runs_for_each_instance(code) else None
    if function.parent.kind == "arguments" or function.kind == "method_definition":
        return None
    if _is_the_default(function) and _is_a_page(function.file, hooks):
        return function
    found = (_of_use(use, hooks, depth) for use in calls.mentions(function, hooks.env))
    return next(filter(None, found), None)


def _of_use(use: Code, hooks: Hooks, depth: int) -> Code | None:
    if _is_routed(use, hooks):
        return use
    if use.parent.kind not in _TAGS and not calls.call_of(use):
        return None
    terms = [term.code for condition in conditions_on(use) for term in condition]
    if use.parent.kind in _TAGS and any(_is_toggled(term, hooks) for term in terms):
        return use
    return None if terms else remounted_at(use, hooks, depth + 1)


def _is_toggled(code: Code, hooks: Hooks) -> bool:
    """By the user, and both ways. A flag such as `isLoaded` may be set only once."""
    name = binding(code) if code.kind == "identifier" else None
    given = []
    for setter in hooks.changes(name) if name else ():
        call = calls.call_of(setter)
        if call and call.enclosing(("jsx_attribute",)):
            given += [one.text for one in calls.arguments_of(call)]
    return {"true", "false"} <= set(given) or any("!" in text for text in given)


def _of_file(code: Code, hooks: Hooks, depth: int) -> Code | None:
    if any(map(hooks.project.search.files, _KEEPERS)):
        return None
    if _is_a_page(code.file, hooks):
        return code
    for _, found in hooks.project.importers(code.file):
        if _is_routed(found.source, hooks):
            return found.source
        for name in found.names:
            if place := _of_import(name, hooks, depth):
                return place
    return None


def _of_import(name: Code, hooks: Hooks, depth: int) -> Code | None:
    if any(_is_routed(use, hooks) for use in references(name)) or _is_toggled_in_markup(name):
        return name
    return remounted_at(name, hooks, depth + 1) if b"<" + name.raw in name.module.data else None


def _runs_for_each_instance(code: Code) -> bool:
    data = code.module.data
    start = data.rfind(b"<script", 0, code.start)
    tag = data[start : data.find(b">", start)]
    if code.file.endswith(".vue"):
        return b"setup" in tag
    return code.file.endswith(".svelte") and b"module" not in tag


def _is_toggled_in_markup(name: Code) -> bool:
    data = name.module.data
    shown = (one for one in _SHOWN_IF.finditer(data) if name.raw in (one["a"], one["b"]))
    flags = (one["if_a"] or one["if_b"] for one in shown)
    toggles = (b"%s%s = !%s" % (flag, way, flag) for flag in flags for way in (b"", b".value"))
    return any(toggle in data for toggle in toggles)


def _is_the_default(function: Code) -> bool:
    export = function.module.exports.get("default")
    if export is None or not export.code.is_name:
        return export is not None and export.code is function
    name = binding(export.code)
    return name is not None and name.parent.contains(function)


def _is_a_page(path: str, hooks: Hooks) -> bool:
    return any(route.file == path and not route.code for route in hooks.project.once(_leaves))


def _is_routed(code: Code, hooks: Hooks) -> bool:
    return any(part.contains(code) for route in hooks.project.once(_leaves) for part in route.body)


def _leaves(project: Project) -> list[Route]:
    """The pages that a visitor leaves and comes back to. A layout stays for those below it."""
    pages = route_table(project).pages
    if len({page.pattern for page in pages}) < 2:
        return []
    return [page for page in pages if not any(_lies_below(other, page) for other in pages)]


def _lies_below(other: Route, page: Route) -> bool:
    if other is page:
        return False
    if page.code and (page.code.kind == "jsx_opening_element" or b"children" in page.code.raw):
        return True
    if not page.pattern or (not page.code and stem(page.file) in _LEAF_PAGES):
        return other.pattern == page.pattern and bool(page.code)
    return other.pattern[: len(page.pattern)] == page.pattern
