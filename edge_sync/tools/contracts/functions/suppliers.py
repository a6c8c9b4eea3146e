"""What the app passes to a function that makes tools: the callbacks behind an interface."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES, evaluate, later
from edge_sync.infer.flow import is_changed
from edge_sync.infer.values import (
    UNKNOWN,
    Env,
    Function,
    Member,
    Struct,
    Value,
    as_function,
    is_spelled_out,
)
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import is_type
from edge_sync.syntax.globals import WINDOWS
from edge_sync.syntax.scopes import PARAMETERS, assignments, binding, declaration_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use

_ELEMENTS = ("jsx_opening_element", "jsx_self_closing_element")


class Supply(Frozen):
    """One caller's object, and its member that the tool uses."""

    holder: Struct
    name: str

    @property
    def value(self) -> Value:
        member = self.holder.members.get(self.name)
        return member.load() if member else UNKNOWN

    @property
    def is_lacking(self) -> bool:
        literal, member = self.holder.code, self.holder.members.get(self.name)
        is_given = member is not None and not (member.code and is_type(member.code))
        if is_given or not self.holder.closed or literal is None or self.name == "children":
            return False
        return literal.parent.kind != "as_expression"


def implementation(use: Use, callee: Function, tool: Tool) -> Function:
    """The function that runs, where the callee is only a signature and one caller fills it in."""
    if callee.code is None or callee.code.field("body"):
        return callee
    found = [as_function(one.value) for one in supplies(use, tool)]
    return found[0] if len(found) == 1 and found[0] and found[0].code else callee


def supplies(use: Use, tool: Tool) -> Iterator[Supply]:
    """For `actions.save`, or the `save` of `{ save }`, in a parameter of what makes the tool."""
    if published := published_object(use):
        yield Supply(published, use.member.name)
    parameter = _parameter_holding(use)
    function = parameter.enclosing(FUNCTIONS) if parameter else None
    if parameter is None or function is None or not function.contains(tool.code):
        return
    listed = calls.parameter_list(function)
    is_traceable = parameter in listed and function.kind != "method_definition"
    for name in calls.mentions(function, use.env) if is_traceable else ():
        if holder := _given(name, listed.index(parameter), use.env.root):
            yield Supply(holder, use.member.name)


def published_object(use: Use) -> Struct | None:
    """The object of `window.bridge = { save }`, where only one place puts any member there."""
    literal = use.receiver.code if use.receiver else None
    name = _global_name(literal) if literal else None
    if name is None:
        return None
    search, holder = use.env.project.search, evaluate(literal, use.env.root)
    writes = sum(search.content[path].count(f"{name} = {{".encode()) for path in search.files(name))
    is_whole = writes == 1 and not search.files(f".{use.member.name} =")
    return holder if is_whole and isinstance(holder, Struct) else None


def _global_name(literal: Code) -> str | None:
    write = literal.wrapped().parent
    if literal.kind != "object" or write.kind != "assignment_expression":
        return None
    parts = write.children[0].children
    return parts[-1].text if parts and parts[0].unwrapped().text in WINDOWS else None


def _given(name: Code, position: int, env: Env) -> Struct | None:
    if name.parent.kind in _ELEMENTS:
        return _props(name.parent, env) if position == 0 else None
    call = calls.call_of(name)
    written = calls.arguments_of(call)[position:] if call and not calls.has_spread(call) else []
    value = evaluate(written[0], env) if written else UNKNOWN
    if not isinstance(value, Struct) or not is_spelled_out(value):
        return None
    return None if written[0].is_name and is_changed(written[0], env) else value


def _props(element: Code, env: Env) -> Struct:
    members = {}
    for one in element.children:
        if one.kind == "jsx_attribute":
            name = one.children[0].text
            members[name] = Member(name, one, later(one.children[-1], env))
    return Struct(members, not element.child("jsx_expression"), element)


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
