"""A route, an action type, an event or a selector has lost its other end."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, Respelled, drift
from edge_sync.drift.history import Past
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.source import mentions, routes
from edge_sync.source.mentions import Mention
from edge_sync.source.signals import Signal
from edge_sync.source.values import Missing
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.links import signals_of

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
        from edge_sync.drift.whereabouts import moved_module

        hint, remedy, *_ = moved_module(signal.code, context)
        message = f"{tool.label} loads {signal.text}, which does not exist"
        evidence = [Place(target.path, 1, "")]
        yield drift("missing-module", tool, signal.code, message, evidence, hint, remedy)


def _answering(signal: Signal, ends: list[Mention]) -> list[Mention]:
    """Of a route's ends only those that serve it count; of other strings', all."""
    return [end for end in ends if end.serves] if signal.kind in ("page", "request") else ends


def _lost(tool: Tool, signal: Signal, context: Context) -> Drift | None:
    ends = context.surface.linker.ends(signal)
    if _answering(signal, ends):
        return _remounted(tool, signal, ends, context)
    provable = signal.kind in ("page", "request", "action")
    recent = context.history.since_change_of(tool)
    words = routes.words(signal.text) or [mentions.needle(signal)]
    for past in context.history.earlier(signal.code, False) if provable else filter(None, [recent]):
        if any(past.spelling(word) or past.has_path_with(word) for word in words):
            before = past.surface(tool.file, tool.code.file).linker.ends(signal)
            is_news = past is recent and signal.sure and all(end.is_partial for end in ends)
            before = [end for end in before if end.serves or not end.is_partial]
            if had := _answering(signal, before) or (before if is_news else []):
                return _report(tool, signal, past, had, context)
    return None


def _remounted(tool: Tool, signal: Signal, ends: list[Mention], context: Context) -> Drift | None:
    """The end of a path is still served, and the prefix that its router was mounted at is gone."""
    partly = signal.kind == "request" and all(end.is_partial for end in ends if end.serves)
    past = context.history.since_change_of(tool) if partly else None
    if not past or not any(map(past.spelling, routes.words(signal.text))):
        return None
    before = past.surface(tool.file, tool.code.file).linker.ends(signal)
    now = {end.text for end in ends}
    had = [end._replace(serves=True) for end in before if end.is_partial and end.text not in now]
    return _report(tool, signal, past, had, context) if had else None


def _report(tool: Tool, signal: Signal, past: Past, had: list[Mention], context: Context) -> Drift:
    from edge_sync.drift.respelling import outcome  # only a run that finds drift needs it

    text, found = _shown(signal), outcome(signal, past, had, context)
    evidence = [Place(end.file, end.line(past.project), text) for end in had[:3]]
    use = f"{tool.label} {_VERBS[signal.kind]} {text}"
    hint = f"{had[0].text} was renamed to {found.successor}" if found.successor else ""
    if not found.proved:
        message = f"{use}, which {had[0].file} no longer has"
        return drift("lost-string", tool, signal.code, message, evidence, hint)
    if found.removed:
        context.removed.setdefault(tool, []).append((text, signal))
        hint = f"{text} was removed"
    rule, verb = ("missing-route", "serves") if had[0].serves else ("missing-action", "handles")
    remedy = Respelled(signal.code, found.parts) if found.parts else None
    return drift(
        rule, tool, signal.code, f"{use}, which the app no longer {verb}", evidence, hint, remedy
    )


def _is_dangling(signal: Signal, context: Context) -> bool:
    """A page that no router knows, or an event that nobody hears. No history is needed."""
    linker = context.surface.linker
    if signal.kind == "event":
        return not linker.ends(signal) and not context.surface.is_heard_by_tools(signal)
    if signal.kind != "page" or not signal.sure or "." in signal.text:
        return False
    if any(end.serves for end in linker.ends(signal)) or linker.routes.is_redirected(
        linker.ends(signal)
    ):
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
    for tool, past in context.tools_with_news:
        for enum in context.untyped_enums(tool):
            values = [Signal("value", item.string, item) for item in enum.children if item.string]
            now = context.surface.linker
            dropped = [one for one in values if past.spelling(one.text) and not now.ends(one)]
            then = past.surface(tool.file, tool.code.file).linker if dropped else now
            if lost := {one: ends[0] for one in dropped if (ends := then.ends(one))}:
                evidence = [
                    Place(end.file, end.line(past.project), end.text) for end in lost.values()
                ]
                texts = some([one.text for one in lost])
                message = f"{tool.label} offers {texts}, which the app no longer has"
                yield drift("lost-string", tool, next(iter(lost)).code, message, evidence)
