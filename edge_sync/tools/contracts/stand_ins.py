"""The members that a result may get from the code on its way, and not from the operation."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Path
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow.events import Carried, Flow
from edge_sync.infer.types import read_type
from edge_sync.infer.values import Items, Value, either, is_spelled_out, options, ready
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import PARAMETERS, binding
from edge_sync.tools.contracts.declared import declared_fields


def is_supplied(path: Path, flow: Flow) -> bool:
    """As by a fallback such as `{ offline: true }`, an added item, a conversion or a type guard."""
    above = [one for one in flow.carried if path[: len(one.path)] == one.path != path]
    for one in above:
        wanted = (*one.inside, *path[len(one.path) :])
        others = filter(is_spelled_out, options(either(_beside(one))))  # a type supplies nothing
        if any(wanted in declared_fields(value).known for value in (*others, *_narrowed_to(one))):
            return True
    return any(_is_left_unconverted(one, flow) for one in above)


def _beside(one: Carried) -> Iterator[Value]:
    """What may take its place, or be put into it."""
    around = one.code.parent
    call = calls.call_of(around) if around.kind == "member_expression" else None
    is_defaulted = around.has("??") or around.has("||")
    for code in around.children[1:] if is_defaulted else _other_returns(one):
        yield evaluate(code, one.env)
    for code in calls.arguments_of(call) if call else ():
        name = around.children[-1].text
        if name in ("push", "unshift"):
            yield Items([ready(evaluate(code, one.env))], code=code)
        elif name == "catch":
            yield from (evaluate(given, one.env) for given in calls.return_expressions(code))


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
    callee = evaluate(calls.callee_of(around.parent) if around.has("(") else None, one.env)
    written = callee.code.field("return_type") if callee.code else None
    for code in written.walk() if written else ():
        if code.kind == "type_predicate":
            yield read_type(code.children[-1], one.env)
