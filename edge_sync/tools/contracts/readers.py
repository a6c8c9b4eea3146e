"""Every exchange of a tool with its app. A new kind is one module and one line here."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.actions import action_exchanges
from edge_sync.tools.contracts.functions.calls import function_exchanges
from edge_sync.tools.contracts.functions.procedures import procedure_exchanges
from edge_sync.tools.contracts.requests import request_exchanges
from edge_sync.tools.descriptor import Tool

_READERS: tuple[Callable[[Tool], Iterator[Exchange]], ...] = (
    request_exchanges,
    function_exchanges,
    action_exchanges,
    procedure_exchanges,
)


def exchanges_of(tool: Tool) -> list[Exchange]:
    """With the app as it was when the tool was read, so a tool of a snapshot gives the past."""
    known = tool.made.env.project.once(_exchanges)
    if tool not in known:
        readers = (_form_exchanges,) if tool.is_form else _READERS
        known[tool] = [exchange for read in readers for exchange in read(tool)]
    return known[tool]


def _form_exchanges(tool: Tool) -> Iterator[Exchange]:
    from edge_sync.tools.forms.exchanges import form_exchanges  # few apps have a form tool
    from edge_sync.tools.forms.tool import FormTool

    assert isinstance(tool, FormTool)
    return form_exchanges(tool)


def exchanges_like(exchange: Exchange, tool: Tool) -> list[Exchange]:
    """Those of another version of its tool, with the same operation."""
    wanted = exchange.kind, str(exchange.tool.address)
    return [one for one in exchanges_of(tool) if (one.kind, str(one.tool.address)) == wanted]


def _exchanges(project: Project) -> dict[Tool, list[Exchange]]:
    return {}
