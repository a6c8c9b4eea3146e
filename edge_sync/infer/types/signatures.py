"""The signature that holds for one call: a constructor's, or one of a function's overloads."""

from __future__ import annotations

from edge_sync.infer import calls, passed
from edge_sync.infer.values import Class, Function, Value
from edge_sync.syntax.code import SIGNATURES, Code
from edge_sync.syntax.definitions import siblings, symbol


def called(value: Value, call: Code | None) -> Function | None:
    if isinstance(value, Class):
        own = passed.constructor_of(value.declaration)
        is_plain = own and own.field("body") and call and call.kind == "new_expression"
        return calls.function(own, value.env) if own and is_plain else None
    if not isinstance(value, Function):
        return None
    picked = overload_for(value, call) if call else None
    return Function(value.code, value.env, picked.parameters, picked.exact) if picked else value


def overload_for(function: Function, call: Code) -> Function | None:
    """The only one that takes so many arguments; if none does, the first."""
    listed = [calls.function(code, function.env) for code in overloads_of(function)]
    if not listed or calls.has_spread(call):
        return None
    fitting = [one for one in listed if _takes(one, len(calls.arguments_of(call)))]
    return None if len(fitting) > 1 else (fitting or listed)[0]


def overloads_of(function: Function) -> list[Code]:
    code = function.code
    if code is None or function.parameters is not None or function.store:
        return []
    namesakes = (one for one in siblings(code) if symbol(one) == symbol(code))
    return [one for one in namesakes if one.kind in SIGNATURES]


def _takes(signature: Function, count: int) -> bool:
    listed = signature.parameters or []
    is_enough = all(one.optional for one in listed[count:])
    return is_enough and (count <= len(listed) or any(one.rest for one in listed))
