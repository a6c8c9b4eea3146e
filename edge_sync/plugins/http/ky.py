"""ky. `extend` keeps an instance's options, and `create` starts afresh."""

from collections.abc import Iterator

from edge_sync.infer.evaluate import concatenate
from edge_sync.infer.values import Const, Value, is_nothing, text_of
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import (
    METHODS,
    CallSite,
    Send,
    given_to,
    merged_setting,
    methods_of,
    setting,
)

_MAKERS = ("create", "extend")


def _request(call: CallSite) -> Iterator[Send]:
    last = call.steps[-1]
    if not _is_a_request(call):
        return
    layers: list[Value] = []
    for step in call.steps:
        if step.name in _MAKERS:
            layers = [*(layers if step.name == "extend" else ()), given_to(step)]
    layers.append(call.argument(1))
    yield Send(
        "request",
        call.address(0),
        (last.name,) if last.name in METHODS else methods_of(setting(layers, "method")),
        _base(layers, call),
        lambda: merged_setting(layers, "searchParams"),
        lambda: setting(layers, "json", "body"),
        ("json()",),
    )


def _is_a_request(call: CallSite) -> bool:
    last = call.steps[-1]
    is_instance = last.name in _MAKERS and last.arguments is not None
    is_sender = is_instance or last.name in (*METHODS, "default", "KyInstance")
    return is_sender and call.is_on(*_MAKERS, "KyInstance")


def _base(layers: list[Value], call: CallSite) -> Value:
    """A prefix is always put first. `baseUrl` counts as for a link in a page."""
    prefix, base = setting(layers, "prefix", "prefixUrl"), setting(layers, "baseUrl")
    start = call.address(0) if is_nothing(prefix) else prefix
    text = text_of(base)
    if is_nothing(base) or (
        isinstance(start, Const) and str(start.value).startswith(("/", "http"))
    ):
        return prefix
    if text and text.count("/") > 2 * ("//" in text):
        base = Const(text.rpartition("/")[0], base.code)
    return base if is_nothing(prefix) else concatenate([base, Const("/"), prefix], call.code)


PLUGIN = Plugin(sends={("ky", ANY): _request})
