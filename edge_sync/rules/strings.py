"""A route, an action type, an event or a selector has lost its other end."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.snapshots import Snapshot
from edge_sync.infer.values import Missing
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Respelled, diagnose
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers, routes
from edge_sync.tools.linking.handlers import Mention
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message

_VERBS = {
    "page": "goes to",
    "request": "requests",
    "action": "dispatches",
    "event": "relies on the event",
    "selector": "looks for the element",
    "storage key": "uses the storage key",
    "value": "offers",
}


def lost_strings(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        # A string that the tool takes from the app's own constant follows by itself.
        own = [message for message in messages_of(tool) if facts.index.is_own(message.code)]
        unserved = []
        for message in own:
            if message.kind == "file":
                yield from _file(tool, message, facts)
            elif found := _lost(tool, message, facts):
                facts.lost.add(message.code)
                yield found
            elif _is_dangling(message, facts):
                unserved.append(message)
        yield from _dangling(tool, unserved, facts)


def _shown(message: Message) -> str:
    return message.text.replace("\0", "*")


def _file(tool: Tool, message: Message, facts: Facts) -> Iterator[Diagnosis]:
    target = facts.project.resolve(message.code.file, message.text)
    missing = Missing("module", message.code, target.path, True)
    if target.kind == "absent" and facts.is_absent(missing, False):
        from edge_sync.history.moved_symbols import moved_module

        hint, remedy, *_ = moved_module(message.code, facts)
        problem = f"{tool.label} loads {message.text}, which does not exist"
        evidence = [Place(target.path, 1, "")]
        yield diagnose("missing-module", tool, message.code, problem, evidence, hint, remedy)


def _answering(message: Message, ends: list[Mention]) -> list[Mention]:
    """Of a route's ends only those that serve it count; of other strings', all."""
    return [end for end in ends if end.serves] if message.kind in ("page", "request") else ends


def _lost(tool: Tool, message: Message, facts: Facts) -> Diagnosis | None:
    ends = facts.index.linker.ends(message)
    if _answering(message, ends):
        return _remounted(tool, message, ends, facts)
    provable = message.kind in ("page", "request", "action")
    recent = facts.history.since_change_of(tool)
    words = routes.words(message.text) or [handlers.needle(message)]
    for snapshot in (
        facts.history.earlier(message.code, False) if provable else filter(None, [recent])
    ):
        if any(snapshot.spelling(word) or snapshot.has_path_with(word) for word in words):
            before = snapshot.index(tool.file, tool.code.file).linker.ends(message)
            is_news = snapshot is recent and message.sure and all(end.is_partial for end in ends)
            before = [end for end in before if end.serves or not end.is_partial]
            if had := _answering(message, before) or (before if is_news else []):
                return _report(tool, message, snapshot, had, facts)
    return None


def _remounted(tool: Tool, message: Message, ends: list[Mention], facts: Facts) -> Diagnosis | None:
    """The end of a path is still served, and the prefix that its router was mounted at is gone."""
    partly = message.kind == "request" and all(end.is_partial for end in ends if end.serves)
    snapshot = facts.history.since_change_of(tool) if partly else None
    if not snapshot or not any(map(snapshot.spelling, routes.words(message.text))):
        return None
    before = snapshot.index(tool.file, tool.code.file).linker.ends(message)
    now = {end.text for end in ends}
    had = [end._replace(serves=True) for end in before if end.is_partial and end.text not in now]
    return _report(tool, message, snapshot, had, facts) if had else None


def _report(
    tool: Tool, message: Message, snapshot: Snapshot, had: list[Mention], facts: Facts
) -> Diagnosis:
    from edge_sync.history.renamed_strings import outcome  # only a run that finds drift needs it

    text, found = _shown(message), outcome(message, snapshot, had, facts)
    evidence = [Place(end.file, end.line(snapshot.project), text) for end in had[:3]]
    use = f"{tool.label} {_VERBS[message.kind]} {text}"
    hint = f"{had[0].text} was renamed to {found.successor}" if found.successor else ""
    if not found.proved:
        problem = f"{use}, which {had[0].file} no longer has"
        return diagnose("lost-string", tool, message.code, problem, evidence, hint)
    if found.removed:
        facts.removed.setdefault(tool, []).append((text, message))
        hint = f"{text} was removed"
    rule, verb = ("missing-route", "serves") if had[0].serves else ("missing-action", "handles")
    remedy = Respelled(message.code, found.parts) if found.parts else None
    return diagnose(
        rule, tool, message.code, f"{use}, which the app no longer {verb}", evidence, hint, remedy
    )


def _is_dangling(message: Message, facts: Facts) -> bool:
    """A page that no router knows, or an event that nobody hears. No history is needed."""
    linker = facts.index.linker
    if message.kind == "event":
        return not linker.ends(message) and not facts.index.is_heard_by_tools(message)
    if message.kind != "page" or not message.sure or "." in message.text:
        return False
    if any(end.serves for end in linker.ends(message)) or linker.routes.is_redirected(
        linker.ends(message)
    ):
        return False
    first = routes.words(message.text)[:1]
    known = {word for page in linker.routes.pages for word in routes.words(page.text)}
    return (
        bool(first and known)
        and first[0] not in known
        and not linker.routes.has_catch_all(message.text)
    )


def _dangling(tool: Tool, messages: list[Message], facts: Facts) -> Iterator[Diagnosis]:
    for kind, lack in (
        ("page", "which no route of the app matches"),
        ("event", "which nothing in the app names"),
    ):
        if chosen := [message for message in messages if message.kind == kind]:
            texts = some(list(dict.fromkeys(map(_shown, chosen))))
            pages = facts.index.linker.routes.pages[:3] if kind == "page" else []
            evidence = [Place(page.file, page.line(facts.project), page.text) for page in pages]
            problem = f"{tool.label} {_VERBS[kind]} {texts}, {lack}"
            yield diagnose("lost-string", tool, chosen[0].code, problem, evidence)


def lost_values(facts: Facts) -> Iterator[Diagnosis]:
    """Enum values that were copied from markup or data."""
    for tool, snapshot in facts.tools_with_news:
        for enum in facts.untyped_enums(tool):
            values = [Message("value", item.string, item) for item in enum.children if item.string]
            now = facts.index.linker
            dropped = [one for one in values if snapshot.spelling(one.text) and not now.ends(one)]
            then = snapshot.index(tool.file, tool.code.file).linker if dropped else now
            if lost := {one: ends[0] for one in dropped if (ends := then.ends(one))}:
                evidence = [
                    Place(end.file, end.line(snapshot.project), end.text) for end in lost.values()
                ]
                texts = some([one.text for one in lost])
                problem = f"{tool.label} offers {texts}, which the app no longer has"
                yield diagnose("lost-string", tool, next(iter(lost)).code, problem, evidence)
