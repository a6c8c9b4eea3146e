"""Telling a function that hands out the app's data from one that only helps to show it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls, objects, types
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    UNKNOWN,
    Const,
    Foreign,
    Items,
    Primitive,
    Struct,
    Value,
    options,
    present,
    root_env,
    unknown,
)
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import PARAMETERS, WRITES, binding, declaration_of, references
from edge_sync.tools.effects import state

_FEWEST_FIELDS = 4  # of a record. A list of options has a value, a label and an icon.


def gives_a_result(definition: Code) -> bool:
    function = definitions.function_in(definition)
    return function is None or bool(calls.return_expressions(function))


def gives_only(project: Project, definition: Code, *scalars: str) -> bool:
    """By the type that it declares. `scalars` are such as `boolean`."""
    return all(_scalar(one) in scalars for one in options(_declared_result(project, definition)))


def promises_records(project: Project, definition: Code) -> bool:
    """That is a look-up, though we may not see from where."""
    function = definitions.function_in(definition)
    is_async = function is not None and function.has("async")
    return is_async and _are_records(_declared_result(project, definition))


def _declared_result(project: Project, definition: Code) -> Value:
    function = definitions.function_in(definition)
    written = function.field("return_type") if function else None
    if written is None:
        return UNKNOWN
    return present(types.awaited(types.read_type(written, root_env(project))))


def _scalar(value: Value) -> str:
    if isinstance(value, Const):
        return "boolean" if isinstance(value.value, bool) else "string"
    return value.name if isinstance(value, Primitive) else ""


def gives_data(project: Project, definition: Code) -> bool:
    """What its instance holds, a variable that its module changes, or the records of a table."""
    body = definitions.body_of(definition)
    if definition.parent.kind == "class_body":
        return body is None or b"this." in body.raw
    names = (code for code in body.walk() if code.kind == "identifier") if body else ()
    return any(_holds_data(project, name, definition) for name in names)


def _holds_data(project: Project, use: Code, reader: Code) -> bool:
    """What only its reader changes is a cache, and a library's client holds no data of its own."""
    name = binding(use)
    if name is None or name.enclosing(FUNCTIONS):
        return False
    if _is_a_table(use) and _are_records(evaluate(use, root_env(project))):
        return True
    if not any(_is_changed(one) and not reader.contains(one) for one in references(name)):
        return False
    value = evaluate(use, root_env(project))
    return not (isinstance(value, Foreign) and value.package and not value.store)


def sums_up_records(project: Project, definition: Code) -> bool:
    """A search or a report, which the page gives the records that it has."""
    function = definitions.function_in(definition)
    if function is None or not definitions.is_exported(definition):
        return False
    value = calls.function(function, root_env(project))
    parameters = value.parameters or []
    lists = {one.code for one in parameters if one.name and _are_records(one.type())}
    if lists and _is_a_record(present(calls.returned(value, [unknown] * len(parameters)))):
        return True
    return len(parameters) > 1 and _is_a_search(function, lists)


def _is_a_search(function: Code, lists: set[Code | None]) -> bool:
    """Where a parameter has no type, any list counts."""
    return any(one in lists or not one.field("type") for one in _searched_parameters(function))


def _searched_parameters(function: Code) -> Iterator[Code]:
    """Those of which it gives back a part."""
    for code in calls.return_expressions(function):
        while code.kind in ("call_expression", "member_expression"):
            code = code.children[0]
        name = binding(code) if code.kind == "identifier" and _is_filtered(code) else None
        if name and declaration_of(name).kind in PARAMETERS:
            yield declaration_of(name)


def _is_filtered(use: Code) -> bool:
    return use.parent.kind == "member_expression" and use.parent.children[-1].text == "filter"


def _is_a_table(use: Code) -> bool:
    if use.parent.kind == "member_expression":
        return use.parent.children[-1].text in ("filter", "find", "map", "slice")
    return use.parent.kind in ("return_statement", "arrow_function")


def _are_records(value: Value) -> bool:
    for one in options(value):
        if isinstance(one, Items):
            item = one.known[0]() if one.known else objects.element(one)
            return any(map(_is_a_record, options(item)))
    return False


def is_content(value: Value) -> bool:
    """A table of records that are data all through. A menu has labels, icons or handlers."""
    if not isinstance(value, Items) or len(value.known) < 2:
        return False
    first = value.known[0]()
    if not isinstance(first, Struct) or any(key.startswith("label") for key in first.members):
        return False
    fields = [one.load() for one in first.members.values()]
    is_data = all(isinstance(one, Const | Items | Struct | Primitive) for one in fields)
    return is_data and len(fields) + 2 * any(map(_is_much, fields)) > _FEWEST_FIELDS


def _is_much(field: Value) -> bool:
    """A list or a sentence."""
    return isinstance(field, Items) or (
        isinstance(field, Const) and str(field.value).count(" ") > 3
    )


def _is_a_record(value: Value) -> bool:
    return isinstance(value, Struct) and len(value.members) >= _FEWEST_FIELDS


def _is_changed(use: Code) -> bool:
    holder = use.parent
    if holder.kind == "member_expression":
        return holder.children[-1].text in state.MUTATORS
    return holder.kind in WRITES and holder.children[0] is use
