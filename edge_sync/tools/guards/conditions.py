"""What must hold for a piece of code to run, within its own function."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from edge_sync.frozen import Frozen
from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import assignments, binding

_EXITS = ("return_statement", "throw_statement", "continue_statement", "break_statement")
_CASES = ("switch_case", "switch_default")
_BLOCKS = ("program", "statement_block", *_CASES)
_CONSTANTS = {"true": True, "false": False, "null": False, "undefined": False}
_MAX_DEPTH = 12
_MAX_CONDITIONS = 32


class Term(Frozen):
    code: Code
    truth: bool  # what `code` must come to
    constant: bool | None = None  # whether the term holds, where that never varies


# It holds if any one of its terms does: `a || b` is one condition, and `a && b` is two.
Condition = tuple[Term, ...]


def never(code: Code) -> Condition:
    return (Term(code, True, False),)


def is_never(condition: Condition) -> bool:
    return all(term.constant is False for term in condition)


def conditions_on(code: Code) -> list[Condition]:
    """From the branches around `code`, and the ways out that stand before it."""
    found: list[Condition] = []
    while code.parent is not code and code.parent.kind not in FUNCTIONS:
        found += _branch(code.parent, code)
        code = code.parent
    return found


def statements_before(code: Code) -> Iterator[Code]:
    """Those in the same block that run first."""
    if code.parent.kind in _BLOCKS:
        for statement in code.parent.children:
            if statement.start >= code.start:
                return
            yield statement


def _branch(parent: Code, child: Code) -> list[Condition]:
    if parent.kind in _BLOCKS:
        passed = [one for earlier in statements_before(child) for one in to_pass(earlier)]
        return passed + _case(parent, child)
    test = parent.field("condition")
    if test and test is not child and parent.kind not in ("for_statement", "do_statement"):
        return split(test, child is not parent.field("alternative"))
    if _is_logical(parent) and child is not parent.children[0]:
        return split(parent.children[0], parent.has("&&"))
    return []


def _is_logical(code: Code) -> bool:
    return code.kind == "binary_expression" and any(map(code.has, ("&&", "||", "??")))


def _case(block: Code, child: Code) -> list[Condition]:
    """A case of a `switch` depends on what is switched on."""
    switched = block.parent.parent.field("value") if block.kind in _CASES else None
    return [(Term(switched, True),)] if switched and child is not block.field("value") else []


def to_pass(statement: Code | None, exits: tuple[str, ...] = _EXITS) -> list[Condition]:
    """What must hold for the code after `statement` to run."""
    if statement is None:
        return []
    if statement.kind in exits:
        return [never(statement)]
    if statement.kind in ("statement_block", "else_clause"):
        return [one for inner in statement.children for one in to_pass(inner, exits)]
    if statement.kind == "try_statement":
        return to_pass(statement.field("body"), _uncaught(statement, exits))
    if statement.kind != "if_statement":
        return []
    test = statement.children[0]
    then, otherwise = (to_pass(statement.field(f), exits) for f in ("consequence", "alternative"))
    return either(split(test, False), then) + either(split(test, True), otherwise)


def _uncaught(attempt: Code, exits: tuple[str, ...]) -> tuple[str, ...]:
    """A `catch` that does not leave takes what is thrown, and goes on."""
    handler = attempt.field("handler")
    if handler is None or to_pass(handler.field("body"), exits):
        return exits
    return tuple(kind for kind in exits if kind != "throw_statement")


def either(some: list[Condition], others: list[Condition]) -> list[Condition]:
    """What holds where all of `some` do, or all of `others`."""
    found = []
    for one, other in product(some[:_MAX_CONDITIONS], others[:_MAX_CONDITIONS]):
        terms = dict.fromkeys(term for term in one + other if term.constant is not False)
        found.append(tuple(terms) or one)
    return found[:_MAX_CONDITIONS]


def split(code: Code, truth: bool, depth: int = 0) -> list[Condition]:
    """What must hold for an expression to be truthy, or to be falsy."""
    code = code.unwrapped()
    if (constant := _constant(code)) is not None:
        return [] if constant == truth else [never(code)]
    if depth < _MAX_DEPTH and (same := _simpler(code)):
        return split(same[0], same[1] == truth, depth + 1)
    if _is_logical(code):
        left, right = (split(side, truth, depth + 1) for side in code.children)
        return left + right if code.has("&&") == truth else either(left, right)
    return [(Term(code, truth),)]


def _constant(code: Code) -> bool | None:
    if code.kind == "number":
        return bool(code.text.strip("0."))
    if code.string is not None:
        return bool(code.string)
    return _CONSTANTS.get(code.kind)


def _simpler(code: Code) -> tuple[Code, bool] | None:
    """A smaller expression that decides `code`, and whether the two agree or are opposite."""
    if code.kind == "unary_expression" and code.has("!"):
        return code.children[0], False
    if code.kind == "identifier":
        value = value_of(code)
        return (value, True) if value else None
    if code.kind == "call_expression" and callee_of(code).raw == b"Boolean":
        return next(((one, True) for one in arguments_of(code)), None)
    return _compared_with_constant(code)


def _compared_with_constant(code: Code) -> tuple[Code, bool] | None:
    if is_equality(code):
        for side, other in (code.children, code.children[::-1]):
            if other.kind in _CONSTANTS:
                return side, _CONSTANTS[other.kind] != is_inequality(code)
    return None


def is_equality(code: Code) -> bool:
    """A test for equality, or for its opposite."""
    return code.kind == "binary_expression" and any(map(code.has, ("===", "==", "!==", "!=")))


def is_inequality(code: Code) -> bool:
    return code.kind == "binary_expression" and (code.has("!==") or code.has("!="))


def value_of(reference: Code) -> Code | None:
    """The expression that a variable of this file always holds."""
    name = binding(reference)
    if name is None or name.parent.kind != "variable_declarator":
        return None
    is_fixed = name.parent.parent.has("const")
    value = name.parent.field("value")
    if is_fixed or (value and _constant(value) is None and not assignments(name)):
        return value
    return None
