"""What a function that a client runs on each request or reply does to it."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Event, Flow, Path
from edge_sync.infer.values import Value, as_function, is_nothing


def _flow(hook: Value) -> Flow | None:
    """Of its first parameter. None if the hook cannot be read."""
    function = as_function(hook)
    if not function or not function.code or not function.code.field("body"):
        return None
    first = calls.parameter_list(function.code)[:1]
    return follow_parameter(first[0], function.env) if first else Flow()


def may_rewrite(hook: Value, *parts: str) -> bool:
    """Whether it may change a member of such a name, at any depth of what it is given."""
    flow = Flow() if is_nothing(hook) else _flow(hook)
    return flow is None or any(_touches(event, parts) for event in flow.events)


def _touches(event: Event, parts: tuple[str, ...]) -> bool:
    around = event.code.parent
    if around.kind == "arguments" and calls.callee_of(around.parent).text.startswith("console."):
        return False
    if event.kind == "spread":  # beside which a new member may stand
        return any(
            entry.children and entry.children[0].key in parts for entry in around.parent.children
        )
    is_whole = event.path in ((), ("options",))
    if set(event.path).isdisjoint(parts):
        return is_whole and event.kind == "escape"
    return event.kind in ("write", "escape", "return")


def handed_on(hook: Value) -> Path | None:
    """The part of its argument that it always returns, if there is one."""
    if is_nothing(hook):
        return ()
    flow, function = _flow(hook), as_function(hook)
    if flow is None or function is None or function.code is None:
        return None
    returns = flow.of("return")
    paths = {None if one.inside or not one.is_certain else one.path for one in returns}
    is_all = len(returns) == len(calls.return_expressions(function.code))
    return paths.pop() if is_all and len(paths) == 1 else None
