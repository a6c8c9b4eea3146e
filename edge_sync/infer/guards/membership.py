"""The ways to ask whether a value is in a list or a table that the app spells out."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.evaluate import ACCESSES, evaluate, resolve
from edge_sync.infer.flow import is_changed
from edge_sync.infer.guards import questions
from edge_sync.infer.guards.demands import Demands
from edge_sync.infer.guards.scene import UNDEFINED, Frame, Subject
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Items,
    Struct,
    Value,
    is_nothing,
    is_spelled_out,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import symbol
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES

Question = Callable[[Subject, bool, Code], Demands]
Test = tuple[Code, Question]  # what is asked about, and the question

# What `indexOf` is compared with, and whether that means "found".
_FOUND = {
    **dict.fromkeys(("!==-1", "!=-1", ">-1", ">=0"), True),
    **dict.fromkeys(("===-1", "==-1", "<0"), False),
}


def test_of(code: Code, frame: Frame) -> Test | None:
    if code.kind == "subscript_expression":
        return _in_table(code.children[0], code.children[-1], frame)
    if code.kind == "binary_expression" and code.has("in"):
        return _in_table(code.children[-1], code.children[0], frame)
    if code.kind == "binary_expression":
        call = code.children[0]
        is_found = _FOUND.get(re.sub(r"\s", "", code.text[len(call.text) :]))
        return None if is_found is None else _of_call(call, ("indexOf",), is_found, frame)
    if calls.callee_of(code).text == "Object.hasOwn" and len(calls.arguments_of(code)) == 2:
        table, key = calls.arguments_of(code)
        return _in_table(table, key, frame)
    return _of_call(code, ("includes", "has", "some", "find"), True, frame)


def _of_call(call: Code, methods: tuple[str, ...], is_found: bool, frame: Frame) -> Test | None:
    callee, given = calls.callee_of(call), calls.arguments_of(call)
    if len(given) != 1 or callee.kind != "member_expression":
        return None
    method = callee.children[-1].text
    asked = _compared_in(given[0]) if method in ("some", "find") else given[0]
    values = _listed(callee.children[0], frame) if asked and method in methods else []
    return (asked, partial(_is_listed, values, is_found)) if asked and values else None


def _listed(code: Code, frame: Frame) -> list[object]:
    listed = fixed(code, frame)
    if not isinstance(listed, Items) or listed.rest:
        return []
    return constants([load() for load in listed.known])


def _is_listed(
    values: list[object], is_found: bool, subject: Subject, truth: bool, site: Code
) -> Demands:
    return questions.is_among(values, subject, truth == is_found, site)


def _compared_in(callback: Code) -> Code | None:
    """The `value` of `(item) => item === value`."""
    body, names = callback.field("body"), [one.text for one in calls.parameter_list(callback)]
    if not body or not body.has("==="):
        return None
    others = [side for side in body.children if [side.text] != names]
    return others[0] if len(others) == 1 else None


def _in_table(table: Code, key: Code, frame: Frame) -> Test | None:
    found = fixed(table, frame)
    if not isinstance(found, Struct) or not is_spelled_out(found) or not found.env:
        return None
    literal = evaluate(found.code, found.env)  # its type may allow any key
    if not isinstance(literal, Struct) or not literal.closed or not literal.members:
        return None
    return key, partial(questions.is_a_key, list(literal.members))


def fixed(code: Code, frame: Frame) -> Value:
    """Unknown for a list or a setting that the app changes as it runs."""
    value, root = evaluate(code, frame.env), code.unwrapped()
    while root.kind in ACCESSES:
        root = root.children[0].unwrapped()
    is_held = isinstance(value, Items | Struct) or (isinstance(value, Const) and root is not code)
    if is_held and is_assigned(resolve(code.unwrapped(), frame.env).code, frame.env.project):
        return UNKNOWN
    holder = resolve(root, frame.env).code if is_held and root.is_name else None
    name = holder.field("name") if holder and holder.kind == "variable_declarator" else None
    return UNKNOWN if name and is_changed(name, frame.env) else value


def is_assigned(member: Code | None, project: Project) -> bool:
    """Whether its own file, or one that imports that, changes a field."""
    if member is None or member.kind not in ("public_field_definition", "pair"):
        return False
    around = member.parent.wrapped().parent
    while around.kind == "pair":
        around = around.parent.wrapped().parent
    if around.kind == "arguments" and calls.callee_of(around.parent).text != "Object.freeze":
        return True  # such as a library's state, which a template may set
    for module in project.users_of(member.module, symbol(member)):
        uses = (name.parent for name in module.names(symbol(member)))
        if any(_changes_a_field(use) for use in uses if use is not member):
            return True
    return b"Object.assign(this" in member.parent.raw


def _changes_a_field(use: Code) -> bool:
    """Also as a subclass does, by stating it again."""
    if use.kind == "public_field_definition":
        return b"extends" in use.parent.parent.raw.partition(b"{")[0]
    is_added_to = use.parent.text.endswith((".push", ".add"))
    return (is_added_to or use.parent.kind in WRITES) and use.parent.children[0] is use


def constants(values: list[Value]) -> list[object]:
    """None of them, unless all are known."""
    found: list[object] = []
    for one in values:
        if isinstance(one, Const) and HOLE not in str(one.value):
            found.append(one.value)
        elif is_nothing(one) and one.code and one.code.kind == "undefined":
            found.append(UNDEFINED)
        else:
            return []
    return found
