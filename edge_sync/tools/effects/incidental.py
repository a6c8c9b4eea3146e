"""Changes that are made on the way: a line in a log, a class on an element, a beacon."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Const, Env, Foreign, Struct, Value, options
from edge_sync.plugins.callees import written_names
from edge_sync.syntax.code import CALLS, Code
from edge_sync.tools.effects.acts import Act, Frame
from edge_sync.tools.effects.state import appended
from edge_sync.tools.linking.clients import is_awaited

_COLLECTIONS = ("Array", "Map", "Set", "JSON", "Object")


def is_incidental(act: Act, frame: Frame) -> bool:
    if act.medium == "request":
        return act.target == "post" and not _is_waited_for(frame)
    if act.medium != "state":
        return False
    entries = [evaluate(code, frame.env) for code in appended(act.code)]
    is_logged = bool(entries) and all(map(_is_a_note, entries))
    return is_logged or _changes_the_platforms(act.code, frame.env)


def _is_waited_for(frame: Frame) -> bool:
    return all(is_awaited(one.call) for one in frame.stack() if one.call)


def _is_a_note(entry: Value) -> bool:
    """Words that the code spells, where a record would hold what the caller gave."""
    if isinstance(entry, Struct):
        return any(_is_prose(member.load()) for member in entry.members.values())
    return isinstance(entry, Const) and isinstance(entry.value, str)


def _is_prose(value: Value) -> bool:
    return isinstance(value, Const) and " " in str(value.value)


def _changes_the_platforms(site: Code, env: Env) -> bool:
    """Such as an element, a request's headers, or another script's queue on `window`."""
    callee = calls.callee_of(site)
    if site.kind not in CALLS or callee.kind != "member_expression":
        return False
    if written_names(callee.children[0])[0] in ("window", "globalThis"):
        return True
    return any(
        isinstance(one, Foreign) and not one.package and one.root.name not in _COLLECTIONS
        for one in options(evaluate(callee.children[0], env))
    )
