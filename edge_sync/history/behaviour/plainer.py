"""Expressions that read as a plainer one does: `a += 1` for `a++`, or `a.b` for `a['b']`."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from edge_sync.infer.calls import arguments_of, callee_of, parameter_list
from edge_sync.infer.evaluate import evaluate, resolve
from edge_sync.infer.validators.rules import Validator
from edge_sync.infer.values import root_env
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code
from edge_sync.syntax.compare import OUTSIDE
from edge_sync.syntax.definitions import symbol
from edge_sync.syntax.globals import WINDOWS
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, is_top_level

Parts = list[bytes | Code]  # tokens, and pieces that are still to be read


def plainer(code: Code, project: Project) -> Parts | None:
    if code.kind == "member_expression":
        return _without_its_holder(code) or _fixed_value(code, project)
    if code.kind == "call_expression" and (parts := _without_wording(code, project)):
        return parts
    respell = _RESPELLED.get(code.kind)
    return respell(code) if respell and not code.is_damaged else None


def _without_wording(call: Code, project: Project) -> Parts | None:
    """A step of a validator takes the same whatever it says in a refusal or a description."""
    callee, given = callee_of(call), arguments_of(call)
    owner, name = callee.children if len(callee.children) == 2 else (None, callee)
    made = evaluate(call, root_env(project)) if name.text in project.once(_worded) else None
    if not isinstance(made, Validator) or made.name not in made.library.worded:
        return None
    count = made.library.worded[made.name]
    if count is None:
        return [owner] if owner else None
    kept = [one for index, one in enumerate(given) if index < count or not _is_wording(one)]
    return [callee, b"(", *kept, b")"]


def _worded(project: Project) -> set[str]:
    libraries = (one for p in project.plugins.active(Plugin) for one in p.validators.values())
    return {name for one in libraries for name in one.worded}


def _is_wording(argument: Code) -> bool:
    if argument.kind != "object":
        return argument.kind in STRINGS
    return all(symbol(one) in ("message", "error", "required_error") for one in argument.children)


def _count(update: Code) -> Parts | None:
    if update.parent.kind not in ("expression_statement", "for_statement"):
        return None
    return [update.children[0], b"+=" if update.has("++") else b"-=", b"1"]


def _assignment(assignment: Code) -> Parts | None:
    target, value = assignment.children[0], assignment.children[-1]
    if value.kind != "binary_expression" or value.children[0].raw != target.raw:
        return None
    marks = [mark for mark in "+-*/" if value.has(mark)]
    return [target, f"{marks[0]}=".encode(), value.children[1]] if marks else None


def _optional_chain(mark: Code) -> Parts:
    return [b"."] if mark.parent.kind == "member_expression" else []


def _subscript(access: Code) -> Parts | None:
    key = access.children[-1].string
    return [access.children[0], b".", OUTSIDE + key.encode(errors="replace")] if key else None


def _frozen(call: Code) -> Parts | None:
    return [*arguments_of(call)] if freezes(call) else None


def freezes(call: Code) -> bool:
    return call.kind == "call_expression" and callee_of(call).raw == b"Object.freeze"


def _without_its_holder(access: Code) -> Parts | None:
    """`window.fetch` is `fetch`, and a member of `import * as` is that export."""
    holder = access.children[0]
    if holder.kind != "identifier":
        return None
    name = binding(holder)
    is_left_out = name.parent.kind == "namespace_import" if name else holder.text in WINDOWS
    return [OUTSIDE + access.children[-1].raw] if is_left_out else None


def _fixed_value(access: Code, project: Project) -> Parts | None:
    """The text or number that a member of an enum, or of a table that cannot change, stands for."""
    holder = access.children[0]
    name = binding(holder) if holder.kind == "identifier" else None
    member = resolve(access, root_env(project)).code if name and is_top_level(name) else None
    if member is None or member.kind not in ("enum_assignment", "pair"):
        return None
    around, value = member.parent.parent, member.children[-1]
    is_const = around.kind == "as_expression" and around.has("const")
    is_fixed = member.kind == "enum_assignment" or is_const or freezes(around.parent)
    return [value] if is_fixed and value.kind in ("string", "number") else None


def loop_of(code: Code) -> tuple[Code, Code, Code] | None:
    """The item, the list and the body of a `for … of`, or of a `forEach` that does the same."""
    if code.kind == "for_in_statement":
        is_plain = code.has("of") and not code.has("await") and not code.is_damaged
        return (code.children[0], code.children[1], code.children[2]) if is_plain else None
    callee, given = callee_of(code), arguments_of(code)
    if callee.kind != "member_expression" or not callee.raw.endswith(b".forEach") or not given:
        return None
    parameters = parameter_list(given[0]) if given[0].kind == "arrow_function" else []
    if len(parameters) != 1 or given[0].has("async"):
        return None
    body = given[0].children[-1]
    if any(one.kind == "return_statement" for one in body.walk(skip=FUNCTIONS)):
        return None
    return parameters[0].field("pattern") or parameters[0], callee.children[0], body


_RESPELLED: Mapping[str, Callable[[Code], Parts | None]] = {
    "update_expression": _count,
    "assignment_expression": _assignment,
    "optional_chain": _optional_chain,
    "subscript_expression": _subscript,
    "call_expression": _frozen,
}
