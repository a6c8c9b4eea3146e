"""The browser's own ways to send a request."""

from collections.abc import Iterator

from edge_sync.infer.values import Foreign, unknown
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, given_to, methods_of, setting


def _fetch(call: CallSite) -> Iterator[Send]:
    address, layers = call.address(0), [call.argument(1)]
    if isinstance(address, Foreign) and address.name == "Request":
        layers.insert(0, given_to(address, 1))
        address = given_to(address)
    methods = methods_of(setting(layers, "method"))
    yield Send("request", address, methods, body=lambda: setting(layers, "body"), reply=("json()",))


def _beacon(call: CallSite) -> Iterator[Send]:
    yield Send("request", call.address(0), ("post",), body=lambda: call.argument(1))


def _open(call: CallSite) -> Iterator[Send]:
    yield Send("request", call.address(1), methods_of(call.argument(0)), body=unknown)


def _stream(call: CallSite) -> Iterator[Send]:
    yield Send("request", call.address(0), ("get",))


PLUGIN = Plugin(
    sends={
        ("", "fetch"): _fetch,
        ("", "navigator.sendBeacon"): _beacon,
        ("", "XMLHttpRequest.open"): _open,
        ("", "EventSource"): _stream,
    }
)
