"""Objects and enums as members, and the member of any value."""

from __future__ import annotations

import re
from functools import partial

from edge_sync.infer import bindings, calls, classes, evaluate, foreign
from edge_sync.infer.values import (
    LEFT_OUT,
    UNKNOWN,
    Choice,
    Class,
    Const,
    Env,
    Foreign,
    Function,
    Input,
    Items,
    Lazy,
    Member,
    Missing,
    Primitive,
    Struct,
    Unknown,
    Value,
    either,
    is_nothing,
    options,
    present,
    ready,
    text_of,
    unknown,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS
from edge_sync.syntax.scopes import names_in

_MAX_OPTIONS = 48
BUILT_IN = ready(Primitive("any"))
_GIVES_TEXT = ready(Primitive("string"))  # to call a primitive gives that primitive


def member(value: Value, name: str, site: Code, env: Env) -> Member:
    value = present(value)
    if isinstance(value, Class):
        value = classes.of_class(value, static=True)
    if isinstance(value, Struct):
        return value.members.get(name) or Member(name, None, _unlisted(value, site))
    if isinstance(value, bindings.Namespace):
        return bindings.from_module(value.source, name, site, env, site.kind == "type_identifier")
    if isinstance(value, Choice):
        return _of_choice(value, name, site, env)
    if isinstance(value, Foreign):
        return foreign.member(value, name, site, env)
    if isinstance(value, Items) and name.isdigit():
        return Member("", None, _item(value, int(name)))
    return Member(name, None, _undeclared(value, name, site))


def _item(value: Items, index: int) -> Lazy:
    if _stays_empty(value):
        return ready(Primitive("never"))
    return value.known[index] if index < len(value.known) else value.rest or unknown


def _unlisted(value: Struct, site: Code) -> Lazy:
    if value.rest:
        return value.rest
    missing = Missing("member", site, value.code.file if value.code else "", value.closed)
    missing.owner = value
    return ready(missing)


def _undeclared(value: Value, name: str, site: Code) -> Lazy:
    """A member of something that lists none."""
    if isinstance(value, Input):
        is_built_in = name in BUILT_IN_METHODS and calls.call_of(site)
        method = _GIVES_TEXT if name in ("toLowerCase", "toUpperCase") else BUILT_IN
        return method if is_built_in else ready(value.part(name))
    is_lost = isinstance(value, Missing) and value.kind != "member"
    if is_lost or isinstance(value, bindings.Unreadable):
        return ready(value)
    if isinstance(value, Unknown | Function) or is_untyped(value):
        return partial(Unknown, site)
    return BUILT_IN


def is_untyped(value: Value) -> bool:
    """A placeholder, or `any` as someone wrote it."""
    written = isinstance(value, Primitive) and value.code and value.code.kind == "predefined_type"
    return is_nothing(value) or bool(
        written and value.code and value.code.text in ("any", "unknown")
    )


def _of_choice(value: Choice, name: str, site: Code, env: Env) -> Member:
    found = [member(option, name, site, env) for option in value.options[:_MAX_OPTIONS]]
    declared = [one for one in found if one.code]
    if declared:
        kept = [one for one in found if one.code or not isinstance(one.load(), Missing)]
        return declared[0].replace(load=lambda: either(one.load() for one in kept))
    return _of_no_option(found, name, len(value.options) <= _MAX_OPTIONS)


def _of_no_option(found: list[Member], name: str, is_all: bool) -> Member:
    values = [one.load() for one in found]
    if is_all and all(isinstance(one, Missing) for one in values):
        return min(found, key=lambda one: getattr(one.load(), "certain", False))
    return Member(name, None, ready(either(v for v in values if not isinstance(v, Missing))))


def element(value: Value) -> Value:
    """Any one item of an array, or any one value of an object."""
    value = present(value)
    if isinstance(value, Input):
        return value.part("*")
    if isinstance(value, Choice):
        each = [one for one in value.options if not _stays_empty(one)]
        return either(map(element, each or value.options))
    return _any_part(value)


def _any_part(value: Value) -> Value:
    if isinstance(value, Items):
        loads = list(value.known)
    elif isinstance(value, Struct):
        loads = [one.load for one in value.members.values()]
    else:
        return UNKNOWN
    others = [unknown] if len(loads) > _MAX_OPTIONS else [value.rest] if value.rest else []
    return either(load() for load in loads[:_MAX_OPTIONS] + others) if loads + others else UNKNOWN


def _stays_empty(value: Value) -> bool:
    """As the `[]` of `list ?? []` does, and one that starts a variable may not."""
    code = value.code
    if not isinstance(value, Items) or code is None or code.kind != "array" or code.children:
        return False
    return code.wrapped().parent.kind not in ("variable_declarator", "pair", "arguments")


def widened(value: Value) -> Value:
    """What a variable that starts as `value` may hold later."""
    return either(UNKNOWN if _is_particular(one) else one for one in options(value))


def _is_particular(value: Value) -> bool:
    if isinstance(value, Items):
        return value.code is not None and value.code.kind == "array"
    is_typed_null = value.code and is_nothing(value) and value.code.enclosing(("union_type",))
    return isinstance(value, Const | Input) and not is_typed_null


def key_of(key: Code | None, env: Env) -> str | None:
    if key is None or key.kind == "computed_property_name":
        return text_of(evaluate.evaluate(key, env))
    return key.key


def literal(code: Code, env: Env) -> Struct:
    members: dict[str, Member] = {}
    closed = not code.node.has_error
    for entry in code.children:
        if entry.kind == "spread_element":
            closed &= _spread_into(members, evaluate.evaluate(entry.children[0], env))
        elif (found := _entry(entry, env)) is None:
            closed = False
        elif not entry.has("set") or found.name not in members:
            members[found.name] = found
    struct = Struct(members, closed and not _is_filled_later(code), code)
    struct.env = env
    return struct


def _spread_into(members: dict[str, Member], value: Value) -> bool:
    """Add its members, and say whether those are all that it has."""
    spreads, closed = options(value), True
    for spread in spreads:
        if not isinstance(spread, Struct):
            closed &= is_nothing(spread)
            continue
        closed &= spread.closed
        for name, one in spread.members.items():
            if one.load is not LEFT_OUT:
                members[name] = one.replace(optional=True) if len(spreads) > 1 else one
    return closed


def _entry(entry: Code, env: Env) -> Member | None:
    if entry.kind == "jsx_attribute":
        return Member(entry.children[0].text, entry, evaluate.later(entry.children[-1], env))
    if entry.kind == "shorthand_property_identifier":
        return Member(entry.text, entry, evaluate.later(entry, env))
    name = key_of(entry.field("key") or entry.field("name"), env)
    if name is None:
        return None
    if entry.kind == "pair":
        return Member(name, entry, evaluate.later(entry.field("value"), env))
    return Member(name, entry, partial(method_value, entry, env))


def _is_filled_later(literal: Code) -> bool:
    """As by `api[name] = …`, which may add any member."""
    holder, data = literal.wrapped().parent, literal.module.data
    name = holder.field("name") if holder.kind == "variable_declarator" else None
    if not name or name.raw + b"[" not in data:
        return False
    assigns = rb"(?<![\w$.])%s\[[^\n]{0,120}?\]\s*=[^=]" % re.escape(name.raw)
    return re.search(assigns, data) is not None


def method_value(code: Code, env: Env) -> Value:
    function = calls.function(code, env)
    if code.has("get"):
        return calls.returned(function, [])
    return Unknown(code) if code.has("set") else function


def enum(code: Code, env: Env) -> Struct:
    members: dict[str, Member] = {}
    following: Value = Const(0)
    body = code.field("body")
    for entry in body.children if body else ():
        name = (entry.field("name") or entry).key
        value = evaluate.evaluate(entry.field("value"), env) if entry.field("value") else following
        members[name] = Member(name, entry, ready(value))
        number = value.value if isinstance(value, Const) else None
        following = Const(number + 1) if isinstance(number, int) else Unknown(entry)
    return Struct(members, True, code)


def namespace(code: Code, env: Env) -> Struct:
    body = code.field("body")
    scope = names_in(body) if body else {}
    return Struct(
        {name: bindings.declared(names, env) for name, names in scope.items()}, False, code
    )
