"""ky. `extend` keeps an instance's options, and `create` starts afresh."""

from collections.abc import Iterator

from edge_sync.infer.calls import return_expressions
from edge_sync.infer.evaluate import concatenate
from edge_sync.infer.objects import element
from edge_sync.infer.values import UNKNOWN, Const, Function, Value, is_nothing, options, text_of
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
    is_rewritten = _may_replace(layers, "beforeRequest") or _may_replace(layers, "init")
    yield Send(
        "request",
        call.address(0),
        (last.name,) if last.name in METHODS else methods_of(setting(layers, "method")),
        _base(layers, call),
        lambda: UNKNOWN if is_rewritten else merged_setting(layers, "searchParams"),
        lambda: UNKNOWN if is_rewritten else setting(layers, "json", "body"),
        None if _may_replace(layers, "afterResponse") else ("json()",),
    )


def _may_replace(layers: list[Value], name: str) -> bool:
    """A hook changes a request or a reply by returning another. `init` changes the options."""
    lists = [option(option(layer, "hooks"), name) for layer in layers]
    hooks = [one for listed in lists if not is_nothing(listed) for one in options(element(listed))]
    is_parsed = name == "afterResponse" and not is_nothing(setting(layers, "parseJson"))
    return is_parsed or any(name == "init" or _may_return(hook) for hook in hooks)


def _may_return(hook: Value) -> bool:
    if not isinstance(hook, Function) or hook.code is None:
        return True
    own = [one.name for one in hook.parameters or ()]
    returned = return_expressions(hook.code)
    return any(code.text not in own and ".headers.set(" not in code.text for code in returned)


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
