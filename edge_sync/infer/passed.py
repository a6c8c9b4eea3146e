"""What a function or a class sees of the objects and the texts that a call spells out."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

from edge_sync.infer import calls, evaluate, objects, types
from edge_sync.infer.values import (
    LEFT_OUT,
    Class,
    Const,
    Env,
    Function,
    Input,
    Lazy,
    Member,
    Struct,
    Unknown,
    Value,
    either,
    is_nothing,
    is_spelled_out,
    options,
    present,
)
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code
from edge_sync.syntax.scopes import WRITES, declared_names, references

_MAY_BE_TEXT = STRINGS | {"identifier", "binary_expression"}


def as_received(given: Value, parameter: Code, declared: Lazy | None, env: Env) -> Value:
    if parameter.kind == "optional_parameter" and is_nothing(given):
        return given
    default = parameter.field("value")
    if default and not is_spelled_out(given):
        given = present(either([given, evaluate.evaluate(default, env)]))
    value = types.annotated(given, declared)
    if isinstance(given, Struct) and isinstance(value, Struct) and is_spelled_out(given):
        return _as_written(given, value, parameter, env)
    return value


def _as_written(given: Struct, value: Struct, parameter: Code, env: Env) -> Struct:
    """An object that is written in the call has no other members, whatever its type allows."""
    assert given.code
    name, value = parameter.field("pattern") or parameter, copy(value)
    holder = given.code.wrapped().parent.kind
    if given.closed and holder in ("arguments", "required_parameter"):
        lacking = value.members.keys() - given.members.keys()
        left_out = {key: value.members[key].replace(load=LEFT_OUT) for key in lacking}
        value.members, value.closed, value.rest = value.members | left_out, True, None
    return _with_writes(value, name, env)


def forwarded(wrapper: Function) -> tuple[Code, Function] | None:
    """The call and the callee in `(...args) => inner(user, ...args)`."""
    first = wrapper.parameters[0].code if wrapper.parameters else None
    call = _spread_into(first) if first and first.raw.startswith(b"...") else None
    inner = evaluate.evaluate(call and calls.callee_of(call), wrapper.env)
    if not call or not isinstance(inner, Function) or not inner.code or inner.store:
        return None
    if wrapper.code and wrapper.code.raw.count(calls.callee_of(call).raw + b"(") > 1:
        return None  # it tries again with arguments of its own
    return call, calls.function(inner.code, inner.env)  # since its type may be generic


def _spread_into(rest: Code) -> Code | None:
    uses = [use.parent for name in declared_names(rest.children[0]) for use in references(name)]
    listed = uses[0].parent if len(uses) == 1 else rest
    is_last = [listed.child("spread_element")] == listed.children[-1:] == uses
    return listed.parent if listed.kind == "arguments" and is_last else None


def _with_writes(value: Struct, name: Code, env: Env) -> Struct:
    """With what is assigned to the members of the variable `name`."""
    for use in references(name) if name.is_name else ():
        access, write = use.parent, use.parent.parent
        if access.kind == "arguments":  # of a call that is made for what it does, as to add one
            value.closed &= write.parent.kind != "expression_statement"
        elif write.kind in WRITES and write.children[0] is access:
            key = access.children[-1].text
            value.closed &= access.kind == "member_expression"
            value.members = value.members | {key: _written(value.members.get(key), write, env)}
    return value


def _written(before: Member | None, write: Code, env: Env) -> Member:
    key, load = write.children[0].children[-1].text, evaluate.later(write, env)
    if write.kind == "assignment_expression" and write.parent.parent.parent.kind in FUNCTIONS:
        return Member(key, write, load)
    first = before.load if before else LEFT_OUT
    return Member(key, write, lambda: either([first(), load()]), optional=True)


def less_empty_fallback(each: list[Value]) -> list[Value]:
    """What `given ?? {}` is where it has members."""
    return [one for one in each if not one.code or one.code.raw != b"{}"] or each


def rest_of(whole: Value, pattern: Code, env: Env) -> Value:
    """The `rest` of `{ a, ...rest }`, where `pattern` is that name."""
    entries = pattern.parent.parent.children[:-1]
    taken = [(entry.children[0] if entry.children else entry).key for entry in entries]
    if isinstance(whole, Input):
        return whole.part(without=(*whole.without, *taken))
    whole = either(less_empty_fallback(options(present(whole))))
    is_computed = any(key.startswith("[") for key in taken)
    if not isinstance(whole, Struct) or not is_spelled_out(whole) or is_computed:
        return Unknown(pattern)
    members = {name: one for name, one in whole.members.items() if name not in taken}
    return _with_writes(Struct(members, whole.closed, pattern), pattern, env)


def constructed(made: Class, call: Code, arguments: Sequence[Lazy]) -> Class:
    """With the paths that its constructor is given, such as a client's base."""
    written, own, bound = calls.arguments_of(call), constructor_of(made.declaration), {}
    for index, parameter in enumerate(calls.parameter_list(own) if own else ()):
        code = written[index] if index < len(written) else parameter.field("value")
        if code and code.kind in _MAY_BE_TEXT:
            load = arguments[index] if index < len(written) else evaluate.later(code, made.env)
            if _is_a_path(load()):
                bound[parameter] = load
    return Class(made.declaration, made.env.inner(bound)) if bound else made


def as_base(base: Class, child: Code, env: Env) -> Class:
    """With the paths that `child` gives to `super`."""
    own = constructor_of(child)
    for call in own.walk(skip=FUNCTIONS) if own else ():
        if call.kind == "call_expression" and call.children[0].kind == "super":
            return constructed(base, call, calls.given(call, env))
    return base


def constructor_of(declaration: Code) -> Code | None:
    entries = declaration.children[-1].children
    names = filter(None, (one.field("name") for one in entries))
    return next((name.parent for name in names if name.raw == b"constructor"), None)


def kept(write: Code, env: Env) -> Value:
    """What `this.name = …` in a constructor stands for. A path stays, unless it is set again."""
    value = evaluate.evaluate(write, env)
    is_once = write.module.data.count(write.children[0].raw + b" =") == 1
    return value if is_once and _is_a_path(value) else objects.widened(value)


def _is_a_path(value: Value) -> bool:
    return any(isinstance(one, Const) and str(one.value)[:1] == "/" for one in options(value))
