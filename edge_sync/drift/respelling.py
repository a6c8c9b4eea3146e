"""What became of a route or an action type that the app no longer handles."""

from __future__ import annotations

from itertools import takewhile
from operator import eq
from typing import NamedTuple

from edge_sync.drift import doubts
from edge_sync.drift.context import Context
from edge_sync.drift.history import Past
from edge_sync.drift.step import Step, respellings
from edge_sync.source import mentions, routes
from edge_sync.source.code import Code
from edge_sync.source.mentions import Mention
from edge_sync.source.signals import Signal


class Outcome(NamedTuple):
    proved: bool  # nothing answers to the old string any more
    successor: str = ""
    parts: tuple[tuple[str, str], ...] = ()  # what to replace in the tool's string
    removed: bool = False


def outcome(signal: Signal, past: Past, had: list[Mention], context: Context) -> Outcome:
    """`had` are the ends that it had in `past`."""
    step, linker = context.step(past), context.surface.linker
    is_route, homes = had[0].serves, {end.file for end in had}
    if not is_route and (signal.kind != "action" or not any(_unit(end, past) for end in had)):
        return Outcome(False)
    old, new = _successor(signal, past, had, context)
    words = [word for word in routes.words(old) if word not in routes.words(new)]
    words = words or (routes.words(signal.text)[-1:] if is_route else [mentions.needle(signal)])
    named = [end for end in linker.ends(signal) if not end.serves and not end.is_partial]
    in_doubt = (
        doubts.may_be_served(step, words[-1:], homes, is_route=is_route)
        or linker.routes.is_redirected(named)
        or (is_route and not signal.sure and named)
    )
    if new:
        return Outcome(not in_doubt, new, _parts(old, new) if is_route else ((old, new),))
    handlers = {e.file for e in had if e.serves or _has_lost_all_cases(_unit(e, past), step)}
    # A constant, a catch-all page or new code from elsewhere may answer to it.
    taken_over = is_route and linker.routes.has_catch_all(signal.text)
    if in_doubt or named or taken_over or doubts.has_new_sources(step, handlers):
        return Outcome(False)
    left_nothing = not (step.new_calls(words[-1]) or _has_new_strings(step, words[-1]))
    has_new_method = any(end.methods for end in had) and any(map(step.gained_lines, homes))
    return Outcome(
        True,
        removed=left_nothing
        and not has_new_method
        and not (is_route and _has_new_routes(past, context)),
    )


def _unit(end: Mention, past: Past) -> Code | None:
    """The code that gives the string its meaning at one of its ends."""
    code = end.code(past.project) if end.offset else None
    if code is None:
        return None
    return mentions.route_entry(code) if end.serves else mentions.handler(code, past.project)


def _successor(signal: Signal, past: Past, had: list[Mention], context: Context) -> tuple[str, str]:
    """The old and the new string, if every old end now stands under the same new one."""
    step, found = context.step(past), []
    for end in had:
        if end.serves and not end.offset:
            route = context.surface.linker.routes.files.get(step.moved(end.file) or "")
            found.append((end.text, {"/" + "/".join(route)} if route else set()))
        elif unit := _unit(end, past):
            old = end.text if end.serves or end.text in unit.text else mentions.needle(signal)
            found.append((old, respellings(step, unit, old)))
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


def _has_new_strings(step: Step, text: str) -> bool:
    """Whether a file that spelled `text` has gained a string that could stand in for it."""
    gained = (s for old, new in step.users(text) for s in set(new.strings()) - set(old.strings()))
    return any(" " not in string for string in gained)


def _has_new_routes(past: Past, context: Context) -> bool:
    before, now = (
        {*table.files, *(page.text for page in table.declared_pages)}
        for table in (past.surface().linker.routes, context.surface.linker.routes)
    )
    return bool(now - before)


def _has_lost_all_cases(unit: Code | None, step: Step) -> bool:
    """While a reducer keeps other cases, it has not moved away."""
    now = (step.after.files.read(unit.file) or b"") if unit else b""
    labels = mentions.sibling_cases(unit) if unit else {}
    return bool(labels) and not any(label.encode(errors="replace") in now for label in labels)
