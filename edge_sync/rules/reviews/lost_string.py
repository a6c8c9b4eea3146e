"""A string that a tool shares with the app has lost its other end."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.routing import patterns
from edge_sync.routing.table import RouteTable
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.copied_lists import UntypedEnum, untyped_enums
from edge_sync.rules.facts.lost_strings import VERBS, lost_strings, own_messages, shown
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import Message


def check(facts: Facts) -> Iterator[Diagnosis]:
    for lost in lost_strings(facts):
        if not lost.outcome.proved:
            message = f"{lost.use}, {lost.change}"
            yield RULE.diagnose(lost.tool, lost.message.code, message, lost.evidence, lost.hint)
    explained = {(lost.tool, lost.message) for lost in lost_strings(facts)}
    for tool in facts.index.tools:
        rest = [sent for sent in own_messages(tool, facts) if (tool, sent) not in explained]
        yield from _never_answered(tool, rest, facts)
    for one in untyped_enums(facts):
        if one.source is None:
            yield from _lost_values(one, facts)


def _never_answered(tool: Tool, sent: list[Message], facts: Facts) -> Iterator[Diagnosis]:
    """Pages that no router knows, and events that nobody hears. No history is needed."""
    if pages := [one for one in sent if _is_unknown_page(one, facts)]:
        known = facts.index.linker.routes.pages[:3]
        evidence = [Place(page.file, page.line, page.path) for page in known]
        message = f"{_sends(tool, pages)}, which no route of the app matches"
        yield RULE.diagnose(tool, pages[0].code, message, evidence)
    if events := [one for one in sent if _is_unheard_event(one, facts)]:
        message = f"{_sends(tool, events)}, which nothing in the app names"
        yield RULE.diagnose(tool, events[0].code, message)


def _sends(tool: Tool, sent: list[Message]) -> str:
    return f"{tool.label} {VERBS[sent[0].kind]} {some(list(dict.fromkeys(map(shown, sent))))}"


def _is_unheard_event(sent: Message, facts: Facts) -> bool:
    if sent.kind != "event":
        return False
    return not facts.index.linker.ends(sent) and not facts.index.is_heard_by_tools(sent)


def _is_unknown_page(sent: Message, facts: Facts) -> bool:
    if sent.kind != "page" or not sent.sure or "." in sent.text:
        return False
    table, address = facts.index.linker.routes, paths.address(sent)
    if table.find(address) or table.diversions(address):
        return False
    return _starts_unknown(sent.text, table)


def _starts_unknown(path: str, table: RouteTable) -> bool:
    first = patterns.words(path)[:1]
    known = {one.text for page in table.pages for one in page.base + page.pattern if one.is_fixed}
    return bool(first and known) and first[0] not in known


def _lost_values(one: UntypedEnum, facts: Facts) -> Iterator[Diagnosis]:
    """Enum values that were copied from markup or data."""
    tool, snapshot = one.tool, one.snapshot
    lost = {}
    for item in one.enum.children:
        value = Message("value", item.string or "", item)
        if not value.text or not snapshot.spelling(value.text) or facts.index.linker.ends(value):
            continue
        for end in snapshot.index(tool.file, tool.code.file).linker.ends(value)[:1]:
            lost[item] = Place(end.file, end.line(snapshot.project), end.text)
    if lost:
        texts = some([item.key for item in lost])
        message = f"{tool.label} offers {texts}, which the app no longer has"
        yield RULE.diagnose(tool, next(iter(lost)), message, lost.values())


RULE = Rule("lost-string", "review", __doc__, check)
