"""The differences between a tool and the app that deserve a finding, in any kind of exchange."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.faults.fault import Fault
from edge_sync.rules.facts.faults.keys import key_faults
from edge_sync.rules.facts.faults.values import value_faults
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
        yield from found.values()


def _judge(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    if not exchange.differences:
        return
    for one in exchange.differences:
        if one.part == "address" and one.keyword == "method":
            yield Fault("missing-route", tool, exchange, (one,), exchange.site)
    yield from key_faults(tool, exchange, facts)
    yield from value_faults(tool, exchange, facts)
    yield from _result_faults(tool, exchange, facts)


def _result_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    broken = []
    for one in exchange.differences:
        is_lacking = one.keyword == "field" and one.new is None and one.old != "optional"
        is_reshaped = (one.old, one.new) in (("array", "object"), ("object", "array"))
        if one.part == "result" and (is_lacking or is_reshaped):
            broken.append(one)
    if broken:
        sites = filter(facts.index.is_own, exchange.reads.get(broken[0].path, ()))
        yield Fault("result-mismatch", tool, exchange, tuple(broken), next(sites, exchange.site))
