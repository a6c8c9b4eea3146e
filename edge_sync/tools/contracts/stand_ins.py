"""The members that a result may get from the code on its way, and not from the operation."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Path
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow.events import Carried, Flow
from edge_sync.infer.types import read_type
from edge_sync.infer.values import Items, Value, is_spelled_out, options, ready
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import PARAMETERS, binding
from edge_sync.tools.contracts.declared import declared_fields


def is_supplied(path: Path, flow: Flow) -> bool:
    """As by a fallback such as `{ offline: true }`, an added item, a conversion or a type guard."""
    for one in flow.carried:
        if path[: len(one.path)] != one.path or path == one.path:
            continue
        wanted = (*one.inside, *path[len(one.path) :])
        others = [part for value in _beside(one) for part in options(value) if _is_written(part)]
        if any(wanted in declared_fields(value).known for value in (*others, *_narrowed_to(one))):
            return True
        if _is_left_unconverted(one, flow):
            return True
    return False


def _is_written(value: Value) -> bool:
    """The type that a client declares for a reply supplies nothing."""
    return is_spelled_out(value) or (isinstance(value, Items) and value.code is None)


def _beside(one: Carried) -> Iterator[Value]:
    """What may take its place, or be put into it."""
    around = one.code.parent
    call = calls.call_of(around) if around.kind == "member_expression" else None
    for code in _other_returns(one) or _others_in(around):
        yield evaluate(code, one.env)
    for code in calls.arguments_of(call) if call else ():
        name = around.children[-1].text
        if name in ("push", "unshift"):
            yield Items([ready(evaluate(code, one.env))])
        elif name == "catch":
            yield from (evaluate(given, one.env) for given in calls.return_expressions(code))


def _others_in(around: Code) -> list[Code]:
    if around.kind == "arguments":  # of a call that is made for what it does
        return around.children[1:] if around.parent.parent.kind == "expression_statement" else []
    return around.children[1:] if around.has("??") or around.has("||") else []


def _other_returns(one: Carried) -> list[Code]:
    function = one.code.enclosing(FUNCTIONS)
    if not function or one.code.parent.kind != "return_statement" or not one.callers:
        return []
    return [code for code in calls.return_expressions(function) if code is not one.code]


def _is_left_unconverted(one: Carried, flow: Flow) -> bool:
    """A function that rebuilds objects, as to respell their keys, gives other values back."""
    name = binding(one.code) if one.code.kind == "identifier" else None
    function = name.enclosing(FUNCTIONS) if name else None
    if not name or not function or name.parent.kind not in (*PARAMETERS, "arrow_function"):
        return False
    escapes = (event.code for event in flow.of("escape") if event.path == one.path)
    return bool(_other_returns(one)) and any(map(function.contains, escapes))


def _narrowed_to(one: Carried) -> Iterator[Value]:
    """The `T` of `value is T`, where it is given to such a function."""
    around = one.code.parent
    callee = (
        evaluate(calls.callee_of(around.parent), one.env) if around.kind == "arguments" else None
    )
    written = callee.code.field("return_type") if callee and callee.code else None
    for code in written.walk() if written else ():
        if code.kind == "type_predicate":
            yield read_type(code.children[-1], one.env)
