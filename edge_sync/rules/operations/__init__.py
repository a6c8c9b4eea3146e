"""What the app's users can do in its UI, best first, and which of that is for an agent.

It needs no tool and no history. The way leads forwards: from an event handler, a form or a
component that is shown, through the component's own code, to a function, an action or an endpoint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain

from edge_sync.history.snapshot import Snapshot
from edge_sync.history.withheld import Withheld
from edge_sync.rules.operations import left_out, ranking, stores
from edge_sync.rules.operations.changed import Changed
from edge_sync.rules.operations.forms import Form, actions_of, forms_in, page_action, page_loaders
from edge_sync.rules.operations.left_out.coverage import Coverage
from edge_sync.rules.operations.model import Operation
from edge_sync.rules.operations.ranking import Found as Found
from edge_sync.rules.operations.sent import Target
from edge_sync.rules.operations.targets import Follower, follow
from edge_sync.rules.operations.triggers import Trigger, showings, triggers_in
from edge_sync.rules.operations.weights import CHANGES_THE_SERVER, READS
from edge_sync.syntax import definitions
from edge_sync.syntax.project import Project
from edge_sync.tools.index import ToolIndex

Shares = dict[Follower, float]  # how much of each action an operation is
Wanted = Callable[[list[Found]], list[Found]]


def find_operations(
    index: ToolIndex, withheld: Withheld, since: Snapshot | None = None, wanted: Wanted = list
) -> list[Found]:
    """To propose are those not `left_out`.

    With `since`, only what the controls that have changed since then reach.
    `wanted` picks among them before their effects are read, which is the costly part.
    """
    project = index.project
    paths = since.changed if since else project.sources
    files = [one for one in paths if not index.is_all_tools(one)]
    followers, plain = _forms(project, files)
    if since:
        followers += follow(project, filter(Changed(since).touches, _controls(project, files)))
    else:
        followers += [one for one in project.once(_all) if not index.is_all_tools(one.trigger.file)]
    reached = _by_action(project, followers)
    found = wanted([*dict.fromkeys(chain(*reached.values())), *plain])
    scores = dict(_judged(index, withheld, found, _ways_to(reached, set(found))))
    if not since:
        unused = _unused_beside(project, list(scores))
        scores |= _judged(index, withheld, list(unused), unused)
    return ranking.in_order(scores)


def reached_operations(project: Project) -> list[Operation]:
    """All that the UI reaches, neither judged nor ranked."""
    return list(dict.fromkeys(chain(*_by_action(project, project.once(_all)).values())))


def _all(project: Project) -> list[Follower]:
    controls = _controls(project, project.sources)
    shown = showings(project, project.sources, {one.file for one in controls})
    return [*follow(project, [*controls, *shown]), *page_loaders(project)]


def _controls(project: Project, files: list[str]) -> list[Trigger]:
    return [one for path in files for one in triggers_in(project, path)]


def _judged(
    index: ToolIndex, withheld: Withheld, found: list[Found], ways: dict[Operation, Shares]
) -> Iterator[tuple[Found, float]]:
    """Each with its score, less a component's own functions that only call others."""
    coverage = Coverage(index)
    index.project.prepare_importers({way.trigger.file for own in ways.values() for way in own})
    for one in found:
        if isinstance(one, Form):
            one.left_out = left_out.of_form(index.project, one, coverage, withheld)
            yield one, ranking.score(one, {one.place.file: 1})
        elif one in ways or not one.target.is_handler:
            own = ways.get(one, {})
            one.triggers = sorted((way.trigger for way in own), key=lambda one: one.is_showing)
            one.left_out = left_out.of_operation(one, own, coverage, withheld)
            yield one, ranking.score(one, _by_file(own)) if own else 0


def _forms(project: Project, files: list[str]) -> tuple[list[Follower], list[Form]]:
    """Those that run an action of the app's, and the plain ones, once for each address."""
    followers = list(filter(None, (page_action(project, path) for path in files)))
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
            key = one.symbol if one.request else (one.code, target.is_handler)
            one = known.setdefault(key, one)
            one.labels.update(filter(None, [target.label]))
            if target.kind:
                one.target = target
            if one not in reached.setdefault(follower, []):
                reached[follower].append(one)
    return reached


def _unused_beside(project: Project, judged: list[Found]) -> dict[Operation, Shares]:
    """What else a store or a service offers, short of asking a server."""
    reached = {one.code: one for one in judged if isinstance(one, Operation)}
    used = {
        code: one.triggers[0]
        for code, one in reached.items()
        if one.left_out in ("", "covered") and not one.target.is_handler
    }
    others = {code: way for code, way in stores.offered_beside(used) if code not in reached}
    project.search.prepare(map(definitions.symbol, others))
    found: dict[Operation, Shares] = {}
    for code, trigger in others.items():
        one = Operation(project, Target(code, kind="unused"))
        if _may_be_offered(one):
            found[one] = {Follower(project, Trigger(trigger.file, trigger.offset, "")): 0}
    return found


def _may_be_offered(one: Operation) -> bool:
    """A change that other code makes is that code's business, such as setting the store up."""
    is_free = len(one.project.search.files(definitions.symbol(one.code))) == 1
    is_wanted = one.weight in READS or (is_free and 0 < one.weight < CHANGES_THE_SERVER)
    return is_wanted and not one.requests


def _ways_to(
    reached: dict[Follower, list[Operation]], wanted: set[Found]
) -> dict[Operation, Shares]:
    """The actions whose point an operation is, each with its share of that action."""
    ways: dict[Operation, Shares] = {}
    for follower, together in reached.items():
        if wanted.isdisjoint(together):
            continue
        points = ranking.points_of(follower.trigger, together)
        for one in points:
            share = 1 if follower.trigger.is_showing else 1 / len(points)
            ways.setdefault(one, {})[follower] = share
    return ways


def _by_file(ways: Shares) -> dict[str, float]:
    shares: dict[str, float] = {}
    for way, share in ways.items():
        shares[way.trigger.file] = max(share, shares.get(way.trigger.file, 0))
    return shares
