"""What one piece of code itself acts on, by name."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.calls import callee_of
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code, per_piece
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES
from edge_sync.tools.effects.walk import doings_of


@per_piece
def step_names(piece: Code) -> set[str]:
    """All that it calls or assigns. While these stay, there is no need to work out its effects."""
    steps = (code for code in piece.walk() if code.kind == "call_expression" or code.kind in WRITES)
    names = {_last_name(code.children[0]) for code in steps}
    return names | {definitions.symbol(key) for key in _state_keys(piece)}


def steps_of(project: Project, piece: Code, known: str) -> dict[tuple[str, str], Code]:
    """By what is done and to what: the state that it writes, and what it calls for an effect.

    Less those whose name is in the text `known`.
    """
    found = {("writes", definitions.symbol(key)): key for key in _state_keys(piece)}
    acts = {act.code: act for act in doings_of(project, piece).acts if act.effect != "reads"}
    for code in piece.walk():
        if code in acts and acts[code].target and code.kind != "return_statement":
            found["writes", acts[code].target] = code
        elif _is_new_call(code, known) and _is_called_for_effect(code, piece, project):
            found["calls", _last_name(callee_of(code))] = code
    return {step: code for step, code in found.items() if step[1] not in known}


def _is_new_call(code: Code, known: str) -> bool:
    return code.kind == "call_expression" and _last_name(callee_of(code)) not in known


def _last_name(code: Code) -> str:
    code = code.unwrapped()
    return (code.children[-1] if code.kind == "member_expression" else code).text


def _state_keys(piece: Code) -> Iterator[Code]:
    """The `view` of a reducer's `return { ...state, view }`."""
    for code in piece.walk(skip=FUNCTIONS) if piece.kind == "switch_case" else ():
        is_returned = code.kind == "object" and code.wrapped().parent.kind == "return_statement"
        if is_returned and code.child("spread_element"):
            yield from filter(definitions.name_of, code.children)


def _is_called_for_effect(call: Code, piece: Code, project: Project) -> bool:
    """The app's own function, whose result is dropped, and which is not known to do nothing."""
    if call.wrapped().parent.kind != "expression_statement":
        return False
    target = resolve(callee_of(call), root_env(project)).code
    if target is None or piece.contains(target):
        return False
    doings = doings_of(project, target)
    return bool(doings.acts) or not doings.is_complete
