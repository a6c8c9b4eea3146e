"""The app's side of a request or a navigation: what an endpoint or a page takes and gives."""

from __future__ import annotations

from edge_sync.contract.model import NO_METHOD, Address, Contract, Field, Fields, Path
from edge_sync.report.results import Place
from edge_sync.routing.route import Route
from edge_sync.routing.serving import PATH, QUERY
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.routes.endpoints import endpoint_of

_USUAL_METHODS = ("delete", "get", "patch", "post", "put")


def contract_of(
    project: Project, route: Route, method: str = "", sent: Fields | None = None
) -> Contract:
    """`method` is in lower case, and empty for going to a page.

    Inputs start with `path`, `query` or `body`. The result is the body of a successful reply.
    """
    place, handler = Place(route.file, route.line, route.path), route.handler(method)
    address = Address(route.path, method.upper() if handler and method else "", place)
    is_page = route.kind != "endpoint" and method in ("", "get")
    endpoint = None if is_page else endpoint_of(project, route, method)
    if endpoint is None:
        return Contract(address, _with_path(Fields(), route, place))
    if endpoint.refuses_all and (others := _answered_instead(project, route, method)):
        return Contract(address.replace(method=", ".join(others)))
    if endpoint.is_gone and not _is_a_catch_all(route):
        return Contract(address.replace(method=NO_METHOD))
    inputs, result = endpoint.inputs(sent), endpoint.result
    if route.kind != "endpoint":  # a page answers with itself, and its query may choose an action
        inputs, result = Fields(inputs.known, inputs.complete - {(QUERY,)}), Fields()
    return Contract(address, _with_path(inputs, route, place), result)


def _answered_instead(project: Project, route: Route, method: str) -> list[str]:
    """The other methods that the same handler answers, as one that tests the method does."""
    if method not in _USUAL_METHODS or _is_a_catch_all(route):
        return []
    found = []
    for other in _USUAL_METHODS:
        is_same = route.handler(other) == route.handler(method)
        endpoint = endpoint_of(project, route, other) if is_same else None
        if endpoint and not endpoint.refuses_all:
            found.append(other.upper())
    return found


def _is_a_catch_all(route: Route) -> bool:
    """One that refuses is the "not found" of all that something else may serve."""
    return any(segment.repeats for segment in route.pattern)


def _with_path(inputs: Fields, route: Route, place: Place) -> Fields:
    """Some servers put the parameters of the path among the query."""
    named = {segment.name: segment for segment in route.pattern if segment.name}
    known: dict[Path, Field] = {}
    for path, field in inputs.known.items():
        if path[0] == QUERY and named.keys() & path[1:2]:
            known[path] = Field(place=field.place)
        elif path[0] != PATH:
            known[path] = field
    for name, segment in named.items():
        field = inputs.known.get((PATH, name), Field(place=place))
        known[PATH, name] = field.replace(required=not segment.optional)
    return Fields(known, frozenset(path for path in inputs.complete if path[0] != PATH))
