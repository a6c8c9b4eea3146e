"""Telling a preference in the browser's storage from the user's records."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import HOLE, Const, Env
from edge_sync.syntax.code import Code
from edge_sync.tools.effects.acts import Act


def keyed(act: Act, env: Env) -> Act:
    """A flag or a word under a fixed key, such as the tab that is open, does not tell."""
    given = calls.arguments_of(act.code) if act.medium == "storage" else []
    if not given:
        return act
    is_fixed = bool(_spelled(given[0], env))
    is_a_preference = is_fixed and len(given) > 1 and _spelled(given[1], env)[:1].isalpha()
    return act.replace(target=given[0].text, has_fixed_key=is_fixed, is_telling=not is_a_preference)


def _spelled(code: Code, env: Env) -> str:
    """Empty unless it is a constant."""
    if calls.callee_of(code).text in ("JSON.stringify", "String"):
        code = next(iter(calls.arguments_of(code)), code)
    value = evaluate(code, env)
    text = str(value.value) if isinstance(value, Const) else ""
    return "" if HOLE in text else text
