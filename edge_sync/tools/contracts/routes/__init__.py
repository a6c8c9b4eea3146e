"""The app's side of a request or a navigation: what an endpoint or a page takes and gives."""

from __future__ import annotations

from edge_sync.contract.model import Address, Contract, Field, Fields, Path
from edge_sync.report.results import Place
from edge_sync.routing.route import Route
from edge_sync.syntax.project import Project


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
    place = Place(route.file, route.line, route.path)
    served = method.upper() if route.handler(method) else ""
    return Contract(Address(route.path, served, place), _path_fields(route, place))


def _path_fields(route: Route, place: Place) -> Fields:
    known: dict[Path, Field] = {}
    for segment in route.pattern:
        if segment.name:
            known["path", segment.name] = Field({}, not segment.optional, place)
    return Fields(known)
