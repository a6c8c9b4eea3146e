"""What one use in a tool needs of a value: that it can be called, has a member, or is there."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate, resolve
from edge_sync.infer.types.values import is_private
from edge_sync.infer.values import Function, Struct, Value, options
from edge_sync.rules.facts.misfits.absence import (
    ARITHMETIC,
    has_a_type,
    is_relied_on,
    stated_absence,
)
from edge_sync.rules.facts.misfits.precautions import (
    allows_for_none,
    asks_its_sort,
    is_cast,
)
from edge_sync.rules.facts.misfits.sorts import BUILT_IN, MEMBERS, sorts_of, worded
from edge_sync.rules.facts.misfits.verdict import Verdict, named, written_at
from edge_sync.syntax.code import CLASSES, Code
from edge_sync.syntax.globals import INHERITED
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript

_CONVERT = ("Math.", "Number", "parseInt", "parseFloat", "String")
# Anything may have been given members of its own, but hardly those of a list or a text.
_OF_PLAIN_DATA = BUILT_IN - MEMBERS["Map"] - MEMBERS["Set"]
_SHOW_NOTHING = frozenset(("object", "function", "Map", "Set"))


def _judged(fits: bool, sorts: set[str], value: Value, lead: str) -> Verdict:
    state = " or ".join(sorted(sorts))
    return Verdict(
        state, (written_at(value),), "" if fits else f"{lead}, which is now {worded(sorts)}"
    )


def to_be_called(use: Use, tool: Tool) -> Verdict | None:
    is_its_own = use.call and use.member.name not in INHERITED - {"name"}
    if not use.call or not is_its_own or not (sorts := sorts_of(use.value, use.env)):
        return None
    fits = "function" in sorts or ("class" in sorts and use.call.kind == "new_expression")
    if not fits and asks_its_sort(use.expression, tool):
        return None
    return _judged(fits, sorts, use.value, f"calls {use.site.text}")


def to_have_the_member(use: Use, tool: Tool) -> Verdict | None:
    receiver = use.receiver
    if receiver is None or not (sorts := sorts_of(receiver, use.env)):
        return None
    owner = use.site.parent.children[0]
    if use.member.name in INHERITED - {"name"} or resolve(owner, use.env).guessed:
        return None
    each = {_has(one, use) for one in options(receiver)}
    if True not in each and (None in each or asks_its_sort(owner, tool)):
        return None
    taken = use.member.name or "an entry"
    return _judged(True in each, sorts, receiver, f"takes {taken} from {named(owner)}")


def _has(receiver: Value, use: Use) -> bool | None:
    (sort,), name = sorts_of(receiver, use.env), use.member.name
    if use.site.parent.kind == "subscript_expression":
        return sort not in ("Map", "Set")
    if sort in MEMBERS:
        return None if use.call and name not in BUILT_IN else name in MEMBERS[sort]
    if isinstance(receiver, Struct):
        return _is_a_member(receiver, use)
    if sort == "function" and not use.call and not _may_have_members(receiver):
        return False
    return False if name in _OF_PLAIN_DATA else None


def _is_a_member(receiver: Struct, use: Use) -> bool | None:
    """Other names that it lacks are lost ones, which history explains."""
    name = use.member.name
    if name in receiver.members or (receiver.rest and name not in BUILT_IN):
        return True
    return False if name in _OF_PLAIN_DATA and (use.call or name == "length") else None


def _may_have_members(function: Value) -> bool:
    """A method, a type and a library's getter have none that are data."""
    code = function.code if isinstance(function, Function) else None
    return code is not None and code.kind not in ("function_type", "method_definition")


def to_be_data(use: Use, tool: Tool) -> Verdict | None:
    """In a sum or a text, or as a part of what the tool returns."""
    code = use.call or use.expression
    is_operand = _is_operand(code)
    if not is_operand and not _is_in_result(code, tool):
        return None
    value = evaluate(code, use.env)
    sorts = sorts_of(value, use.env)
    if not sorts or _converts_itself(value):
        return None
    fits = not sorts <= (_SHOW_NOTHING if is_operand else _SHOW_NOTHING - {"object"})
    if not fits and asks_its_sort(code, tool):
        return None
    return _judged(fits, sorts, value, f"uses {named(code)} as a plain value")


def _is_operand(code: Code) -> bool:
    around = code.wrapped().parent
    if around.kind == "arguments":
        return calls.callee_of(around.parent).text.startswith(_CONVERT)
    if around.kind == "template_substitution":
        return around.parent.parent.kind != "call_expression"  # a tag may take anything
    return around.kind == "binary_expression" and any(map(around.has, ARITHMETIC))


def _is_in_result(code: Code, tool: Tool) -> bool:
    code = code.wrapped()
    while code.parent.kind in ("pair", "object", "array"):
        code = code.parent.wrapped()
    if code.parent.kind == "arguments":
        return [code] == code.parent.children[:1] and code.parent.parent.raw.startswith(b"JSON.")
    is_returned = code.parent.kind in ("return_statement", "arrow_function")
    return is_returned and any(code in calls.return_expressions(one) for one in _functions(tool))


def _functions(tool: Tool) -> list[Code]:
    return [(entry.field("value") or entry).unwrapped() for entry in tool.handlers]


def _converts_itself(value: Value) -> bool:
    structs = (one for one in options(value) if isinstance(one, Struct))
    return any(not one.members.keys().isdisjoint(("toString", "valueOf")) for one in structs)


def to_be_there(use: Use, tool: Tool) -> Verdict | None:
    code = use.call or use.expression
    if not is_relied_on(code):
        return None
    stated = stated_absence(code, use.env)
    if stated is None:
        return Verdict("required") if has_a_type(code, use.env) else None
    if allows_for_none(code, tool):
        return None
    return Verdict("optional", (stated,), f"counts on {named(code)}, which may now be missing")


def to_be_public(use: Use, tool: Tool) -> Verdict | None:
    declared = use.member.code
    owner = declared.enclosing(CLASSES) if declared and use.receiver else None
    if owner is None or owner.contains(use.site) or not is_typescript(use.site.file):
        return None
    holder = use.site.parent.children[0]
    if not is_private(use.member):
        return Verdict("public")
    if use.site.parent.kind != "member_expression" or holder.kind in ("this", "super"):
        return None
    said = f"uses {use.site.text}, which is no longer public"
    return None if is_cast(holder) else Verdict("private", (declared,), said)
