"""What the app's users can do in its UI, best first, and which of that is for an agent.

It needs no tool and no history. The way leads forwards: from an event handler or a form, through
the component's own code, to a function, an action or an endpoint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from edge_sync.history.withheld import Withheld
from edge_sync.rules.operations import audience
from edge_sync.rules.operations.coverage import Coverage
from edge_sync.rules.operations.model import (
    CHANGES_THE_BROWSER,
    CHANGES_THE_SERVER,
    NOTHING,
    Operation,
)
from edge_sync.rules.operations.targets import Follower, follow
from edge_sync.rules.operations.triggers import triggers_in
from edge_sync.syntax import definitions
from edge_sync.syntax.project import Project
from edge_sync.tools.index import ToolIndex

Wanted = Callable[[list[Operation]], Iterable[Operation]]


def find_operations(
    index: ToolIndex, withheld: Withheld, paths: Iterable[str] | None = None, wanted: Wanted = list
) -> list[Operation]:
    """Those that the UI in `paths` reaches, or all of it. To propose are those not `left_out`.

    `wanted` picks among them before their effects are read, which is the costly part.
    """
    project = index.project
    files = project.sources if paths is None else paths
    triggers = (one for path in files for one in triggers_in(project, path))
    followers = follow(project, (one for one in triggers if not index.is_all_tools(one.file)))
    reached = _by_action(project, followers)
    found = list(wanted(list(dict.fromkeys(one for each in reached.values() for one in each))))
    coverage = Coverage(index)
    for operation in found:
        ways = [way for way, each in reached.items() if operation in each]
        ways = [way for way in ways if _is_the_point(operation, reached[way])]
        operation.triggers = [way.trigger for way in ways]
        operation.left_out = _why_left_out(operation, ways, coverage, withheld)
    return sorted(
        found, key=lambda one: (-one.weight, -len(one.triggers), one.code.file, one.symbol)
    )


def _by_action(project: Project, followers: list[Follower]) -> dict[Follower, list[Operation]]:
    known: dict[object, Operation] = {}
    reached: dict[Follower, list[Operation]] = {}
    for follower in followers:
        for target in follower.targets:
            one = Operation(project, target)
            one = known.setdefault(one.symbol if one.request else one.code, one)
            reached.setdefault(follower, []).append(one)
    return reached


def _is_the_point(operation: Operation, together: list[Operation]) -> bool:
    """Of all that one action runs, a message to the user or a reload is only a step."""
    if operation.weight == NOTHING:
        return False
    others = [one for one in together if not one.target.is_handler]
    if not operation.target.is_handler:
        return operation.weight == max(one.weight for one in others)
    if any(one.weight >= operation.weight for one in others):
        return False
    # A component's own function counts where it stores something with no one's help. What it
    # keeps in the browser from inside a rendering function is how it looks, such as a width.
    is_local = definitions.is_local(operation.code)
    is_kept = operation.weight >= (CHANGES_THE_SERVER if is_local else CHANGES_THE_BROWSER)
    is_stored = operation.act is not None and operation.act.medium != "state"
    innermost = [one for one in together if one.weight == operation.weight][-1]
    return is_kept and is_stored and innermost is operation


def _why_left_out(
    operation: Operation, ways: list[Follower], coverage: Coverage, withheld: Withheld
) -> str:
    if not ways:
        return "helper"
    if withheld.holds(operation.code.file, operation.symbol) or withheld.holds_code(operation.code):
        return "withheld"
    if coverage.covers(operation):
        return "covered"
    if _is_auth(operation):
        return "auth"
    return "admin" if _is_admin(operation) else ""


def _is_auth(operation: Operation) -> bool:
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
