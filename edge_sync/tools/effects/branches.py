"""Which of a function's calls and assignments run, given the constants that it was called with."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    HOLE,
    Const,
    Env,
    Input,
    Primitive,
    is_left_out,
    is_spelled_out,
    options,
)
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, Code
from edge_sync.syntax.scopes import WRITES, binding, declaration_of
from edge_sync.tools.contracts.reachable import ends_early

_NOT_RUN = FUNCTIONS | CLASSES | {"type_annotation", "type_arguments", "jsx_element"}
_FORKS = ("if_statement", "ternary_expression")
_CONTINUE = "continue_statement"
_SIGN_OF_AN_ACT = re.compile(rb"[(=`]|\+\+|--|new|delete")
# A request has failed, or something has expired.
_UNUSUAL = re.compile(rb"status\w{0,8} ?(?:===?|>=) ?[45]\d\d|![\w.]{1,40}\.ok\b|Date\.now\(")

Step = tuple[Code, bool]  # with whether it is on the usual way through


def steps(code: Code, env: Env) -> Iterator[Step]:
    """In order, less those in functions that `code` only makes."""
    body = code.field("body") if code.kind in FUNCTIONS else code
    pending: list[Step] = [(body, True)] if body else []
    while pending:
        one, is_sure = pending.pop()
        if one.kind in _NOT_RUN or not _SIGN_OF_AN_ACT.search(one.module.data, one.start, one.end):
            continue
        if _may_act(one):
            yield one, is_sure
        pending += [(part, is_sure and usual) for part, usual in reversed(_parts(one, env))]


def _may_act(code: Code) -> bool:
    if code.kind == "unary_expression":
        return code.has("delete")
    return code.kind in CALLS or code.kind in WRITES


def _parts(code: Code, env: Env) -> list[Step]:
    if code.kind in _FORKS:
        return _of_fork(code, env)
    if code.kind == "switch_statement":
        return _of_switch(code, env)
    if code.kind == "binary_expression" and _stops_short(code, env):
        return [(code.children[0], True)]
    parts = []
    for part in code.children:
        parts.append((part, part.kind != "catch_clause"))
        is_an_exit = part.kind == "if_statement" and ends_early(part.children[1], _CONTINUE)
        if is_an_exit and _truth(part.children[0], env):
            break
    return parts


def _stops_short(code: Code, env: Env) -> bool:
    return (code.has("&&") or code.has("||")) and _truth(code.children[0], env) is code.has("||")


def _of_fork(fork: Code, env: Env) -> list[Step]:
    condition, then, *otherwise = fork.children
    truth = _truth(condition, env)
    parts = [(condition, True)]
    if truth is not False:
        parts.append((then, not _UNUSUAL.search(condition.raw)))
    return parts if truth else parts + [(one, True) for one in otherwise]


def _of_switch(switch: Code, env: Env) -> list[Step]:
    subject, cases = switch.children[0], switch.children[-1].children
    given = _constant(subject, env)
    labels = [evaluate(case.field("value"), env) for case in cases]
    for index, label in enumerate(labels):
        if given and isinstance(label, Const) and label.value == given.value:
            return [(case, True) for case in _until_exit(cases[index:])]
    # Unless the agent chooses, this may be a dispatcher whose other cases are for other callers.
    is_chosen = any(isinstance(one, Input) for one in options(evaluate(subject, env)))
    return [(subject, True), *((case, is_chosen) for case in cases)]


def _until_exit(cases: list[Code]) -> Iterator[Code]:
    for case in cases:
        yield case
        if ends_early(case):
            return


def _truth(condition: Code, env: Env) -> bool | None:
    code = condition.unwrapped()
    if code.kind == "unary_expression" and code.has("!"):
        inner = _truth(code.children[0], env)
        return None if inner is None else not inner
    if code.kind == "binary_expression":
        return _truth_of_binary(code, env)
    given = _constant(code, env)
    return bool(given.value) if given else _truth_of_variable(code, env)


def _truth_of_variable(code: Code, env: Env) -> bool | None:
    name = binding(code) if code.kind == "identifier" else None
    value = name and _initial_value(name, code)
    return _truth(value, env) if name and value and value.parent is name.parent else None


def _truth_of_binary(code: Code, env: Env) -> bool | None:
    left, right = code.children[0], code.children[-1]
    if code.has("&&") or code.has("||"):
        settles = code.has("||")
        return settles if settles in (_truth(left, env), _truth(right, env)) else None
    given = _constant(left, env) if any(map(code.has, ("===", "!==", "==", "!=", "??"))) else None
    other = evaluate(right, env) if given else None
    if not given or not isinstance(other, Const):
        return None
    return _compared(code, given, other)


def _compared(code: Code, given: Const, other: Const) -> bool | None:
    if code.has("??"):
        return bool(other.value if given.value is None else given.value)
    if given.value is None or type(given.value) is not type(other.value):
        return None
    return (given.value == other.value) == (code.has("===") or code.has("=="))


def _constant(code: Code, env: Env) -> Const | None:
    """Only of a parameter that the caller spelled: other variables may have changed since."""
    if not _is_given(code.unwrapped(), env):
        return None
    value = evaluate(code, env)
    if is_left_out(value) or (isinstance(value, Primitive) and value.name == "undefined"):
        return Const(None)
    if isinstance(value, Const) and is_spelled_out(value) and HOLE not in str(value.value):
        return value
    return None


def _is_given(code: Code, env: Env) -> bool:
    while code.kind == "member_expression":
        code = code.children[0]
    if code.kind == "object":  # as in `{ ...defaults, ...options }`
        return any(_is_given(one.children[0], env) for one in code.children if one.has("..."))
    declared = binding(code) if code.kind == "identifier" else None
    if declared and (value := _initial_value(declared, code)):
        return _is_given(value.unwrapped(), env)
    return bool(declared and (env.lookup(declared) or env.lookup(declaration_of(declared))))


def _initial_value(name: Code, use: Code) -> Code | None:
    """What a `const` that stands before `use` is given, or taken from."""
    declaration = declaration_of(name)
    is_fixed = declaration.parent.has("const") and declaration.end <= use.start
    return declaration.field("value") if is_fixed else None
