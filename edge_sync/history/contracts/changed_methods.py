"""The method under which an endpoint's handler now stands."""

from __future__ import annotations

from collections.abc import Iterable

from edge_sync.history.contracts.renamed_keys import NewName
from edge_sync.history.contracts.steps import Step
from edge_sync.history.same_behaviour import does_the_same
from edge_sync.history.successors.moved_files import CHANGED_TOO
from edge_sync.routing.route import Route
from edge_sync.syntax.project import Project
from edge_sync.tools.effects import effects_of_endpoint
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import Message

WITH_A_BODY = {"post", "put", "patch"}
_OTHER_EFFECTS = "the new method has other effects"


def new_method(message: Message, served: list[str], steps: Iterable[Step]) -> NewName | None:
    """`served` are today's methods at the path. All are in lower case."""
    guess = None
    for step in steps:
        before, after = step.diff.before, step.diff.after
        if not _route(before, message, message.method):
            continue
        new = [m for m in served if _route(after, message, m) and not _route(before, message, m)]
        found = [NewName(method, _doubt(message, method, step)) for method in new]
        same = [one for one in found if not one.doubt]
        if len(same) == 1:
            return same[0]
        if len(found) == 1:
            guess = guess or found[0]
    return guess


def _route(project: Project, message: Message, method: str) -> Route | None:
    is_served = method in (paths.route_table(project).methods(message.text) or ())
    matches = paths.served(project, message.replace(method=method)) if is_served else []
    return matches[0].route if matches else None


def _doubt(message: Message, method: str, step: Step) -> str:
    handlers, effects = [], []
    for project, name in ((step.diff.before, message.method), (step.diff.after, method)):
        route = _route(project, message, name)
        handler = route.handler(name) if route else None
        if not route or not handler or not handler.code:
            return "the handler cannot be read"
        handlers.append(handler.code)
        effects.append(set(effects_of_endpoint(project, route, name).known))
    words = {method: message.method, method.upper(): message.method.upper()}
    if not does_the_same(handlers[0], handlers[1], step.diff, words):
        return CHANGED_TOO
    are_alike = {method, message.method} <= WITH_A_BODY or effects[0] == effects[1]
    return "" if are_alike else _OTHER_EFFECTS
