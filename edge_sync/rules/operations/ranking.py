"""Which of the things that one action runs is its point, and which operations matter most."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from math import log2

from edge_sync.rules.operations import reads, weights
from edge_sync.rules.operations.forms import Form
from edge_sync.rules.operations.glance import glance_at
from edge_sync.rules.operations.model import Operation
from edge_sync.rules.operations.triggers import WAITS, Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS
from edge_sync.tools.effects.acts import Act

Found = Operation | Form

# These two spare reading every handler's effects.
_MAY_STORE = re.compile(rb"await |\.then\(|Storage|cookie")
_MAY_CHANGE_A_LIST = re.compile(rb"\[\s{0,40}\.\.\.|\.(?:push|unshift|splice|filter|map)\(")
_KEEPS_ONE_VALUE = re.compile(rb"\.setItem\(|\.cookie =|\(\{\s*+key\b[^{}]{0,80}\bvalue\b")
_MOST_FOR_USES = 2.2  # each doubling of the components that offer an operation adds one
_LESS_FOR_EACH, _LESS_AT_MOST = 0.1, 2.0  # for those of its weight that come before it
_LESS_BY_HAND = 1.0
_LESS_FOR_DELETING = 0.5  # so that adding, which often shares its form with changing, is first
_SCORES = {
    weights.CHANGES_THE_SERVER: 6.0,
    weights.CHANGES_THE_BROWSER: 5.5,
    weights.LOOKS_UP: 5.0,
    weights.READS_STATE: 2.5,
    weights.SETS_A_VIEW: 2.0,
    weights.SUMS_UP: 1.8,
    weights.NOTHING: 0.0,
}


def points_of(trigger: Trigger, together: list[Operation]) -> list[Operation]:
    """Of all that one action runs, a message to the user or a reload is only a step."""
    others = [one for one in together if not one.target.is_handler]
    if trigger.is_showing:
        return list(filter(_is_a_read, others))
    most = max((one.weight for one in others), default=weights.NOTHING)
    if own := _own_points(together, most):
        return own[-1:]  # the innermost
    return [one for one in others if one.weight == most > weights.READS_STATE]


def _own_points(together: list[Operation], others: int) -> list[Operation]:
    """`others` is the weight of the most that the action has done elsewhere."""
    own = [one for one in together if _stores_by_itself(one, others)]
    if own or others >= weights.SETS_A_VIEW:
        return own
    return list(filter(_changes_its_own_list, together))


def _is_a_read(operation: Operation) -> bool:
    return operation.weight in weights.READS


def _stores_by_itself(handler: Operation, others: int) -> bool:
    """What it keeps in the browser from inside a rendering function is how it looks."""
    if not handler.target.is_handler:
        return False
    is_local = definitions.is_local(handler.code)
    least = weights.CHANGES_THE_SERVER if is_local else weights.CHANGES_THE_BROWSER
    if others >= least or not _MAY_STORE.search(handler.code.raw) or handler.weight < least:
        return False
    return handler.point is not None and handler.point.medium != "state"


def _changes_its_own_list(handler: Operation) -> bool:
    """In a small app, one component holds the data. One that waits for something holds a draft."""
    if not handler.target.is_handler or not _MAY_CHANGE_A_LIST.search(handler.code.raw):
        return False
    if WAITS.search(handler.code.module.data):
        return False
    act = handler.point
    return act is not None and act.is_telling and handler.code.contains(act.code)


def score(one: Found, shares: dict[str, float]) -> float:
    """`shares` says, by component, how much of one of its actions the operation is."""
    weight = one.weight
    if isinstance(one, Operation) and _is_for_a_setting(one):
        weight = weights.READS_STATE
    uses = min(log2(1 + sum(shares.values())), _MOST_FOR_USES)
    if isinstance(one, Operation) and one.point and one.point.effect == "deletes":
        uses -= _LESS_FOR_DELETING
    if isinstance(one, Operation) and one.target.kind == "unused":
        return _SCORES[weight] / 2
    return _SCORES[weight] + uses - (_LESS_BY_HAND if one.by_hand else 0)


def _is_for_a_setting(operation: Operation) -> bool:
    """It reads one word or number from the browser's storage, or keeps only that there."""
    act, project = operation.point, operation.project
    if act is None or act.medium != "storage" or operation.target.is_dispatched:
        return False
    if operation.weight == weights.LOOKS_UP:
        return reads.gives_only(project, operation.code, "string", "number", "boolean")
    return not any(map(_keeps_a_record, glance_at(project, operation.code).acts))


def _keeps_a_record(act: Act) -> bool:
    around = act.code.enclosing(FUNCTIONS) or act.code
    is_a_word = (
        act.has_fixed_key or _KEEPS_ONE_VALUE.search(act.code.raw)
    ) and b"stringify" not in around.raw
    return act.is_telling and act.effect != "reads" and not is_a_word


def in_order(scores: dict[Found, float]) -> list[Found]:
    """Each one that is listed lowers the next of its kind, so that look-ups get among the best."""
    by_file: dict[str, float] = defaultdict(float)  # of equals, that of the busier module is first
    for one, own in scores.items():
        by_file[one.place.file] += own
    ranked = sorted(scores, key=lambda one: (one.place.file, one.place.line))
    ranked.sort(key=lambda one: (-scores[one], -by_file[one.place.file]))
    listed: Counter[int] = Counter()
    for one in ranked:
        if not one.left_out:
            scores[one] -= min(listed[one.weight] * _LESS_FOR_EACH, _LESS_AT_MOST)
            listed[one.weight] += 1
    return sorted(ranked, key=lambda one: -scores[one])
