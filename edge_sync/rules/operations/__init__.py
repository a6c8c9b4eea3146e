"""What the app's users can do in its UI, best first, and which of that is for an agent.

It needs no tool and no history. The way leads forwards: from an event handler, a form or a
component that is shown, through the component's own code, to a function, an action or an endpoint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from edge_sync.history.withheld import Withheld
from edge_sync.rules.operations import audience, ranking
from edge_sync.rules.operations.coverage import Coverage
from edge_sync.rules.operations.forms import Form, actions_of, forms_in
from edge_sync.rules.operations.model import CHANGES_THE_SERVER, Operation
from edge_sync.rules.operations.targets import Follower, follow
from edge_sync.rules.operations.triggers import showings, triggers_in
from edge_sync.syntax.project import Project
from edge_sync.tools.index import ToolIndex

Found = Operation | Form
Wanted = Callable[[list[Found]], list[Found]]


def find_operations(
    index: ToolIndex, withheld: Withheld, paths: Sequence[str] | None = None, wanted: Wanted = list
) -> list[Found]:
    """To propose are those not `left_out`.

    With `paths`, only what a user's action in those files reaches, and not what they only show.
    `wanted` picks among them before their effects are read, which is the costly part.
    """
    project = index.project
    files = [one for one in paths or project.sources if not index.is_all_tools(one)]
    triggers = [one for path in files for one in triggers_in(project, path)]
    if paths is None:
        triggers += showings(project, files, {one.file for one in triggers})
    followers, plain = _forms(project, files)
    reached = _by_action(project, followers + follow(project, triggers))
    found = wanted([*dict.fromkeys(one for each in reached.values() for one in each), *plain])
    ways = _ways_to(reached, set(found))
    found = [
        one for one in found if isinstance(one, Form) or one in ways or not one.target.is_handler
    ]
    coverage = Coverage(index)
    scores: dict[Found, float] = {}
    for one in found:
        if isinstance(one, Form):
            one.left_out = _why_form_is_left_out(project, one, coverage, withheld)
            scores[one] = ranking.score(one.weight, {one.place.file: 1})
        else:
            own = ways.get(one, {})
            one.triggers = sorted((way.trigger for way in own), key=lambda one: one.is_showing)
            one.left_out = _why_left_out(one, list(own), coverage, withheld)
            scores[one] = ranking.score(one.weight, _by_file(own)) if own else 0
    return sorted(found, key=lambda one: (-scores[one], one.place.file, one.place.line))


def _forms(project: Project, files: Iterable[str]) -> tuple[list[Follower], list[Form]]:
    """Those that run an action of the app's, and the plain ones, once for each address."""
    followers = []
    plain: dict[object, Form] = {}
    for form in (one for path in files for one in forms_in(project, path)):
        follower = Follower(project, form.trigger)
        follower.targets += actions_of(project, form)
        key = (form.method, form.action or form.place)
        if follower.targets and not form.is_tool:
            followers.append(follower)
        elif form.is_tool or key not in plain:
            plain[key] = form
    return followers, list(plain.values())


def _by_action(project: Project, followers: list[Follower]) -> dict[Follower, list[Operation]]:
    known: dict[object, Operation] = {}
    reached: dict[Follower, list[Operation]] = {}
    for follower in followers:
        for target in follower.targets:
            one = Operation(project, target)
            one = known.setdefault(
                one.symbol if one.request else (one.code, target.is_handler), one
            )
            if one not in reached.setdefault(follower, []):
                reached[follower].append(one)
    return reached


def _ways_to(
    reached: dict[Follower, list[Operation]], wanted: set[Found]
) -> dict[Operation, dict[Follower, float]]:
    """The actions whose point an operation is, each with its share of that action."""
    ways: dict[Operation, dict[Follower, float]] = {}
    for follower, together in reached.items():
        points = (
            [] if wanted.isdisjoint(together) else ranking.points_of(follower.trigger, together)
        )
        for one in points:
            share = 1 if follower.trigger.is_showing else 1 / len(points)
            ways.setdefault(one, {})[follower] = share
    return ways


def _by_file(ways: dict[Follower, float]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for way, share in ways.items():
        shares[way.trigger.file] = max(share, shares.get(way.trigger.file, 0))
    return shares


def _why_left_out(
    operation: Operation, ways: list[Follower], coverage: Coverage, withheld: Withheld
) -> str:
    if not ways:
        return "helper"
    if withheld.holds(operation.code.file, operation.symbol) or withheld.holds_code(operation.code):
        return "withheld"
    if coverage.covers(operation):
        return "covered"
    if _is_auth(operation, ways):
        return "auth"
    return "admin" if _is_admin(operation) else ""


def _why_form_is_left_out(
    project: Project, form: Form, coverage: Coverage, withheld: Withheld
) -> str:
    if withheld.holds(form.place.file, form.place.symbol):
        return "withheld"
    if form.is_tool or (form.path and coverage.covers_request(form.path, form.method)):
        return "covered"
    if audience.asks_for_password(form.markup) or audience.is_sign_in_address(form.action):
        return "auth"
    is_admin = audience.is_admin_address(form.action)
    return "admin" if is_admin or audience.is_for_admins(project, form.trigger) else ""


def _is_auth(operation: Operation, ways: list[Follower]) -> bool:
    if operation.level == "read":
        return any(audience.is_sign_in_address(one.text) for one in operation.requests)
    if all(audience.submits_password(way.project, way.trigger) for way in ways):
        return True
    is_a_step = operation.weight < CHANGES_THE_SERVER
    if is_a_step and all(audience.handles_credentials(way.pieces, ()) for way in ways):
        return True
    handlers = (route.handler(method) for route, method in operation.endpoints())
    pieces = [operation.code, operation.target.code, *(one.code for one in handlers if one)]
    own = [code for code in pieces if code and code is not code.module.root]
    return audience.handles_credentials(own, operation.requests)


def _is_admin(operation: Operation) -> bool:
    if any(audience.is_admin_address(request.text) for request in operation.requests):
        return True
    if any(audience.is_admin_route(*endpoint) for endpoint in operation.endpoints()):
        return True
    if not operation.request and audience.checks_role(operation.code):
        return True
    return all(audience.is_for_admins(operation.project, one) for one in operation.triggers)
