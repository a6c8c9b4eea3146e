"""Which values of an input get past the tool's own tests."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any

from edge_sync.contract.model import Path
from edge_sync.infer.calls import callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow.events import Event
from edge_sync.infer.values import Const
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import declared_names, references

_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_BRANCHES = frozenset(("if_statement", "ternary_expression", "switch_statement"))
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "===": operator.eq, "==": operator.eq, "!==": operator.ne, "!=": operator.ne,
}  # fmt: skip
# With the kinds of which each is true. A `number` passes for whole at its bounds.
_TYPE_TESTS = {
    **dict.fromkeys(("Number.isInteger", "Number.isFinite"), "integer number"),
    **dict.fromkeys(("Number.isNaN", "isNaN"), ""),
    "Array.isArray": "array",
}


def passing(
    schema: Mapping[str, Any], path: Path, tests: list[Event], sites: Collection[Code]
) -> dict[str, Any]:
    """The type, the listed values and the bounds with which code gets to `sites`, past `tests`."""
    kind = schema.get("type") or "string"

    def gets_past(these: Iterable[Event], value: object, at: Path = path) -> bool:
        return all(_passes(one, kind, value if one.path == at else None, sites) for one in these)

    if not isinstance(kind, str) or not gets_past(filter(_asks_for_type, tests), None):
        return {}
    values = [one for one in schema.get("enum", ()) if gets_past(tests, one)]
    kept = {name: one for name, one in (("type", schema.get("type")), ("enum", values)) if one}
    for keyword in schema.keys() & _BOUNDS:
        if gets_past(tests, schema[keyword], path if "imum" in keyword else (*path, "length")):
            kept[keyword] = schema[keyword]
    return kept


def _asks_for_type(event: Event) -> bool:
    """Or may do so, as a function that we cannot read and that picks a branch."""
    around = event.code.parent
    if event.kind != "escape" or around.kind != "arguments":
        return around.has("typeof")
    callee, picks = callee_of(around.parent), around.parent.wrapped().parent.kind in _BRANCHES
    return callee.text in _TYPE_TESTS or (picks and callee.is_name)


def _passes(event: Event, kind: str, value: object, sites: Collection[Code]) -> bool:
    """`value` is what the test looks at, if we know it."""
    test = event.code.wrapped().parent
    if test.kind == "arguments" and callee_of(test.parent).text in _TYPE_TESTS:
        test = test.parent
        answer: bool | None = kind in _TYPE_TESTS[callee_of(test).text]
    elif test.has("typeof"):
        name = {"integer": "number", "array": "object"}.get(kind, kind)
        test, answer = test.parent, _compared(test, name, event)
    else:
        answer = _compared(event.code.wrapped(), value, event)
    return answer is not None and _lets_pass_on(test, event, sites) is answer


def _compared(side: Code, value: object, event: Event) -> bool | None:
    test = side.parent
    sign = next(filter(test.has, _COMPARE), None)
    other = evaluate(test.children[-1], event.env) if sign and test.children[0] is side else None
    if not sign or not isinstance(other, Const):
        return None
    kinds = {type(value), type(other.value)}
    return _COMPARE[sign](value, other.value) if kinds <= {int, float} or kinds == {str} else None


def _lets_pass_on(test: Code, event: Event, sites: Collection[Code]) -> bool | None:
    """An answer with which the code goes on to the sites."""
    callers, answer = list(event.callers), True
    while True:
        around = test.wrapped().parent
        if around.has("&&") and any(map(around.children[-1].contains, sites)):
            return answer
        if around.kind in ("return_statement", "arrow_function") and callers:
            around = callers.pop().call
        elif not any(map(around.has, ("!", "&&", "||"))):
            is_first = _is_in_first_branch(around, event.code, sites)
            return None if is_first is None else is_first == answer
        test, answer = around, answer != around.has("!")


def _is_in_first_branch(choice: Code, value: Code, sites: Collection[Code]) -> bool | None:
    if choice.kind not in ("if_statement", "ternary_expression"):
        return None
    branches = choice.children[1:]
    holding = [any(map(one.contains, sites)) for one in branches]
    if choice.kind == "ternary_expression" and not any(holding):
        holding = [value.raw in one.raw for one in branches]
    if any(holding):
        return None if holding == [True, True] else holding[0]
    return False if len(branches) == 1 and _comes_before(choice, sites) else None


def _comes_before(choice: Code, sites: Collection[Code]) -> bool:
    """In their own function, or in one that asserts something."""
    functions = {one.enclosing(FUNCTIONS) for one in sites}
    return choice.enclosing(FUNCTIONS) in functions or b"throw" in choice.raw


def condition_around(code: Code) -> Code | None:
    """The `if`, `switch`, `?:` or `&&` whose outcome `code` helps to decide."""
    found = None
    for around in code.ancestors():
        is_and = around.kind == "binary_expression" and around.has("&&")
        if (is_and or around.kind in _BRANCHES) and around.children[0].contains(code):
            found = around
        if around.kind.endswith("statement"):
            break
    return found


def around_in_function(code: Code) -> Iterator[Code]:
    return takewhile(lambda around: around.kind not in FUNCTIONS, code.ancestors())


def holders(call: Code) -> list[Code]:
    """The call, and each use of a variable that is given its result."""
    variables = (one for one in around_in_function(call) if one.kind == "variable_declarator")
    names = [name for variable in variables for name in declared_names(variable.children[0])]
    return [call, *(use for name in names for use in references(name))]
