"""Where a tool relies on a value, and where the app says that the value may be missing."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate, resolve
from edge_sync.infer.types import awaited, read_type
from edge_sync.infer.values import Env, Function, Member, as_function, is_nothing, options, present
from edge_sync.rules.facts.misfits.sorts import sorts_of
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import function_in, symbol
from edge_sync.syntax.scopes import PARAMETERS, binding, declaration_of
from edge_sync.tools.guards.conditions import value_of
from edge_sync.workspace.file_kinds import is_typescript

ARITHMETIC = ("+", "-", "*", "/", "%", "**", "<", "<=", ">", ">=")
_NOTHING = ("null", "undefined")


def is_relied_on(code: Code) -> bool:
    """A member is taken from it, it is gone through, or it goes into a sum."""
    around = code.wrapped().parent
    if around.kind in ACCESSES:
        is_of_a_promise = around.children[-1].text in ("then", "catch", "finally")
        return around.children[0] is code.wrapped() and not is_of_a_promise
    if around.kind == "variable_declarator":
        return around.children[0].kind.endswith("pattern") and around.children[0] is not code
    if around.kind == "for_in_statement":
        return around.has("of")
    return around.kind == "binary_expression" and any(map(around.has, ARITHMETIC))


def stated_absence(code: Code, env: Env) -> Code | None:
    """Only what the declaration itself says. Further in, the app may have ruled it out."""
    stated = _stated(code.unwrapped(), env) if code.kind != "non_null_expression" else None
    return stated if stated and (is_typescript(stated.file) or stated.kind in FUNCTIONS) else None


def _stated(code: Code, env: Env) -> Code | None:
    if code.kind == "call_expression":
        return _of_result(code, env)
    if code.kind not in NAMES | ACCESSES or _is_a_parameter(code):
        return None
    if code.kind in NAMES and (copied := value_of(code)):
        return stated_absence(copied, env)
    return _of_member(code, env)


def _of_member(code: Code, env: Env) -> Code | None:
    member = resolve(code, env)
    declared = _with_its_type(member)
    if not declared or _is_of_a_variant(code, declared, env):
        return None
    is_optional = member.optional and declared.has("?")
    return declared if is_optional or _may_be_nothing(code, env) else None


def _with_its_type(member: Member) -> Code | None:
    """Its declaration, or for the first value of a store's field, that in the store's type."""
    if member.code is None or member.code.field("type"):
        return member.code
    written = (one.code for one in options(member.load()) if one.code and is_nothing(one))
    holders = (code.enclosing(("property_signature",)) for code in written)
    return next((one for one in holders if one and symbol(one) == member.name), None)


def _of_result(call: Code, env: Env) -> Code | None:
    callee = as_function(evaluate(calls.callee_of(call), env))
    if not callee or not callee.code:
        return None
    if not callee.store and _gives_nothing(callee.code):
        return callee.code
    if written := _promised_type(call, callee, env):
        each = options(awaited(read_type(written, env.root)))
        return written if len(each) > 1 and any(map(is_nothing, each)) else None
    stated = _type_or_null(callee.code)
    return stated if stated and _may_be_nothing(call, env) else None


def _type_or_null(function: Code) -> Code | None:
    """Its result type, or else the `null` that it returns."""
    returned = (one for one in calls.return_expressions(function) if one.kind in _NOTHING)
    return function.field("return_type") or next(returned, None)


def _promised_type(call: Code, callee: Function, env: Env) -> Code | None:
    """The result that it states, or that a store's or a context's type states for it."""
    declared = resolve(calls.callee_of(call), env).code
    first = callee.parameters[0].code if callee.parameters else None
    for code in filter(None, (declared and function_in(declared), first and first.parent.parent)):
        if written := code.field("return_type"):
            is_plain = callee.parameters is not None and not code.field("type_parameters")
            return written if is_plain else None
    return None


def has_a_type(code: Code, env: Env) -> bool:
    """Whether enough is known of it to say that it is always there."""
    is_call = code.kind == "call_expression"
    callee = as_function(evaluate(calls.callee_of(code), env)) if is_call else None
    written = _promised_type(code, callee, env) if callee else None
    return bool(
        sorts_of(awaited(read_type(written, env.root)) if written else evaluate(code, env), env)
    )


def _gives_nothing(function: Code) -> bool:
    """One that is empty, or only throws, may hold the place of another."""
    body = function.field("body")
    if body is None or function.has("*") or calls.return_expressions(function):
        return False
    return any(statement.kind != "throw_statement" for statement in body.children)


def _may_be_nothing(code: Code, env: Env) -> bool:
    return any(is_nothing(one) and one.code for one in options(evaluate(code, env)))


def _is_a_parameter(code: Code) -> bool:
    """Its caller may have tested it, or filtered the list that it comes from."""
    name = binding(code) if code.kind in NAMES else None
    if name is None or "pattern" in name.kind:
        return False
    holder = declaration_of(name)
    return holder.kind in PARAMETERS or holder.kind in ("arrow_function", "for_in_statement")


def _is_of_a_variant(code: Code, declared: Code, env: Env) -> bool:
    """A test of another member tells which variant it is."""
    owner = code.children[0] if code.kind in ACCESSES else _destructured(code)
    is_one_of_several = owner and len(options(present(evaluate(owner, env)))) > 1
    return bool(is_one_of_several) or declared.parent.parent.kind == "union_type"


def _destructured(name: Code) -> Code | None:
    declared = binding(name)
    return declaration_of(declared).field("value") if declared else None
