"""The reply of a server that we cannot read, as the app's own calls type it: `api.get<Page>()`."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Contract
from edge_sync.history.contracts.steps import request_of
from edge_sync.history.snapshot import Snapshot
from edge_sync.infer import types
from edge_sync.infer.values import root_env
from edge_sync.routing import patterns
from edge_sync.rules.facts import Facts
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import usage
from edge_sync.tools.linking.messages import Message, messages

_LEAD = 300  # bytes


def retyped_replies(
    tool: Tool, exchange: Exchange, snapshot: Snapshot, facts: Facts
) -> Iterator[tuple[Contract, Contract]]:
    """Then and now, for each changed file that makes the same request."""
    if exchange.kind != "endpoint" or exchange.app.result.known or exchange.code:
        return
    message = request_of(tool, exchange)
    words = patterns.words(message.text) if message else []
    for path in snapshot.spelling(words[-1], _may_be_typed) if words else ():
        assert message
        now = _typed(message, exchange, path, facts.project)
        if now and (before := _typed(message, exchange, path, snapshot.project)):
            yield before, now


def _may_be_typed(word: str, old: Module, new: Module) -> bool:
    """By the bytes alone: type arguments end shortly before the word."""
    before = (new.data[max(offset - _LEAD, 0) : offset] for offset in new.offsets(word))
    return any(b">(" in one for one in before)


def _typed(message: Message, exchange: Exchange, path: str, project: Project) -> Contract | None:
    module, env = project.module(path), root_env(project)
    for call in usage.calls_sending(module, message) if module else ():
        stated = types.type_arguments(call, env)
        if stated and any(one.method == message.method for one in messages(call, env).spelled):
            address = exchange.tool.address.replace(place=place_of(call))
            return Contract(address, result=declared_fields(stated[0](), code=call))
    return None
