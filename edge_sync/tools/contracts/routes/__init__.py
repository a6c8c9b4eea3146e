"""The app's side of a request or a navigation: what an endpoint or a page takes and gives."""

from __future__ import annotations

from dataclasses import replace

from edge_sync.contract.model import Address, Contract, Field, Fields, Path
from edge_sync.report.results import Place
from edge_sync.routing.route import Handler, Route
from edge_sync.routing.serving import PATH, QUERY
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.routes.endpoints import Endpoint
from edge_sync.tools.contracts.routes.stages import handler_stages, shared_stages


def contract_of(project: Project, route: Route, method: str = "") -> Contract:
    """`method` is in lower case, and empty for going to a page.

    Inputs start with `path`, `query` or `body`. The result is the body of a successful reply.
    """
    known = project.once(_contracts)
    if (route, method) not in known:
        known[route, method] = _read(project, route, method)
    return known[route, method]


def _contracts(project: Project) -> dict[tuple[Route, str], Contract]:
    return {}


def _read(project: Project, route: Route, method: str) -> Contract:
    place, handler = Place(route.file, route.line, route.path), route.handler(method)
    address = Address(route.path, method.upper() if handler and method else "", place)
    inputs, result = Fields(), Fields()
    if handler and handler.code and (route.kind == "endpoint" or method not in ("", "get")):
        inputs, result = _served(project, route, handler, method)
    return Contract(address, _with_path(inputs, route, place), result)


def _served(project: Project, route: Route, handler: Handler, method: str) -> tuple[Fields, Fields]:
    if not route.serving.parameters:
        return Fields(), Fields()
    endpoint = Endpoint(project, route.serving, method)
    endpoint.add_shared(shared_stages(project, route.file, route.serving))
    for stages in handler_stages(project, handler, route.serving):
        endpoint.add(stages)
    if route.kind == "endpoint":
        return endpoint.inputs(), endpoint.result()
    # A page answers with itself, and the query may also choose among its actions.
    inputs = endpoint.inputs()
    return Fields(inputs.known, inputs.complete - {(QUERY,)}), Fields()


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
        known[PATH, name] = replace(field, required=not segment.optional)
    return Fields(known, frozenset(path for path in inputs.complete if path[0] != PATH))
