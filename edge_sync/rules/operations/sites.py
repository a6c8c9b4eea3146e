"""Where a piece of the UI may run the app's code. Told by spelling, as evaluating is costly."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.mounting import HOOK
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code, per_piece
from edge_sync.syntax.globals import BUILT_IN_METHODS, HARMLESS_METHODS, PURE
from edge_sync.syntax.scopes import IMPORTED, binding, declaration_of

_TAGS = ("jsx_opening_element", "jsx_self_closing_element")  # their handlers are controls
_HANDS_ON = ("arguments", "jsx_expression", "pair", "object", "ternary_expression")
_MAY_HOLD_A_FUNCTION = (
    FUNCTIONS | NAMES | {"call_expression", "member_expression", "ternary_expression", "object"}
)
# The app's own objects, a database's and the browser's storage have these too.
_SHARED = frozenset(
    "entries filter find get getAll has keys match normalize replace status test text values"
    " getItem setItem removeItem addEventListener dispatchEvent postMessage".split()
)
_OF_THE_PAGE = frozenset(filter(definitions.is_distinctive, BUILT_IN_METHODS))
_PLAIN_METHODS = (HARMLESS_METHODS | _OF_THE_PAGE) - _SHARED


def calls_a_hook(call: Code) -> bool:
    return bool(HOOK.match(written_names(calls.callee_of(call))[-1]))


def is_an_option(definition: Code) -> bool:
    """Of a hook, such as the function that a mutation runs."""
    listed = definition.parent.parent
    is_given = definition.parent.kind == "object" and listed.kind == "arguments"
    return is_given and calls_a_hook(listed.parent)


def is_plain(call: Code) -> bool:
    """A call of JavaScript's own that only computes, or of the page's that only draws."""
    callee = calls.callee_of(call)
    if callee.kind == "member_expression":
        owner = callee.children[0]
        if callee.children[-1].text in _PLAIN_METHODS:
            return owner.kind != "this"
        callee = owner
    return callee.kind == "identifier" and callee.text in PURE and binding(callee) is None


@per_piece
def sites_in(piece: Code) -> list[Code]:
    """Its calls, and the names that are called or are handed to something that may call them."""
    return [code for code in piece.walk(skip=_TAGS) if _is_a_site(code, piece)]


def _is_a_site(code: Code, piece: Code) -> bool:
    if code.kind == "call_expression":
        return not is_plain(code)
    if code.kind not in NAMES and code.kind != "member_expression":
        return False
    holder = code.parent
    if holder.kind == "member_expression":
        return holder.children[-1].text in ("bind", "call", "apply")
    if holder.kind in CALLS:
        return holder.kind != "new_expression" and not is_plain(holder)
    return code is piece or (holder.kind in _HANDS_ON and _may_be_a_function(code))


def _may_be_a_function(code: Code) -> bool:
    declared = _declaration_behind(code)
    if declared is None or declared.kind != "variable_declarator":
        return declared is None or declared.kind != "for_in_statement"
    value = declared.field("value")
    return value is None or value.unwrapped().kind in _MAY_HOLD_A_FUNCTION | {"new_expression"}


def _declaration_behind(code: Code) -> Code | None:
    """Of the name that a chain of members starts with."""
    while code.kind == "member_expression":
        code = code.children[0].unwrapped()
    name = binding(code) if code.kind in NAMES else None
    return declaration_of(name) if name else None


def is_from_elsewhere(code: Code) -> bool:
    """False for the file's own functions, and for its variables where they are only handed on."""
    declared = _declaration_behind(code)
    if declared and declared.kind in IMPORTED:
        return True
    if code.kind in NAMES and declared and definitions.body_of(declared):
        return False
    if code.kind == "member_expression" and code.children[0].kind == "this":
        return False
    return declared is None or code.parent.kind in (*CALLS, "pair")
