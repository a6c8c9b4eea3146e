"""What the app passes to a function that makes tools: the callbacks behind an interface."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES, evaluate
from edge_sync.infer.values import UNKNOWN, Function, Struct, Value, as_function, is_spelled_out
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import PARAMETERS, assignments, binding, declaration_of
from edge_sync.tools.linking.trace import Use


class Supply(NamedTuple):
    """One caller's object, and its member that the tool uses."""

    holder: Struct
    name: str

    @property
    def value(self) -> Value:
        member = self.holder.members.get(self.name)
        return member.load() if member else UNKNOWN


def implementation(use: Use, callee: Function) -> Function:
    """The function that runs, where the callee is only a signature and one caller fills it in."""
    if callee.code is None or callee.code.field("body"):
        return callee
    found = [as_function(one.value) for one in supplies(use)]
    return found[0] if len(found) == 1 and found[0] and found[0].code else callee


def supplies(use: Use) -> Iterator[Supply]:
    """For `actions.save`, or the `save` of `{ save }`, where that is a parameter."""
    parameter = _parameter_holding(use)
    function = parameter.enclosing(FUNCTIONS) if parameter else None
    listed = calls.parameter_list(function) if function else []
    if function is None or parameter not in listed:
        return
    for call in calls.callers(function, use.env) if function.kind != "method_definition" else ():
        written = calls.arguments_of(call)[listed.index(parameter) :]
        if written and not calls.has_spread(call):
            value = evaluate(written[0], use.env.root)
            if isinstance(value, Struct) and is_spelled_out(value):
                yield Supply(value, use.member.name)


def _parameter_holding(use: Use) -> Code | None:
    is_member = use.receiver is not None
    spelled = use.site.parent.children[0].unwrapped() if is_member else use.site
    name = binding(spelled) if spelled.kind in NAMES else None
    if name is None or assignments(name):
        return None
    parameter = declaration_of(name)
    if parameter.kind not in PARAMETERS:
        return None
    if is_member:
        return parameter if name.parent is parameter else None
    is_key = name.parent.kind == "object_pattern" and name.parent.parent is parameter
    return parameter if is_key else None
