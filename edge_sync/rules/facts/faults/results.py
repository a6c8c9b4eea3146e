"""What a tool counts on in a result, and does not get."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import Field, Path
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.events import ITEM
from edge_sync.report.difference import Difference
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.fault import Fault
from edge_sync.rules.facts.faults.supplied import is_in_error_replies
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.tokens import same_code
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.calls import helper_exchanges
from edge_sync.tools.contracts.readers import exchanges_like, exchanges_of
from edge_sync.tools.contracts.result_reads import KIND_WITH
from edge_sync.tools.descriptor import Tool


def result_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    results = [one for one in exchange.differences if one.part == "result"]
    broken = [one for one in results if one.keyword == "async" and one.new]
    broken = broken or _became_async(tool, exchange, facts)
    broken = broken or [one for one in results if _breaks_a_read(one, tool, exchange, facts)]
    if broken:
        sites = filter(facts.index.is_own, exchange.reads.get(broken[0].path, ()))
        yield Fault("result-mismatch", tool, exchange, tuple(broken), next(sites, exchange.site))


def _became_async(tool: Tool, exchange: Exchange, facts: Facts) -> list[Difference]:
    """A promise may be put in an object on purpose, but not by code that was given a value."""
    if not _is_async(exchange) or exchange.site.parent.kind == "await_expression":
        return []
    flow = follow_expression(exchange.site, tool.made.env.root)
    if flow.of("await") or not any(one.inside and one.inside[-1] != ITEM for one in flow.events):
        return []
    for before in _earlier(tool, exchange, exchange.app.address.name, facts):
        if _is_async(before) is False and same_code(before.site.parent, exchange.site.parent):
            places = place_of(exchange.site), exchange.app.address.place
            return [Difference("result", (), "async", False, True, None, places)]
    return []


def _is_async(exchange: Exchange) -> bool | None:
    return exchange.app.result.known.get((), Field()).schema.get("async")


def _earlier(tool: Tool, exchange: Exchange, word: str, facts: Facts) -> Iterator[Exchange]:
    """Its versions in the states that spelled `word` in a file which has changed since."""
    for snapshot in facts.history.earlier(exchange.site, False):
        if snapshot.spelling(word) and (old := snapshot.tool(tool)):
            yield from exchanges_like(exchange, old)
            name = exchange.app.address.name
            yield from (one for one in helper_exchanges(old) if one.app.address.name == name)


def _breaks_a_read(one: Difference, tool: Tool, exchange: Exchange, facts: Facts) -> bool:
    if one.keyword == "type":
        return _is_of_another_kind(one, exchange)
    if one.keyword != "field" or one.new is not None:
        return False
    if one.old == "optional" and not _was_replaced(one.path, tool, exchange, facts):
        return False
    if _may_come_from_elsewhere(one.path, exchange, facts):
        earlier = _earlier(tool, exchange, one.path[-1], facts)
        if not any(one.path in before.app.result.known for before in earlier):
            return False
    # Where history knows the member, `missing-symbol` says where it went.
    explained = {gone.lost.use.origin for gone in gone_names(facts)}
    return explained.isdisjoint(exchange.reads.get(one.path, ()))


def _may_come_from_elsewhere(path: Path, exchange: Exchange, facts: Facts) -> bool:
    is_of_a_reply = exchange.kind == "endpoint" and len(path) == 1
    if is_of_a_reply and is_in_error_replies(path[0], facts.project):
        return True
    return _is_read_for_another(path, exchange, facts)


def _is_read_for_another(path: Path, exchange: Exchange, facts: Facts) -> bool:
    """A formatter that serves a list and a single item reads members that only one of them has."""
    sites = set(exchange.reads.get(path, ()))
    for tool in facts.index.script_tools:
        for other in exchanges_of(tool):
            given = (read for read in other.app.result.known if read[-1:] == path[-1:])
            if any(sites.intersection(other.reads.get(read, ())) for read in given):
                return True
    return False


def _is_of_another_kind(one: Difference, exchange: Exchange) -> bool:
    result = exchange.app.result
    given = kinds_of(result.known[one.path].schema) - {"null"}
    if not given or one.old in given:
        return False
    if "object" not in given:
        return True
    # An object may have a `length` or a `find` of its own, and one that is not JSON an iterator.
    is_plain = result.known.keys().isdisjoint((*one.path, name) for name in KIND_WITH)
    return is_plain and (one.path in result.complete or exchange.kind != "function")


def _was_replaced(path: Path, tool: Tool, exchange: Exchange, facts: Facts) -> bool:
    """Whether the app gave the member, and has another beside it now that the tool does not read.

    A tool that allows for a member's absence still loses what the member used to bring.
    """
    for before in _earlier(tool, exchange, path[-1], facts):
        given = before.app.result
        if path in given.known:
            beside = [one for one in exchange.app.result.known if one[:-1] == path[:-1]]
            new = list(filter(given.lacks, beside))
            return bool(new) and not any(one in exchange.reads for one in new)
    return False
