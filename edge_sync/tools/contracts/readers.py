"""Every exchange of a tool with its app. A new kind is one module and one line here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.actions import action_exchanges
from edge_sync.tools.contracts.functions.calls import function_exchanges
from edge_sync.tools.contracts.functions.procedures import procedure_exchanges
from edge_sync.tools.contracts.requests import request_exchanges
from edge_sync.tools.descriptor import Tool

_Reader = Callable[[Tool], Iterator[Exchange]]

# Each with the kinds of exchange that it gives.
_READERS: dict[_Reader, tuple[str, ...]] = {
    request_exchanges: ("endpoint", "page"),
    function_exchanges: ("function",),
    action_exchanges: ("action",),
    procedure_exchanges: ("endpoint",),
}


def exchanges_of(tool: Tool) -> list[Exchange]:
    """With the app as it was when the tool was read, so a tool of a snapshot gives the past."""
    return _read_by(_READERS, tool)


def _read_by(readers: Iterable[_Reader], tool: Tool) -> list[Exchange]:
    project, chosen = tool.made.env.project, (_form_exchanges,) if tool.is_form else readers
    return [one for read in chosen for one in project.once_for(_listed, read, tool)]


def _listed(read: _Reader, tool: Tool) -> list[Exchange]:
    return list(read(tool))


def _form_exchanges(tool: Tool) -> Iterator[Exchange]:
    from edge_sync.tools.forms.exchanges import form_exchanges  # few apps have a form tool
    from edge_sync.tools.forms.tool import FormTool

    assert isinstance(tool, FormTool)
    return form_exchanges(tool)


def exchanges_like(exchange: Exchange, tool: Tool) -> list[Exchange]:
    """Those of another version of its tool, with the same operation."""
    wanted = exchange.kind, str(exchange.tool.address)
    readers = [read for read, kinds in _READERS.items() if exchange.kind in kinds]
    return [one for one in _read_by(readers, tool) if (one.kind, str(one.tool.address)) == wanted]
