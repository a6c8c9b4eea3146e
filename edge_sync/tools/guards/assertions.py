"""Conditions that stand in another function: one that throws, or one that wraps."""

from __future__ import annotations

from edge_sync.infer.calls import arguments_of, call_of, callee_of, parameter_list
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import WRITES, declared_names, references
from edge_sync.tools.guards.conditions import (
    Condition,
    Term,
    conditions_on,
    is_never,
    statements_before,
    to_pass,
)
from edge_sync.tools.guards.questions import Reader


def conditions_before(code: Code, reader: Reader) -> list[Condition]:
    """The conditions on `code`, with those of the calls before it that may throw."""
    found = conditions_on(code)
    while code.parent is not code and code.parent.kind not in FUNCTIONS:
        for statement in statements_before(code):
            found += _asserted(statement, reader)
        code = code.parent
    return [condition for condition in found if not is_never(condition)]


def _asserted(statement: Code, reader: Reader) -> list[Condition]:
    """What a statement such as `requireAdmin();` makes sure of."""
    call = _call_in(statement)
    if call is None:
        return []
    callbacks = (one for one in arguments_of(call) if one.kind in FUNCTIONS)
    found = [one for callback in callbacks for one in _not_to_throw(callback)]
    return found + _checked_by(call, reader)


def _checked_by(call: Code, reader: Reader) -> list[Condition]:
    function = reader.function_of(callee_of(call))
    if not function or not _not_to_throw(function) or not _only_checks(function):
        return []
    if reader.index.is_own(function) and not parameter_list(function):
        return _not_to_throw(function)
    return [(Term(call, True),)]


def _not_to_throw(function: Code) -> list[Condition]:
    return to_pass(function.field("body"), ("throw_statement",))


def _call_in(statement: Code) -> Code | None:
    value = None
    if statement.kind == "expression_statement":
        value = statement.children[0]
    elif statement.kind == "lexical_declaration":
        value = statement.children[0].field("value")
    value = value.unwrapped() if value else None
    return value if value and value.kind == "call_expression" else None


def _only_checks(function: Code) -> bool:
    """Whether it does nothing, once its conditions are met, but hand back a value."""
    body = function.field("body")
    for statement in body.children if body else ():
        if statement.kind == "expression_statement":
            return False
        if statement.kind == "return_statement" and _call_in_result(statement):
            return False
    return not any(code.kind in WRITES for code in function.walk())


def _call_in_result(statement: Code) -> bool:
    return any(code.kind == "call_expression" for code in statement.walk())


def conditions_of_wrapper(function: Code, reader: Reader) -> list[Condition]:
    """For `withAuth(() => …)`, what the wrapper makes sure of before it calls the function."""
    arguments = function.wrapped().parent
    wrapper = (
        reader.function_of(callee_of(arguments.parent)) if arguments.kind == "arguments" else None
    )
    if wrapper is None:
        return []
    position = arguments.children.index(function.wrapped())
    slots = parameter_list(wrapper)[position : position + 1]
    uses = (use for slot in slots for name in declared_names(slot) for use in references(name))
    call = next(filter(None, map(call_of, uses)), None)
    return conditions_before(call, reader) if call else []
