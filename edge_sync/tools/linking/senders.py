"""What one call sends: as a plug-in says, or as its name suggests where no plug-in knows it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer.calls import callee_of
from edge_sync.infer.flow.changes import may_change
from edge_sync.infer.flow.events import Event
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import UNKNOWN, Const, Env, Items, Struct, Value, options, unknown
from edge_sync.plugins import callees, sending
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, Sender, methods_of, option
from edge_sync.syntax.code import CALLS, Code
from edge_sync.syntax.globals import GLOBALS
from edge_sync.syntax.project import Project

_VERBS = ("get", "post", "put", "patch", "delete")
_FETCHES = re.compile(r"fetch|request|^(api|http)\w*$", re.I)
_NAVIGATES = re.compile(r"navigate|^goto$|redirect$", re.I)
_HOLDS_HISTORY = re.compile(r"router|history", re.I)
_DISPATCHES = re.compile(r"dispatch(?!Event)|^send$", re.I)
_EMITS = ("emit", "$emit", "publish", "trigger")


def _table(project: Project) -> dict[Export, Sender]:
    plugins = project.plugins.active(Plugin)
    return {key: sender for plugin in plugins for key, sender in plugin.sends.items()}


def known_sends(code: Code, env: Env) -> tuple[list[Send], bool] | None:
    """What a plug-in says of a call or an assignment, and whether only a name matched."""
    table = env.project.once(_table)
    if code.kind in CALLS:
        match = callees.look_up(table, callee_of(code), env)
    else:
        match = callees.look_up(table, code.children[0], env, "=")
    if match is None:
        return None
    return list(match.entry(CallSite(code, env, match.steps))), not match.steps


def may_change_first(event: Event) -> bool:
    """Whether something unseen may change an object before it is sent. Sending it does not."""
    if not may_change(event):
        return False
    around = event.code.parent
    return around.kind != "arguments" or known_sends(around.parent, event.env) is None


def guessed_sends(call: CallSite) -> Iterator[Send]:
    """For a callee that is injected, untyped, or from a library that no plug-in knows."""
    callee = callee_of(call.code).unwrapped()
    if callee.kind == "member_expression" and callee.children[-1].text == "current":
        callee = callee.children[0]
    *owner, name = callees.written_names(callee)
    sender = _sender_named(name, callee)
    is_request = name in _VERBS or _FETCHES.search(name)
    if not (sender or is_request) or _is_the_platforms(callee, call.env):
        return
    if sender:
        yield from sender(call)
    else:
        yield _request(call, name, "".join(owner))


def _sender_named(name: str, callee: Code) -> Sender | None:
    if name in _EMITS:
        return sending.event
    if _NAVIGATES.search(name):
        return _navigation
    if name in ("push", "replace") and _HOLDS_HISTORY.search(callee.text[-48:]):
        return _navigation
    if name in ("dispatch", "commit"):
        return sending.named_action
    return sending.action if _DISPATCHES.search(name) else None


def _is_the_platforms(callee: Code, env: Env) -> bool:
    """Such as the `get` of a `Map`."""
    roots = [value.root for value in callees.origins(callee, env)]
    return any(not root.package and root.name in GLOBALS for root in roots)


def _navigation(call: CallSite) -> Iterator[Send]:
    first = call.argument(0)
    if isinstance(first, Items):
        yield Send("page", sending.joined_segments(first), query=unknown)
    else:
        yield from sending.navigation(call)


def _request(call: CallSite, name: str, owner: str) -> Send:
    address = call.address(0)
    if isinstance(address, Struct):
        address = option(address, "url", "path")
    if name not in _VERBS:
        methods = _stated_methods(call)
    elif _FETCHES.search(owner) or _has_path(address):
        methods = (name,)
    else:
        methods = ()  # `cache.delete(key)` is no write request
    return Send("request", address, methods, UNKNOWN, unknown, unknown)


def _has_path(address: Value) -> bool:
    return any(isinstance(one, Const) and "/" in str(one.value) for one in options(address))


def _stated_methods(call: CallSite) -> tuple[str, ...]:
    for index in range(len(call.written)):
        settings = call.argument(index)
        if isinstance(settings, Struct) and "method" in settings.members:
            return methods_of(option(settings, "method"))
    # Options that we cannot read may name any method.
    return ("get",) if len(call.written) == 1 else ()
