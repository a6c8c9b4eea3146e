"""Whether a call can run, given the constants that the function around it was called with."""

from __future__ import annotations

from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Const, Env, text_of
from edge_sync.syntax.code import FUNCTIONS, Code

_EXITS = ("return_statement", "throw_statement", "break_statement")


def is_reachable(call: Code, env: Env) -> bool:
    """False in a case of a shared `run(name, input)` that is another tool's."""
    code = call
    for around in call.ancestors():
        if around.kind in FUNCTIONS and around.parent.kind != "arguments":
            break
        if _is_passed_over(code, around, env):
            return False
        code = around
    return True


def ends_early(branch: Code, *others: str) -> bool:
    """Whether its last statement leaves the function or the `switch`, or is one of `others`."""
    while branch.kind in ("statement_block", "switch_case") and branch.children:
        branch = branch.children[-1]
    return branch.kind in _EXITS + others


def _is_passed_over(code: Code, around: Code, env: Env) -> bool:
    earlier = around.children[: around.children.index(code)]
    if around.kind in ("if_statement", "ternary_expression") and earlier:
        return _outcome(earlier[0], env) is (len(earlier) > 1)
    if around.kind == "switch_body":
        return _is_another_case(code, around, env)
    guards = (one.children for one in earlier if one.kind == "if_statement")
    return any(ends_early(parts[1]) and _outcome(parts[0], env) for parts in guards)


def _outcome(condition: Code, env: Env) -> bool | None:
    condition = condition.unwrapped()
    if condition.kind in ("identifier", "true", "false"):
        flag = evaluate(condition, env)
        return flag.value if isinstance(flag, Const) and isinstance(flag.value, bool) else None
    is_equal = condition.has("===") or condition.has("==")
    if not any(map(condition.has, ("===", "==", "!==", "!="))):
        return None
    left, right = (text_of(evaluate(side, env)) for side in condition.children[:2])
    return None if left is None or right is None else (left == right) == is_equal


def _is_another_case(case: Code, body: Code, env: Env) -> bool:
    chosen = text_of(evaluate(body.parent.children[0], env))
    labels = [text_of(evaluate(one.field("value"), env)) for one in body.children]
    if chosen is None or (chosen not in labels and case.kind == "switch_default"):
        return False
    position = body.children.index(case)
    if chosen not in labels[: position + 1]:
        return chosen in labels or labels[position] is not None
    return any(map(ends_early, body.children[labels.index(chosen) : position]))
