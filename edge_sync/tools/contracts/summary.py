"""A tool's exchanges and effects, as `list` shows them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from edge_sync.contract.model import Fields
from edge_sync.report.results import ContractInfo, EffectsInfo, FieldInfo, ToolInfo
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.effects import effects_of_tool


def listed(tool: Tool) -> ToolInfo:
    effects = effects_of_tool(tool)
    shown = EffectsInfo(dict(effects.known.items()), effects.complete)
    return replace(tool.info, contracts=_contracts_of(tool), effects=shown)


def _contracts_of(tool: Tool) -> tuple[ContractInfo, ...]:
    found: list[ContractInfo] = []
    for one in map(_summary, exchanges_of(tool)):
        if one not in found:
            found.append(one)
    return tuple(found)


def _summary(exchange: Exchange) -> ContractInfo:
    tool, app = exchange.tool, exchange.app
    return ContractInfo(
        exchange.kind,
        str(tool.address),
        app.address.place,
        tuple(_sent(exchange)),
        tuple(_stated(app.inputs, 2)),
        tuple(".".join(path) for path in tool.result.known if path),
        tuple(_stated(app.result, 1)),
        tuple(_unknown(exchange)),
    )


def _sent(exchange: Exchange) -> Iterator[FieldInfo]:
    """Without the values of constants, which may be secrets."""
    for path, field in exchange.tool.inputs.known.items():
        if len(path) > 1:
            given = exchange.origins.get(path, Origin()).input
            schema = dict(field.schema) if given else {}
            yield FieldInfo(".".join(path), field.required, schema, ".".join(given or ()) or None)


def _stated(fields: Fields, shortest: int) -> Iterator[FieldInfo]:
    for path, field in fields.known.items():
        if len(path) >= shortest:
            yield FieldInfo(".".join(path), field.required, dict(field.schema))


def _unknown(exchange: Exchange) -> Iterator[str]:
    sent, taken = exchange.tool.inputs, exchange.app.inputs
    # A route's parameters are always known, and always sent.
    channels = {path[:1] for path in (*sent.known, *taken.known)} - {("path",)}
    if any(channel in sent.known and channel not in sent.complete for channel in channels):
        yield "sends"
    if not exchange.app.address.name:
        yield "operation"
        return
    if not channels <= taken.complete:
        yield "takes"
    if any(path[:-1] not in exchange.app.result.complete for path in _members_read(exchange)):
        yield "gives"


def _members_read(exchange: Exchange) -> list[tuple[str, ...]]:
    given = exchange.app.result.known
    return [
        path
        for path in exchange.tool.result.known
        if path not in given and path[-1:] != ("length",)
    ]
