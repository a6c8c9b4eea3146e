"""Code away from a call that can undo what the two contracts show.

Each of these searches the whole app, so they are asked only about a fault that has been found.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Class, root_env
from edge_sync.report.difference import Difference
from edge_sync.rules.facts.faults.fault import Fault
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CLASSES, FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import HANDLER_KEYS
from edge_sync.tools.linking.paths import route_table

_FAILED_STATUS = re.compile(rb"[(,:?|=] ?[45]\d\d\b")


def may_be_undone(fault: Fault, project: Project) -> bool:
    return all(_is_unsure(one, fault, project) for one in fault.differences)


def _is_unsure(one: Difference, fault: Fault, project: Project) -> bool:
    methods = _methods_behind(one, project) if fault.exchange.kind == "function" else ()
    if any(_is_replaced(method, project) for method in methods):
        return True
    # Only a tool's own inputs have so short a path.
    is_unoffered = (one.part, one.keyword, one.old, len(one.path)) == ("input", "field", None, 1)
    return is_unoffered and _is_given_by_a_wrapper(one.path[0], project)


def _methods_behind(one: Difference, project: Project) -> Iterator[Code]:
    """Those whose body, and not whose signature, is the app's side of it."""
    place = one.places[1]
    module = project.module(place.file) if place else None
    for code in module.root.walk() if place and module else ():
        body = definitions.body_of(code) if definitions.is_member(code) else None
        if place and body:
            last = code.module.line_at(body.end)
            if body.line < place.line <= last or code.line == place.line == last:
                yield code


def _is_replaced(method: Code, project: Project) -> bool:
    """By a subclass, or by an assignment."""
    owner = method.parent.parent if method.parent.kind == "class_body" else method.parent
    for other in _definitions(definitions.symbol(method), project):
        if other.parent.kind == "class_body" and owner in _ancestors(other.parent.parent, project):
            return True
        if definitions.is_assigned(other) and _receiver(other, project) is owner:
            return True
    return False


def _definitions(name: str, project: Project) -> Iterator[Code]:
    for module in project.modules_with(name) if name else ():
        yield from definitions.definitions(module, name)


def _ancestors(child: Code, project: Project) -> list[Code]:
    found: list[Code] = []
    while (heritage := child.child("class_heritage")) and heritage.children:
        base = evaluate(heritage.children[0].field("value"), root_env(project))
        if not isinstance(base, Class) or base.declaration in found:
            break
        child = base.declaration
        found.append(child)
    return found


def _receiver(assignment: Code, project: Project) -> Code | None:
    """The object or the class that it changes. What a class binds to itself stays its own."""
    target = assignment.children[0].children[0]
    if target.kind == "this" and target.enclosing(CLASSES):
        return None
    if target.text.endswith(".prototype"):
        target = target.children[0]
    return evaluate(target, root_env(project)).code


def is_in_error_replies(name: str, project: Project) -> bool:
    """Whether code that serves no route, such as an error middleware, refuses with that member."""
    around = {entry.enclosing(FUNCTIONS) for entry in _entries(name, project)}
    refusing = [one for one in around if one and _FAILED_STATUS.search(one.raw)]
    routes = route_table(project).routes if refusing else ()
    handlers = {one.code for route in routes for one in route.handlers.values()}
    return any(handlers.isdisjoint((one, *one.ancestors())) for one in refusing)


def _entries(name: str, project: Project) -> list[Code]:
    return [one for one in _definitions(name, project) if one.parent.kind == "object"]


def _is_given_by_a_wrapper(name: str, project: Project) -> bool:
    """As by `tool.execute({ ...input, user })`."""
    for entry in _entries(name, project):
        around = entry.parent.wrapped().parent
        is_added = around.kind == "arguments" and entry.parent.child("spread_element")
        if is_added and calls.callee_of(around.parent).text.endswith(HANDLER_KEYS):
            return True
    return False
