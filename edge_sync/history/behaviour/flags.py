"""A flag that a function raises while it works and then puts back, as for a spinner."""

from __future__ import annotations

from edge_sync.infer.calls import arguments_of
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.module import whole_offsets
from edge_sync.tools.effects import state

_WRITES = ("assignment_expression", "call_expression")
_FORKS = ("if_statement", "switch_body", "catch_clause")


def sets_a_passing_flag(statement: Code, definition: Code) -> bool:
    """Also by a timer that does nothing else."""
    setting = _setting(statement.children[0])
    if setting is None:
        return False
    flag, module = _flag_set_by(setting), definition.module
    places = (module.at(definition.start + at) for at in whole_offsets(definition.raw, flag))
    writes = filter(None, (code.enclosing(_WRITES) for code in places))
    same = [code for code in writes if _flag_set_by(code) == flag]
    return any(_puts_back(later, same[0]) for later in same[1:])


def _setting(code: Code) -> Code | None:
    if code.raw.removeprefix(b"window.").startswith(b"setTimeout(") and arguments_of(code):
        callback = arguments_of(code)[0]
        code = callback.children[-1] if callback.kind in FUNCTIONS else code
        while code.kind in ("statement_block", "expression_statement") and len(code.children) == 1:
            code = code.children[0]
    return code if _flag_set_by(code) else None


def _flag_set_by(code: Code) -> str:
    """Its name, where `code` sets it to `true` or `false`."""
    value = _value_given(code)
    if value is None or value.kind not in ("true", "false"):
        return ""
    if code.kind == "assignment_expression":
        return code.children[0].text
    return code.children[0].text if state.only_sets(code) else ""


def _value_given(code: Code) -> Code | None:
    if code.kind == "assignment_expression":
        return code.children[-1]
    return next(iter(arguments_of(code)), None) if code.kind == "call_expression" else None


def _puts_back(later: Code, first: Code) -> bool:
    """To the other value, whatever happens between the two."""
    old, new = _value_given(first), _value_given(later)
    if not old or not new or old.kind == new.kind:
        return False
    block = first.parent.parent
    for around in later.ancestors():
        if around is block:
            return True
        if around.kind in _FORKS or (
            around.kind in FUNCTIONS and around.parent.kind != "arguments"
        ):
            return False
    return False
