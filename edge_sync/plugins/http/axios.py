"""axios, and the instances that `create` makes. The data of a reply is its `data`."""

from collections.abc import Iterator

from edge_sync.infer.values import UNKNOWN, Struct, Value, is_nothing
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import (
    METHODS,
    CallSite,
    Send,
    given_to,
    merged_setting,
    methods_of,
    option,
    setting,
)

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
        given = call.argument(1) if verb in _WITH_BODY else setting(layers, "data")
        return _unless_rewritten(given, b"data", call)

    def query() -> Value:
        return _unless_rewritten(merged_setting(layers, "params"), b"params", call)

    methods = (verb,) if verb in METHODS else methods_of(setting(layers, "method"))
    yield Send("request", address, methods, _base(layers, call), query, body, _reply(call))


def _reply(call: CallSite) -> tuple[str, ...] | None:
    """An interceptor may hand on a part of the reply in its place."""
    return None if call.env.project.search.files("interceptors.response") else ("data",)


def _unless_rewritten(value: Value, option_name: bytes, call: CallSite) -> Value:
    """An interceptor or a default may add to a request, or respell its keys."""
    project = call.env.project
    for word in ("interceptors.request", "transformRequest", "defaults.params"):
        for path in project.search.files(word):
            if word == "transformRequest" or b"." + option_name in (
                project.files.read(path) or b""
            ):
                return UNKNOWN
    return value


def _base(layers: list[Value], call: CallSite) -> Value:
    base = setting(layers, "baseURL")
    if is_nothing(base) and call.env.project.search.files("defaults.baseURL"):
        return UNKNOWN
    return base


PLUGIN = Plugin(sends={("axios", ANY): _request})
