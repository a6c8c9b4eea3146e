"""What became of a route or an action type that the app no longer handles."""

from __future__ import annotations

from itertools import takewhile
from operator import eq
from typing import NamedTuple

from edge_sync.history import removal_checks
from edge_sync.history.diff import AppDiff, respellings
from edge_sync.history.moved_files import CHANGED_TOO, is_pure_move
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.syntax.code import Code
from edge_sync.tools.linking import handlers, routes
from edge_sync.tools.linking.handlers import Mention
from edge_sync.tools.linking.messages import Message


class Outcome(NamedTuple):
    proved: bool  # nothing answers to the old string any more
    successor: str = ""
    parts: tuple[tuple[str, str], ...] = ()  # what to replace in the tool's string
    removed: bool = False
    doubt: str = ""  # why following the successor is only a suggestion


def outcome(message: Message, snapshot: Snapshot, had: list[Mention], history: History) -> Outcome:
    """`had` are the ends that it had in `past`."""
    diff, linker = history.diff(snapshot), history.now.linker
    is_route, homes = had[0].serves, {end.file for end in had}
    if not is_route and (message.kind != "action" or not any(_unit(end, snapshot) for end in had)):
        return Outcome(False)
    old, new = _successor(message, snapshot, had, history)
    words = [word for word in routes.words(old) if word not in routes.words(new)]
    words = words or (routes.words(message.text)[-1:] if is_route else [handlers.needle(message)])
    named = [end for end in linker.ends(message) if not end.serves and not end.is_partial]
    in_doubt = (
        removal_checks.may_be_served(diff, words[-1:], homes, is_route=is_route)
        or linker.routes.is_redirected(named)
        or (is_route and not message.sure and named)
    )
    if new:
        parts = _parts(old, new) if is_route else ((old, new),)
        files = (end.file for end in had if end.serves and not end.offset)
        is_same = all(is_pure_move(path, snapshot, history) for path in files)
        return Outcome(not in_doubt, new, parts, doubt="" if is_same else CHANGED_TOO)
    homes_left = {e.file for e in had if e.serves or _has_lost_all_cases(_unit(e, snapshot), diff)}
    # A constant, a catch-all page or new code from elsewhere may answer to it.
    taken_over = is_route and linker.routes.has_catch_all(message.text)
    if in_doubt or named or taken_over or removal_checks.has_new_sources(diff, homes_left):
        return Outcome(False)
    left_nothing = not (diff.new_calls(words[-1]) or _has_new_strings(diff, words[-1]))
    has_new_method = any(end.methods for end in had) and any(map(diff.gained_lines, homes))
    return Outcome(
        True,
        removed=left_nothing
        and not any(
            removal_checks.is_out_of_sight(end.file, _unit(end, snapshot), snapshot, history)
            for end in had
        )
        and not has_new_method
        and not (is_route and _has_new_routes(snapshot, history)),
    )


def _unit(end: Mention, snapshot: Snapshot) -> Code | None:
    """The code that gives the string its meaning at one of its ends."""
    code = end.code(snapshot.project) if end.offset else None
    if code is None:
        return None
    return handlers.route_entry(code) if end.serves else handlers.handler(code, snapshot.project)


def _successor(
    message: Message, snapshot: Snapshot, had: list[Mention], history: History
) -> tuple[str, str]:
    """The old and the new string, if every old end now stands under the same new one."""
    diff, found = history.diff(snapshot), []
    for end in had:
        if end.serves and not end.offset:
            route = history.now.linker.routes.files.get(diff.moved(end.file) or "")
            found.append((end.text, {"/" + "/".join(route)} if route else set()))
        elif unit := _unit(end, snapshot):
            old = end.text if end.serves or end.text in unit.text else handlers.needle(message)
            found.append((old, respellings(diff, unit, old)))
    if not found or any(len(new) != 1 or new != found[0][1] for _, new in found):
        return "", ""
    return found[0][0], next(iter(found[0][1]))


def _parts(old: str, new: str) -> tuple[tuple[str, str], ...]:
    """The runs of fixed segments that differ, each as short as it can be."""
    before, after = (" ".join(routes.segments(path)).split("*") for path in (old, new))
    if len(before) != len(after):
        return ()
    pairs = []
    for one, other in (
        (a.split(), b.split()) for a, b in zip(before, after, strict=True) if a != b
    ):
        if not one or not other:
            return ()
        # One segment at least stays on each side, to be found and replaced.
        shared = len(list(takewhile(bool, map(eq, one[:-1], other[:-1]))))
        pairs.append(("/".join(one[shared:]), "/".join(other[shared:])))
    return tuple(pairs)


def _has_new_strings(diff: AppDiff, text: str) -> bool:
    """Whether a file that spelled `text` has gained a string that could stand in for it."""
    gained = (s for old, new in diff.users(text) for s in set(new.strings()) - set(old.strings()))
    return any(" " not in string for string in gained)


def _has_new_routes(snapshot: Snapshot, history: History) -> bool:
    before, now = (
        {*table.files, *(page.text for page in table.declared_pages)}
        for table in (snapshot.index().linker.routes, history.now.linker.routes)
    )
    return bool(now - before)


def _has_lost_all_cases(unit: Code | None, diff: AppDiff) -> bool:
    """While a reducer keeps other cases, it has not moved away."""
    now = (diff.after.files.read(unit.file) or b"") if unit else b""
    labels = handlers.sibling_cases(unit) if unit else {}
    return bool(labels) and not any(label.encode(errors="replace") in now for label in labels)
