"""Changes in what an operation takes and gives, less those that are nothing to the tool."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from edge_sync.contract.diff import diff
from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import MEDIA, Contract, Field, Fields, Path
from edge_sync.history.contracts.steps import app_files
from edge_sync.history.snapshot import Snapshot
from edge_sync.infer import calls
from edge_sync.report.difference import Difference
from edge_sync.report.wording import lacking
from edge_sync.routing.serving import QUERY
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.calls import bad_calls
from edge_sync.rules.facts.changed_code import changes_behind
from edge_sync.rules.facts.changes.change import Change, goes_through
from edge_sync.rules.facts.changes.typed_replies import retyped_replies
from edge_sync.rules.facts.faults import faults
from edge_sync.rules.facts.faults.fault import input_at
from edge_sync.rules.facts.lost_strings import lost_strings
from edge_sync.rules.facts.missing_names import lost_names
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of, qualified
from edge_sync.syntax.scopes import declared_names
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.readers import exchanges_like, exchanges_of
from edge_sync.tools.descriptor import Tool

_ADVICE = ("narrow-enum", "unstated-bound")
_LIMITS = ("min", "max", "exclusive", "pattern", "format", "multipleOf")
_DEEP = 3  # steps into a result
_WORDS = re.compile(r"\w+")


def exchange_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    for exchange in exchanges_of(tool):
        if not _may_have_changed(exchange, snapshot):
            continue
        found = _news(tool, exchange, snapshot, facts)
        if found and not _is_broken(exchange, tool, facts):
            found = [_with_parameter_name(one, exchange) for one in found]
            place = place_of(exchange.code) if exchange.code else exchange.app.address.place
            yield Change(str(exchange.app.address), exchange.site, found, [place] if place else [])


def _may_have_changed(exchange: Exchange, snapshot: Snapshot) -> bool:
    """A file that has stopped reading a page's key is no longer among the page's."""
    if not app_files(exchange).isdisjoint(snapshot.files.changed):
        return True
    unread = exchange.tool.inputs.known.keys() - exchange.app.inputs.known.keys()
    keys = (path[1] for path in unread if path[:-1] == (QUERY,))
    return exchange.kind == "page" and any(map(snapshot.spelling_less, keys))


def reply_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    for exchange in exchanges_of(tool):
        for then, now in retyped_replies(tool, exchange, snapshot, facts):
            found = _that_matter(then, exchange.replace(app=now), facts)
            found = _worth_a_review(found, tool, exchange, snapshot, facts)
            places = [now.address.place] if now.address.place else []
            yield Change(str(now.address), exchange.site, found, places)


def _news(tool: Tool, exchange: Exchange, snapshot: Snapshot, facts: Facts) -> list[Difference]:
    old = snapshot.tool(tool)
    before = exchanges_like(exchange, old) if old else []
    before = [one for one in before if _owner(one) == _owner(exchange)] or before
    # What a generic function takes and gives differs from call to call.
    each = [_that_matter(one.app, exchange, facts) for one in before]
    return _worth_a_review(min(each, key=len, default=[]), tool, exchange, snapshot, facts)


def _owner(exchange: Exchange) -> str:
    """It tells `items.list` from `links.list`."""
    return qualified(exchange.code) if exchange.code else ""


def _worth_a_review(
    found: list[Difference], tool: Tool, exchange: Exchange, snapshot: Snapshot, facts: Facts
) -> list[Difference]:
    """Some differences only help to explain a change in the operation's own code."""
    code = exchange.code if found else None
    for change in changes_behind(tool, snapshot, facts) if code else ():
        if code and any(one.operation.contains(code) for one in change.pieces):
            return found
    return [d for d in found if not _was_narrowed(d, exchange) and not _follows(d, tool, exchange)]


def _follows(one: Difference, tool: Tool, exchange: Exchange) -> bool:
    """A passed-on result may gain a field or change deep inside, unless the tool lists them."""
    is_new, is_deep = one.keyword == "field" and one.old is None, len(one.path) > _DEEP
    if one.part != "result" or one.path in exchange.reads or not (is_new or is_deep):
        return False
    if not _is_passed_on(one.path, exchange) or "outputSchema" in tool.made.struct.members:
        return False
    return not _lists_fields_of(one.path[:-1], tool, exchange)


def _lists_fields_of(holder: Path, tool: Tool, exchange: Exchange) -> bool:
    beside = {path[-1] for path in exchange.app.result.known if path and path[:-1] == holder}
    named = beside.intersection(_WORDS.findall(tool.description or ""))
    return goes_through(len(named), len(beside))


def _is_passed_on(path: Path, exchange: Exchange) -> bool:
    return any(path[: len(whole)] == whole for whole in exchange.tool.result.passed_on)


def _was_narrowed(one: Difference, exchange: Exchange) -> bool:
    """An enum that left values out on purpose deserves no review of its own for one more."""
    offered = exchange.tool.inputs.known.get(one.path, Field()).schema.get("enum")
    return one.keyword == "enum" and bool(offered and lacking(one.old or (), [*offered, None]))


