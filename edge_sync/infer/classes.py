"""The members of a class and of its instances, and what `this` and `super` stand for."""

from __future__ import annotations

import re
from functools import partial

from edge_sync.infer import calls, evaluate, objects, passed, types
from edge_sync.infer.values import (
    Class,
    Env,
    Foreign,
    Function,
    Member,
    Struct,
    Unknown,
    Value,
    ready,
)
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import PARAMETERS

_BINDS_THIS = FUNCTIONS - {"arrow_function"} | {"public_field_definition"}
_GROWS = re.compile(rb"\(\s*this\s*,|this(?<!\wthis)\[|new(?<!\wnew) Proxy\b")
_OF_ERRORS = ("name", "message", "stack", "cause", "captureStackTrace")


def this(code: Code, env: Env) -> Value:
    owner = code.enclosing(_BINDS_THIS)
    holder = owner.parent if owner else code
    if holder.kind == "pair":
        holder = holder.parent
    if holder.kind == "object":
        found = evaluate.evaluate(holder, env)
        # A framework may call these methods on a larger object.
        return Struct(found.members, False, holder) if isinstance(found, Struct) else found
    if owner and holder.parent.kind in CLASSES:
        return of_class(Class(holder.parent, env), owner.has("static"))
    return Unknown(code)


def inherited(code: Code, env: Env) -> Value:
    """The `super` of `super.save()`."""
    method = code.enclosing(_BINDS_THIS)
    if method is None or method.parent.parent.kind not in CLASSES or code.parent.kind in CALLS:
        return Unknown(code)
    return Struct(_inherited(method.parent.parent, env, method.has("static"))[0], False, code)


def of_class(value: Class, static: bool = False) -> Struct:
    code, env = value.declaration, value.env
    if (known := env.memo.get((code, static))) is None:
        env.memo[code, static] = Struct({}, False, code)  # for a class that extends itself
        env.progress.depth += 1  # so that a long line of ancestors ends in an unknown one
        try:
            known = env.memo[code, static] = _class_members(code, env, static)
        finally:
            env.progress.depth -= 1
    assert isinstance(known, Struct)
    return known


def _class_members(code: Code, env: Env, static: bool) -> Struct:
    inherited, closed = _inherited(code, env, static)
    members: dict[str, Member] = {}
    body = code.field("body")
    for entry in body.children if body else ():
        name = objects.key_of(entry.field("name"), env)
        if entry.kind == "index_signature" or (name is None and entry.field("name")):
            closed = False
        elif name is not None and entry.has("static") == static:
            _add_member(members, name, entry, env)
    return Struct(inherited | members, closed and not _grows(code), code)


def _grows(code: Code) -> bool:
    """As by `Object.assign(this, …)`."""
    signs = code.module.once(_signs_of_growth)
    return code.node.has_error or any(code.start <= offset < code.end for offset in signs)


def _signs_of_growth(module: Module) -> list[int]:
    return [match.start() for match in _GROWS.finditer(module.data)]


def _add_member(members: dict[str, Member], name: str, entry: Code, env: Env) -> None:
    earlier = members.get(name)
    if earlier and entry.has("set"):
        return
    if name == "constructor":
        members.update(_constructed(entry, env) | members)
    elif entry.kind == "public_field_definition":
        load = partial(evaluate.remembered, entry, env, _field)
        members[name] = Member(name, entry, load, entry.has("?"))
    elif earlier and earlier.code and "signature" in earlier.code.kind:
        members[name] = Member(name, entry, ready(Function(entry, env, None, False)))
    else:
        members[name] = Member(name, entry, partial(objects.method_value, entry, env))


def _inherited(code: Code, env: Env, static: bool) -> tuple[dict[str, Member], bool]:
    heritage = code.child("class_heritage")
    clause = heritage.child("extends_clause") if heritage else None
    if clause is None:
        return {}, True
    base = evaluate.evaluate(clause.field("value"), env)
    if not isinstance(base, Class):
        is_error = isinstance(base, Foreign) and (base.package, base.name) == ("", "Error")
        return {
            name: Member(name, None, objects.BUILT_IN) for name in _OF_ERRORS if is_error
        }, is_error
    arguments = types.type_arguments(clause, env)
    base = Class(base.declaration, types.generic(base.declaration, arguments, base.env))
    struct = of_class(passed.as_base(base, code, env), static)
    return struct.members, struct.closed


def _field(entry: Code, env: Env) -> Value:
    value = evaluate.evaluate(entry.field("value"), env)
    written = entry.field("type") and not entry.has("readonly")
    return types.annotated(
        objects.widened(value) if written else value, types.annotation(entry, env)
    )


def _constructed(constructor: Code, env: Env) -> dict[str, Member]:
    """Parameter properties, and what the constructor assigns to `this`."""
    found = {}
    for code in constructor.walk(skip=FUNCTIONS):
        if code.kind == "assignment_expression":
            target = code.children[0]
            if target.kind == "member_expression" and target.children[0].kind == "this":
                name = target.children[-1].text
                found[name] = Member(name, code, partial(passed.kept, code, env))
        elif code.kind in PARAMETERS and (
            code.child("accessibility_modifier") or code.has("readonly")
        ):
            name = (code.field("pattern") or code).text
            optional = code.kind == "optional_parameter"
            found[name] = Member(name, code, partial(calls.argument, code, env), optional)
    return found
