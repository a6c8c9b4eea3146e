"""The differences between a tool and the app that deserve a finding, in any kind of exchange."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.report.difference import Difference
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.calls import bad_calls
from edge_sync.rules.facts.faults.fault import Fault
from edge_sync.rules.facts.faults.following import with_remedy
from edge_sync.rules.facts.faults.keys import key_faults
from edge_sync.rules.facts.faults.own import own_faults
from edge_sync.rules.facts.faults.values import value_faults
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool


@fact
def faults(facts: Facts) -> Iterator[Fault]:
    for tool in facts.index.tools:
        found: dict[object, Fault] = {}
        for exchange in exchanges_of(tool):
            for fault in _judge(tool, exchange, facts):
                found.setdefault(fault.subject, fault)
        for fault in own_faults(tool, facts):
            found.setdefault(fault.subject, fault)
        yield from (with_remedy(one, facts) for one in found.values())


def _judge(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    for one in exchange.differences:
        if one.part == "address" and one.keyword == "method":
            yield Fault("missing-route", tool, exchange, (one,), exchange.site)
    if all(bad.use.call is not exchange.site for bad in bad_calls(facts)):
        yield from key_faults(tool, exchange, facts)
        yield from value_faults(tool, exchange, facts)
    yield from _result_faults(tool, exchange, facts)


def _result_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    results = [one for one in exchange.differences if one.part == "result"]
    broken = [one for one in results if one.keyword == "async" and one.new]
    broken = broken or [one for one in results if _breaks_a_read(one, exchange, facts)]
    if broken:
        sites = filter(facts.index.is_own, exchange.reads.get(broken[0].path, ()))
        yield Fault("result-mismatch", tool, exchange, tuple(broken), next(sites, exchange.site))


def _breaks_a_read(one: Difference, exchange: Exchange, facts: Facts) -> bool:
    if (one.old, one.new) in (("array", "object"), ("object", "array")):
        return True
    if one.keyword != "field" or one.new is not None or one.old == "optional":
        return False
    # Where history knows the member, `missing-symbol` says where it went.
    explained = {gone.lost.use.origin for gone in gone_names(facts)}
    return explained.isdisjoint(exchange.reads.get(one.path, ()))