def _with_parameter_name(one: Difference, exchange: Exchange) -> Difference:
    """A contract knows a parameter by its position, and a reader by its name."""
    if one.part != "input" or one.path[0] != "argument" or len(one.path) != 2 or not exchange.code:
        return one
    parameter = calls.parameter_list(exchange.code)[int(one.path[1]) - 1 :][:1]
    names = declared_names(parameter[0]) if parameter else []
    return replace(one, path=(*one.path, names[0].text)) if len(names) == 1 else one


def _is_broken(exchange: Exchange, tool: Tool, facts: Facts) -> bool:
    """Then an error says what changed."""
    read = {path[-1] for path in exchange.reads if path}
    is_lacking = any(lost.tool is tool and lost.name in read for lost in lost_names(facts))
    return is_lacking or exchange.site in _broken_calls(facts)


def _broken_calls(facts: Facts) -> list[Code]:
    sites = [one.exchange.site for one in faults(facts) if one.rule not in _ADVICE]
    sites += [bad.use.call for bad in bad_calls(facts) if bad.use.call]
    return sites + [call for lost in lost_strings(facts) for call in lost.message.calls]


def _that_matter(before: Contract, exchange: Exchange, facts: Facts) -> list[Difference]:
    found, now = [], exchange.app
    if exchange.kind == "page":  # a key that we no longer see read is news, if no proof
        now = now.replace(inputs=now.inputs | Fields(complete=frozenset([(QUERY,)])))
    for one in diff(before, now):
        if one.keyword == MEDIA:  # which is an error where it matters
            continue
        if one.part == "input" and _matters_as_input(one, exchange, facts):
            found.append(one)
        if one.part == "result" and _matters_as_result(one, before, exchange, facts):
            found.append(one)
    return found


def _matters_as_input(one: Difference, exchange: Exchange, facts: Facts) -> bool:
    sent = exchange.tool.inputs.known.get(one.path)
    if one.keyword == "field":
        is_set = _is_set(one.path, exchange, facts)
        return is_set if one.new is None else not is_set and _builds(one.path[:-1], exchange, facts)
    if one.keyword == "default":
        return not sent.required if sent else _builds(one.path[:-1], exchange, facts)
    if sent is None or exchange.origins.get(one.path, Origin()).input is None:
        return False
    return _is_now_refused(one, exchange) or _matters_as_value(one, sent, exchange)


def _is_now_refused(one: Difference, exchange: Exchange) -> bool:
    refused = {found.path for found in exchange.differences if found.breaking}
    return bool(one.breaking) and one.path in refused


def _matters_as_value(one: Difference, sent: Field, exchange: Exchange) -> bool:
    """Not where the tool is stricter than the app ever was, or has followed by itself."""
    is_plain = input_at(exchange, one.path) is not None
    stated = sent.schema.get(one.keyword) if is_plain else None
    if one.keyword == "enum" and stated:
        return bool(lacking(one.new or (), [*stated, *(one.old or ()), None]))
    if one.keyword == "enum" or one.keyword.startswith(_LIMITS):
        return stated is None or stated == one.old
    is_unknown = sent.required is None if one.keyword == "required" else not sent.schema
    return bool(one.breaking) and is_unknown


def _is_set(path: Path, exchange: Exchange, facts: Facts) -> bool:
    """By the tool, as opposed to a default of the app's that the tool spreads or passes on."""
    origin = exchange.origins.get(path, Origin())
    is_the_apps = origin.key is not None and not facts.index.is_own(origin.key)
    return path in exchange.tool.inputs.known and (origin.input is not None or not is_the_apps)


def _builds(holder: Path, exchange: Exchange, facts: Facts) -> bool:
    """An object that the tool has from the app gains its members by itself."""
    sent = exchange.tool.inputs
    members = [path for path in sent.known if path[:-1] == holder]
    if members:
        return len(holder) == 1 or any(_is_set(path, exchange, facts) for path in members)
    return holder in sent.complete or (len(holder) == 1 and holder not in sent.known)


def _matters_as_result(one: Difference, before: Contract, exchange: Exchange, facts: Facts) -> bool:
    is_passed_on = _is_passed_on(one.path, exchange)
    if one.keyword == "type":
        is_used = is_passed_on or one.path in exchange.reads
        return is_used and _is_reshaped(one.path, before, exchange.app)
    if one.keyword != "field":
        return False
    if one.path in exchange.reads:
        return one.new is None
    return is_passed_on or (one.old is None and _is_left_out(one.path, before, exchange, facts))


def _is_reshaped(path: Path, before: Contract, now: Contract) -> bool:
    """Not a type that was only widened or narrowed."""
    old, new = (kinds_of(one.result.known[path].schema) - {"null"} for one in (before, now))
    are_numbers = (old | new) <= {"integer", "number"}
    return bool(old and new) and old.isdisjoint(new) and not are_numbers


def _is_left_out(path: Path, before: Contract, exchange: Exchange, facts: Facts) -> bool:
    siblings = [other for other in before.result.known if other and other[:-1] == path[:-1]]
    read = [one for one in siblings if any(map(facts.index.is_own, exchange.reads.get(one, ())))]
    return goes_through(len(read), len(siblings))
