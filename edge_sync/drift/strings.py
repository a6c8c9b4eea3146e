"""A route, an action type, an event or a selector has lost its other end."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, Respelled, drift
from edge_sync.drift.history import Past
from edge_sync.drift.missing import moved_module
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.source import mentions, routes
from edge_sync.source.code import Code
from edge_sync.source.mentions import Mention
from edge_sync.source.signals import Signal
from edge_sync.source.values import Missing
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.links import signals_of

_ROUTING_CONFIG = re.compile(
    r"(^|/)((next|nuxt|astro)\.config|middleware|proxy|hooks\.server)[./]|redirect"
)
_VERBS = {
    "page": "goes to",
    "request": "requests",
    "action": "dispatches",
    "event": "relies on the event",
    "selector": "looks for the element",
    "storage key": "uses the storage key",
    "value": "offers",
}


def lost_strings(context: Context) -> Iterator[Drift]:
    for tool in context.surface.tools:
        # A string that the tool takes from the app's own constant follows by itself.
        own = [signal for signal in signals_of(tool) if context.surface.is_own(signal.code)]
        unserved = []
        for signal in own:
            if signal.kind == "file":
                yield from _file(tool, signal, context)
            elif found := _lost(tool, signal, context):
                context.lost.add(signal.code)
                yield found
            elif _is_dangling(signal, context):
                unserved.append(signal)
        yield from _dangling(tool, unserved, context)


def _shown(signal: Signal) -> str:
    return signal.text.replace("\0", "*")


def _file(tool: Tool, signal: Signal, context: Context) -> Iterator[Drift]:
    target = context.project.resolve(signal.code.file, signal.text)
    missing = Missing("module", signal.code, target.path, True)
    if target.kind == "absent" and context.is_absent(missing, False):
        hint, remedy, _ = moved_module(signal.code, context)
        message = f"{tool.label} loads {signal.text}, which does not exist"
        evidence = [Place(target.path, 1, "")]
        yield drift("missing-module", tool, signal.code, message, evidence, hint, remedy)


def _answering(signal: Signal, ends: list[Mention]) -> list[Mention]:
    """Of a route's ends only those that serve it count; of other strings', all."""
    return [end for end in ends if end.serves] if signal.kind in ("page", "request") else ends


def _lost(tool: Tool, signal: Signal, context: Context) -> Drift | None:
    ends = context.surface.linker.ends(signal)
    if _answering(signal, ends):
        return None
    provable = signal.kind in ("page", "request", "action")
    recent = context.history.since_change_of(tool)
    words = routes.words(signal.text) or [mentions.needle(signal)]
    for past in context.history.earlier(signal.code) if provable else filter(None, [recent]):
        if not any(
            past.spelling(word) or any(word in path for path in past.changed) for word in words
        ):
            continue
        before = past.surface(tool.file, tool.code.file).linker.ends(signal)
        if had := _answering(signal, before) or (
            before if past is recent and signal.sure and not ends else []
        ):
            return _report(tool, signal, past, had, bool(ends), context)
    return None


def _report(
    tool: Tool, signal: Signal, past: Past, had: list[Mention], still_named: bool, context: Context
) -> Drift:
    text = _shown(signal)
    evidence = [Place(end.file, end.line(past.project), text) for end in had[:3]]
    is_route = had[0].serves and (signal.sure or not still_named)
    units = [code for end in had if (code := _unit(signal, end, past))]
    unread = [
        end.file for end in had if (m := context.project.module(end.file)) and m.syntax_errors
    ]
    successor = _successor(signal, past, had, context) if not unread else None
    # A redirect, a constant or a catch-all page may still answer to the old name.
    in_doubt = still_named or (
        is_route and context.surface.linker.routes.has_catch_all(signal.text)
    )
    proved = (
        (is_route or (signal.kind == "action" and units))
        and not unread
        and (not in_doubt or (successor and not _is_redirected(signal, context)))
    )
    hint = f"{text} was renamed to {successor[0]}" if successor else ""
    if not proved:
        message = f"{tool.label} {_VERBS[signal.kind]} {text}, which {had[0].file} no longer has"
        return drift("lost-string", tool, signal.code, message, evidence, hint)
    rule, gone = ("missing-route", "serves") if is_route else ("missing-action", "handles")
    if successor is None and _left_nothing(signal, past, had, context):
        context.removed.setdefault(tool, []).append((text, signal))
        hint = f"{text} was removed"
    message = f"{tool.label} {_VERBS[signal.kind]} {text}, which the app no longer {gone}"
    remedy = Respelled(signal.code, successor[1]) if successor and successor[1] else None
    return drift(rule, tool, signal.code, message, evidence, hint, remedy)


def _is_redirected(signal: Signal, context: Context) -> bool:
    files = (end.file for end in context.surface.linker.ends(signal))
    return any(map(_ROUTING_CONFIG.search, files))


def _unit(signal: Signal, end: Mention, past: Past) -> Code | None:
    """The code that gives the string its meaning at one of its ends."""
    code = end.code(past.project) if end.offset else None
    if code is None:
        return None
    return mentions.route_entry(code) if end.serves else mentions.handler(code, past.project)


def _successor(
    signal: Signal, past: Past, had: list[Mention], context: Context
) -> tuple[str, tuple[tuple[str, str], ...]] | None:
    """The new string and the parts to replace, if every old end now stands under the same one."""
    step, found = context.step(past), []
    for end in had:
        old = end.text if end.serves else mentions.needle(signal)
        if end.serves and not end.offset:
            route = context.surface.linker.routes.files.get(step.moved(end.file) or "")
            found.append((old, {"/" + "/".join(route)} if route else set()))
        elif unit := _unit(signal, end, past):
            found.append((old, step.respelled(unit, old)))
    if not found or any(len(new) != 1 or new != found[0][1] for _, new in found):
        return None
    old, (new,) = found[0]
    if not had[0].serves:
        return new, ((old, new),)
    runs = [[run.strip("/") for run in "/".join(routes.segments(p)).split("*")] for p in (old, new)]
    pairs = tuple((a, b) for a, b in zip(*runs, strict=False) if a != b)
    return new, pairs if len(runs[0]) == len(runs[1]) and all(a and b for a, b in pairs) else ()


def _left_nothing(signal: Signal, past: Past, had: list[Mention], context: Context) -> bool:
    """Whether it was removed with no new case or route beside it, and no new call for it."""
    step, linker = context.step(past), context.surface.linker
    if had[0].serves:
        before = past.surface().linker.routes
        new_files = linker.routes.files.keys() - before.files.keys()
        new_pages = {p.text for p in linker.routes.declared_pages} - {
            p.text for p in before.declared_pages
        }
        # An endpoint may have moved to a server that we cannot see, and its callers would show it.
        if new_files or new_pages or linker.ends(signal):
            return False
    words = routes.words(signal.text) if had[0].serves else [mentions.needle(signal)]
    return bool(words) and not step.has_new_calls(words[-1]) and not step.has_new_strings(words[-1])


def _is_dangling(signal: Signal, context: Context) -> bool:
    """A page that no router knows, or an event that nobody hears. No history is needed."""
    linker = context.surface.linker
    if signal.kind == "event":
        return not linker.ends(signal) and not context.surface.is_heard_by_tools(signal)
    if signal.kind != "page" or not signal.sure or "." in signal.text:
        return False
    if any(end.serves for end in linker.ends(signal)) or _is_redirected(signal, context):
        return False
    first = routes.words(signal.text)[:1]
    known = {word for page in linker.routes.pages for word in routes.words(page.text)}
    return (
        bool(first and known)
        and first[0] not in known
        and not linker.routes.has_catch_all(signal.text)
    )


def _dangling(tool: Tool, signals: list[Signal], context: Context) -> Iterator[Drift]:
    for kind, lack in (
        ("page", "which no route of the app matches"),
        ("event", "which nothing in the app names"),
    ):
        if chosen := [signal for signal in signals if signal.kind == kind]:
            texts = some(list(dict.fromkeys(map(_shown, chosen))))
            pages = context.surface.linker.routes.pages[:3] if kind == "page" else []
            evidence = [Place(page.file, page.line(context.project), page.text) for page in pages]
            message = f"{tool.label} {_VERBS[kind]} {texts}, {lack}"
            yield drift("lost-string", tool, chosen[0].code, message, evidence)


def lost_values(context: Context) -> Iterator[Drift]:
    """Enum values that were copied from markup or data."""
    return (found for tool in context.surface.tools for found in _lost_values(tool, context))


def _lost_values(tool: Tool, context: Context) -> Iterator[Drift]:
    fields = [field for field in tool.schema.fields.values() if field.enum]
    past = context.history.since_change_of(tool) if fields else None
    for field in fields if past else ():
        assert past and field.enum
        if field.enum in context.typed_enums or not context.surface.is_own(field.enum):
            continue
        values = [Signal("value", item.string, item) for item in field.enum.children if item.string]
        dropped = [
            v for v in values if past.spelling(v.text) and not context.surface.linker.ends(v)
        ]
        linker = past.surface(tool.file, tool.code.file).linker if dropped else None
        lost = {value: ends for value in dropped if linker and (ends := linker.ends(value))}
        if lost:
            texts = some([value.text for value in lost])
            evidence = [Place(e[0].file, e[0].line(past.project), v.text) for v, e in lost.items()]
            message = f"{tool.label} offers {texts}, which the app no longer has"
            yield drift("lost-string", tool, next(iter(lost)).code, message, evidence)
