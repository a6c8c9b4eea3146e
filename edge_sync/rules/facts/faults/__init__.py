"""The differences between a tool and the app that deserve a finding, in any kind of exchange."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import MEDIA
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.calls import bad_calls
from edge_sync.rules.facts.faults.fault import Fault, address_fault, media_fault
from edge_sync.rules.facts.faults.following import with_remedy
from edge_sync.rules.facts.faults.keys import key_faults
from edge_sync.rules.facts.faults.own import own_faults
from edge_sync.rules.facts.faults.respelled import respelled_faults
from edge_sync.rules.facts.faults.results import result_faults
from edge_sync.rules.facts.faults.supplied import may_be_undone
from edge_sync.rules.facts.faults.values import value_faults
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.calls import helper_exchanges
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool


@fact
def faults(facts: Facts) -> Iterator[Fault]:
    for form in facts.index.forms:
        from edge_sync.rules.facts.faults.forms import form_faults  # few apps have one

        yield from form_faults(form, facts)
    for tool in facts.index.script_tools:
        found: dict[object, Fault] = {}
        for exchange in exchanges_of(tool):
            judged = list(_judge(tool, exchange, facts))
            if not any(one.differences[0].keyword == "field" for one in judged):
                judged += respelled_faults(tool, exchange, facts)
            for fault in judged:
                found.setdefault(fault.subject, fault)
        for fault in (*_helper_faults(tool, facts), *own_faults(tool, facts)):
            found.setdefault(fault.subject, fault)
        for fault in found.values():
            if not may_be_undone(fault, facts.project):
                yield with_remedy(fault, facts)


def _judge(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    for one in exchange.differences:
        if one.part == "address" and exchange.kind == "endpoint":
            yield address_fault(tool, exchange, one)
        if one.keyword == MEDIA and exchange.kind == "endpoint":
            yield media_fault(tool, exchange, one)
    if all(bad.use.call is not exchange.site for bad in bad_calls(facts)):
        yield from key_faults(tool, exchange, facts)
        yield from value_faults(tool, exchange, facts)
    yield from result_faults(tool, exchange, facts)


def _helper_faults(tool: Tool, facts: Facts) -> Iterator[Fault]:
    """A helper may serve many tools, and ignore some of what one gives it."""
    for exchange in helper_exchanges(tool):
        for fault in _judge(tool, exchange, facts):
            if any(one.breaking or one.part == "result" for one in fault.differences):
                yield fault
