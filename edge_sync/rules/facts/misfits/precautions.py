"""Whether a tool looks at a value before it relies on it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.calls import call_of, callee_of
from edge_sync.infer.evaluate import ACCESSES, COMPARISONS, evaluate
from edge_sync.infer.values import Foreign, Function
from edge_sync.syntax.code import CALLS, WRAPPERS, Code
from edge_sync.syntax.scopes import WRITES, binding, references
from edge_sync.tools.contracts.passing import condition_around
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.conditions import conditions_on, value_of
from edge_sync.workspace.file_kinds import is_typescript

_BRANCHES = ("if_statement", "while_statement", "switch_statement", "ternary_expression")


def asks_its_sort(expression: Code, tool: Tool) -> bool:
    """Or says that it knows better, by a cast."""
    return any(_asks_for_a_sort(one, tool) for one in _spellings(expression, tool))


def allows_for_none(expression: Code, tool: Tool) -> bool:
    """Where no compiler asks for a test of the value itself, any test may stand for one."""
    if not is_typescript(expression.file) and conditions_on(expression):
        return True
    return asks_its_sort(expression, tool) or any(map(_is_tested, _spellings(expression, tool)))


def is_cast(code: Code) -> bool:
    code = code.wrapped()
    while code.kind in WRAPPERS and code.children:
        if code.kind in ("as_expression", "type_assertion"):
            return True
        code = code.children[0]
    return False


def last_name(expression: Code) -> Code:
    """`due` of `task.due`, and `load` of `await api.load(id)`."""
    code = expression.unwrapped()
    if code.kind in CALLS:
        return last_name(callee_of(code))
    if code.kind == "subscript_expression":
        return last_name(code.children[0])
    return code.children[-1] if code.kind == "member_expression" else code


def _spellings(expression: Code, tool: Tool) -> Iterator[Code]:
    """All that may stand for the same value: by its last name, or that of what it is a copy of."""
    copied = value_of(expression) if expression.kind == "identifier" else None
    words = {last_name(code).text for code in (expression, copied) if code}
    declared = binding(expression) if expression.kind == "identifier" else None
    yield from references(declared) if declared else ()  # also in the code around the tool
    for piece in tool.trace.pieces:
        for word in words:
            yield from map(_with_its_chain, piece.module.names(word, piece))


def _with_its_chain(name: Code) -> Code:
    """The expression of which it is the last name."""
    is_key = name.parent.kind in ACCESSES and name.parent.children[-1] is name
    whole = call_of(name) or (name.parent if is_key else name)
    is_indexed = whole.parent.kind == "subscript_expression" and whole.parent.children[0] is whole
    return whole.parent if is_indexed else whole


def _asks_for_a_sort(code: Code, tool: Tool) -> bool:
    if is_cast(code):
        return True
    around = code.wrapped().parent
    if around.kind == "arguments":  # as of `Array.isArray`, a type guard or an assertion
        is_asked = bool(condition_around(code)) or _is_tested(around.parent)
        return is_asked or _may_assert(around.parent, tool)
    return any(map(around.has, ("typeof", "instanceof", "in")))


def _may_assert(call: Code, tool: Tool) -> bool:
    if call.parent.kind != "expression_statement":
        return False
    callee = evaluate(callee_of(call), tool.made.env)
    if isinstance(callee, Function) and callee.code:
        return b"throw" in callee.code.raw or b"asserts" in callee.code.raw
    return not isinstance(callee, Foreign) or bool(callee.package)


def _is_tested(code: Code) -> bool:
    if code.parent.kind == "non_null_expression" or code.parent.kind.endswith("assignment_pattern"):
        return True
    code = code.wrapped()
    around, is_first = code.parent, code.parent.children[0] is code
    if around.kind in _BRANCHES or around.kind in WRITES:
        return is_first
    if is_first and (around.child("optional_chain") or around.has("?.")):
        return True
    return any(map(around.has, ("!", "&&", "||", "??", *COMPARISONS)))
