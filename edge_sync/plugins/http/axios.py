"""axios, and the instances that `create` makes. The data of a reply is its `data`."""

from collections.abc import Iterator

from edge_sync.infer.values import UNKNOWN, Struct, Value, is_nothing
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import METHODS, CallSite, Send, given_to, methods_of, option, setting

_WITH_BODY = ("post", "put", "patch")
_CLIENTS = ("", "default", "create", "AxiosInstance")


def _request(call: CallSite) -> Iterator[Send]:
    last = call.steps[-1]
    verb = last.name.removesuffix("Form")
    makes_client = verb == "create" and last.arguments is None
    if makes_client or verb not in (*METHODS, *_CLIENTS, "request") or not call.is_on(*_CLIENTS):
        return
    address, config = call.address(0), call.argument(2 if verb in _WITH_BODY else 1)
    if isinstance(address, Struct):
        address, config = option(address, "url"), address
    layers = [given_to(step) for step in call.steps if step.name == "create"] + [config]

    def body() -> Value:
        return call.argument(1) if verb in _WITH_BODY else setting(layers, "data")

    methods = (verb,) if verb in METHODS else methods_of(setting(layers, "method"))
    base = _base(layers, call)
    yield Send(
        "request", address, methods, base, lambda: setting(layers, "params"), body, ("data",)
    )


def _base(layers: list[Value], call: CallSite) -> Value:
    base = setting(layers, "baseURL")
    if is_nothing(base) and call.env.project.search.files("defaults.baseURL"):
        return UNKNOWN
    return base


PLUGIN = Plugin(sends={("axios", ANY): _request})
