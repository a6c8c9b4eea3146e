"""Whether an object or a variable outlives the call that changes it."""

from __future__ import annotations

from edge_sync.infer import builtins, calls
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate
from edge_sync.infer.values import Foreign, as_function
from edge_sync.syntax.code import STRINGS, Code
from edge_sync.syntax.scopes import PARAMETERS, assignments, binding
from edge_sync.tools.effects.acts import Frame
from edge_sync.tools.effects.libraries import known_effect, parameter_of

_MAX_STEPS = 24
_NEW = STRINGS | {"object", "array", "new_expression", "number", "null", "undefined"}
_PICKS = frozenset("find findLast at get sort reverse".split())
_COPIES = frozenset(
    "map filter slice concat flat flatMap split toSorted toReversed from keys values entries"
    " fromEntries parse json structuredClone".split()
)


def is_outer_variable(name: Code, frame: Frame) -> bool:
    """Whether it is declared outside all the functions that are running."""
    declared = binding(name)
    return declared is None or _frame_of(declared, frame) is None


def outlives(code: Code, frame: Frame, steps: int = 0) -> bool | None:
    """Of the object that an expression gives. None where we cannot tell."""
    code = code.unwrapped()
    if steps > _MAX_STEPS:
        return None
    if code.kind in _NEW:
        return False
    if code.kind in ACCESSES:
        return outlives(code.children[0], frame, steps + 1)
    if code.kind in NAMES:
        return _of_name(code, frame, steps + 1)
    if code.kind == "this":
        return _of_this(frame, steps + 1)
    if code.kind == "call_expression":
        return _of_result(code, frame, steps + 1)
    if code.kind in ("binary_expression", "ternary_expression"):
        return _of_any(code.children[-2:], frame, steps + 8)
    return None


def _of_any(codes: list[Code], frame: Frame, steps: int) -> bool | None:
    each = {outlives(code, frame, steps) for code in codes}
    if True in each:
        return True
    return False if each == {False} else None


def _frame_of(declared: Code, frame: Frame) -> Frame | None:
    return next((one for one in frame.stack() if one.code.contains(declared)), None)


def _of_name(name: Code, frame: Frame, steps: int) -> bool | None:
    declared = binding(name)
    home = _frame_of(declared, frame) if declared else None
    if not declared or not home:
        return True
    holder = parameter_of(declared)
    if holder.kind in PARAMETERS or holder is declared:
        return _of_parameter(holder, home, steps)
    first = holder.field("value") or holder.field("right")
    given = [first, *(write.field("right") for write in assignments(declared))]
    return _of_any([code for code in given if code], home, steps + 2)


def _of_parameter(parameter: Code, frame: Frame, steps: int) -> bool | None:
    listed = calls.parameter_list(frame.code)
    if not frame.caller or not frame.call or parameter not in listed:
        return None
    index = listed.index(parameter)
    if frame.is_callback:
        return _of_callback(index, frame.call, frame.caller, steps)
    function = as_function(evaluate(calls.callee_of(frame.call), frame.caller.env))
    if function and function.parameters is None:  # a store hands its reducer the state
        return index == 0 or None
    given = calls.arguments_of(frame.call)[index : index + 1]
    return outlives(given[0], frame.caller, steps) if given else False


def _of_callback(index: int, call: Code, frame: Frame, steps: int) -> bool | None:
    callee = calls.callee_of(call)
    method = callee.children[-1].text if callee.kind == "member_expression" else ""
    if index in builtins.GIVES_ITEMS.get(method, ()):
        return outlives(callee.children[0], frame, steps)
    if method == "reduce" and index == 0:
        return _of_any(calls.arguments_of(call)[1:], frame, steps)
    return True if known_effect(call, frame.env) == ("writes", "state") else None


def _of_this(frame: Frame, steps: int) -> bool | None:
    while frame.is_callback and frame.caller:
        frame = frame.caller
    if not frame.caller or not frame.call:
        return True
    callee = calls.callee_of(frame.call)
    if frame.call.kind == "new_expression":
        return False
    return outlives(callee.children[0], frame.caller, steps) if callee.kind in ACCESSES else None


def _of_result(call: Code, frame: Frame, steps: int) -> bool | None:
    callee = calls.callee_of(call).unwrapped()
    value = evaluate(callee, frame.env)
    function = as_function(value)
    if function and function.code:
        inner = Frame(function.code, function.env, frame, call)
        return _of_any(calls.return_expressions(function.code), inner, steps + 6)
    name = callee.children[-1].text if callee.kind in ACCESSES else callee.text
    if name in _COPIES:
        return False
    known = known_effect(call, frame.env)
    if known and known.effect == "reads":
        return known.medium == "state"
    if name in _PICKS:
        return outlives(callee, frame, steps)
    return True if isinstance(value, Foreign) and value.store else None
