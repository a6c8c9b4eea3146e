"""ofetch, which Nuxt offers as `$fetch` and `useFetch`. A call gives the parsed data."""

import re
from collections.abc import Iterator

from edge_sync.infer.calls import returned
from edge_sync.infer.values import UNKNOWN, Const, Function, Value, is_nothing, text_of
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import (
    NOTHING,
    CallSite,
    Send,
    given_to,
    merged_setting,
    methods_of,
    setting,
)

_CLIENTS = ("ofetch", "$fetch", "useRequestFetch")
_RESHAPE_REPLY = ("transform", "parseResponse", "onResponse", "default")
_REWRITES = re.compile(rb"\b(query|params|body)\b")
_REPLIES = {
    **dict.fromkeys((*_CLIENTS, "create"), ()),
    **dict.fromkeys(("useFetch", "useLazyFetch"), ("data", "value")),
    "raw": ("_data",),
}


def _request(call: CallSite) -> Iterator[Send]:
    last = call.steps[-1]
    makes_client = last.name in ("create", "useRequestFetch") and last.arguments is None
    if makes_client or last.name not in _REPLIES or not call.is_on(*_CLIENTS, "create"):
        return
    layers = [given_to(step) for step in call.steps if step.name == "create"] + [call.argument(1)]
    address, base = call.address(0), setting(layers, "baseURL")
    if isinstance(address, Function):  # `useFetch(() => path)`
        address = returned(address, [])
    yield Send(
        "request",
        address,
        methods_of(setting(layers, "method")),
        NOTHING if _starts_with(address, base) else base,
        lambda: _unless_rewritten(merged_setting(layers, "query", "params"), layers),
        lambda: _unless_rewritten(setting(layers, "body"), layers),
        _REPLIES[last.name] if is_nothing(setting(layers, *_RESHAPE_REPLY)) else None,
    )


def _unless_rewritten(value: Value, layers: list[Value]) -> Value:
    hook = setting(layers, "onRequest")
    is_rewritten = isinstance(hook, Function) and hook.code and _REWRITES.search(hook.code.raw)
    return UNKNOWN if is_rewritten else value


def _starts_with(address: Value, base: Value) -> bool:
    """The base is not put first a second time."""
    prefix = (text_of(base) or "").rstrip("/")
    if not prefix or not isinstance(address, Const):
        return False
    return f"{address.value}/".startswith(f"{prefix}/")


PLUGIN = Plugin(
    sends={
        ("ofetch", "ofetch*"): _request,
        ("ofetch", "$fetch*"): _request,
        ("nuxt", "$fetch*"): _request,
        ("nuxt", "useRequestFetch*"): _request,
        ("nuxt", "useFetch"): _request,
        ("nuxt", "useLazyFetch"): _request,
    }
)
