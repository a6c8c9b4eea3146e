"""A string that a tool shares with the app has lost its other end."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from edge_sync.history.lost_texts import respelled
from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.routing import patterns
from edge_sync.routing.table import RouteTable
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.copied_texts import LostCopy, LostValues, lost_copies, lost_values
from edge_sync.rules.facts.faults import faults
from edge_sync.rules.facts.lost_strings import VERBS, LostString, lost_strings, own_messages, shown
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers, paths
from edge_sync.tools.linking.messages import Message
from edge_sync.workspace.state import digest


def check(facts: Facts) -> Iterator[Diagnosis]:
    wrong_methods = {one.at for one in faults(facts) if one.rule == "missing-route"}
    for lost in lost_strings(facts):
        if not lost.outcome.proved and wrong_methods.isdisjoint(lost.message.calls[:1]):
            yield _of_message(lost)
    explained = {(lost.tool, lost.message) for lost in lost_strings(facts)}
    for tool in facts.index.tools:
        rest = [sent for sent in own_messages(tool, facts) if (tool, sent) not in explained]
        yield from _never_answered(tool, rest, facts)
    yield from map(_of_values, lost_values(facts))
    yield from map(_of_copy, lost_copies(facts))


def _of_message(lost: LostString) -> Diagnosis:
    new = lost.outcome.successor
    return RULE.diagnose(
        lost.tool,
        lost.message.code,
        f"{lost.use}, {lost.change}",
        lost.evidence,
        lost.hint,
        differences=[] if lost.outcome.lands_on else [_respelling(shown(lost.message), new)],
        revisions=[respelled(lost.snapshot, lost.evidence[0], new)],
    )


def _of_copy(copy: LostCopy) -> Diagnosis:
    tool, (kind, text, at), lost = copy
    message = f'{tool.label} spells the {kind} "{text}", which the app no longer has'
    differences = [_respelling(text, lost.successor)]
    return RULE.diagnose(
        tool, at, message, [lost.place], differences=differences, revisions=[lost.revision]
    )


def _respelling(old: str, new: str | None) -> Difference:
    return Difference("address", (), "text", old, new or None, None)


def _of_values(values: LostValues) -> Diagnosis:
    tool, path, enum, lost = values
    kept = [item.key for item in enum.children if item not in lost]
    now = kept + [one.successor for one in lost.values() if one.successor not in ("", *kept)]
    difference = Difference("input", path, "enum", [item.key for item in enum.children], now, None)
    texts = some([item.key for item in lost])
    message = f"{tool.label} offers {texts}, which the app no longer has"
    evidence = [one.place for one in lost.values()]
    revisions = [one.revision for one in lost.values()]
    at = next(iter(lost))
    return RULE.diagnose(tool, at, message, evidence, differences=[difference], revisions=revisions)


def _never_answered(tool: Tool, sent: list[Message], facts: Facts) -> Iterator[Diagnosis]:
    """Pages that no router knows, and events that nobody hears. No history is needed."""
    if pages := [one for one in sent if _is_unknown_page(one, facts)]:
        known = facts.index.linker.routes.pages[:3]
        evidence = [Place(page.file, page.line, page.path) for page in known]
        message = f"{_sends(tool, pages)}, which no route of the app matches"
        yield RULE.diagnose(tool, pages[0].code, message, evidence)
    if events := [one for one in sent if _is_unheard_event(one, facts)]:
        message = f"{_sends(tool, events)}, which nothing in the app names"
        found = RULE.diagnose(tool, events[0].code, message)
        cause = digest(RULE.id, events[0].text)[:8]
        yield found.replace(finding=replace(found.finding, cause=cause))


def _sends(tool: Tool, sent: list[Message]) -> str:
    return f"{tool.label} {VERBS[sent[0].kind]} {some(list(dict.fromkeys(map(shown, sent))))}"


def _is_unheard_event(sent: Message, facts: Facts) -> bool:
    index = facts.index
    if sent.kind != "event" or index.linker.ends(sent) or index.is_heard_by_tools(sent):
        return False
    return not any(map(index.apart, handlers.compositions(sent.text)))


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


RULE = Rule("lost-string", "review", __doc__, check)
