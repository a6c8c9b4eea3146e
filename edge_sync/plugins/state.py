"""Ways to hold a value that several libraries share: state, refs and contexts."""

from __future__ import annotations

from copy import copy
from functools import cache, partial

from edge_sync.infer import calls, classes, objects, types
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    UNKNOWN,
    Class,
    Env,
    Foreign,
    Function,
    Lazy,
    Member,
    Missing,
    Struct,
    Unknown,
    Value,
    either,
    present,
    unknown,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import references

_PROVIDE = ("provide", "setContext")


def same(call: Foreign, env: Env) -> Value | None:
    """It gives back its argument, or something that works as that does."""
    first = call.argument(0)
    return None if isinstance(first, Unknown) else first


def held(call: Foreign, env: Env) -> Value:
    """State that starts as the argument, and may change."""
    return _changing(call.argument(0), call)


def initialised(call: Foreign, index: int) -> Value:
    """State that starts as an argument, or as its result if that is a function."""
    first = call.argument(index)
    return _changing(calls.returned(first, []) if isinstance(first, Function) else first, call)


def _changing(first: Value, call: Foreign) -> Value:
    return types.annotated(objects.widened(first), call.types[0] if call.types else unknown)


def provided(call: Foreign, env: Env) -> Value:
    """What is injected for a class, a typed key or a context."""
    key = call.argument(0)
    if isinstance(key, Class):
        return classes.of_class(key)
    if isinstance(key, Missing):
        return key
    generics = call.types or (key.types if isinstance(key, Foreign) else ())
    given = cache(partial(_provided_for, key, env.root))
    if generics:
        return _with_bodies(generics[0](), given)
    # A package's class stands for its instance, as it does in a type.
    return key if isinstance(key, Foreign) and key.arguments is None else objects.widened(given())


def _with_bodies(declared: Value, given: Lazy) -> Value:
    """A context's type gives each function's parameters, and its provider the body."""

    def load(member: Member) -> Value:
        holder = given() if isinstance(member.load(), Function) else None
        own = holder.members.get(member.name) if isinstance(holder, Struct) else None
        return types.annotated(own.load() if own else UNKNOWN, member.load)

    shape = copy(present(declared))
    if not isinstance(shape, Struct):
        return declared
    shape.members = {k: one.replace(load=partial(load, one)) for k, one in shape.members.items()}
    return shape


def _provided_for(key: Value, env: Env) -> Value:
    """What `<Key.Provider value>`, `<Key value>` or `provide(key, value)` gives, if one alone."""
    found = []
    for name in calls.mentions(key.code, env) if key.code else ():
        holder = (name.parent if name.parent.text.endswith(".Provider") else name).parent
        if holder.kind == "arguments" and calls.callee_of(holder.parent).text.endswith(_PROVIDE):
            found += holder.children[1:]
        elif holder.kind.startswith("jsx"):
            found += [one.children[-1] for one in holder.children if one.raw.startswith(b"value=")]
    return evaluate(found[0], env) if len(found) == 1 else UNKNOWN


def ref(key: str, call: Foreign, env: Env) -> Value:
    """An object that holds a value under `key`."""
    return box(key, cache(partial(_referenced, call, env)))


def ref_type(key: str, written: Foreign, env: Env) -> Value:
    return box(key, written.types[0])


def box(key: str, load: Lazy) -> Struct:
    return Struct({key: Member("", None, load)}, False, rest=unknown)


def _referenced(call: Foreign, env: Env) -> Value:
    """What a ref starts with, and what its file assigns to it."""
    values = [call.argument(0)] if call.arguments else []
    values += [evaluate(write, env) for write in _writes(call.code)]
    value = present(objects.widened(either(values)))
    return types.annotated(value, call.types[0] if call.types else None)


def _writes(call: Code | None) -> list[Code]:
    is_named = call and call.parent.kind == "variable_declarator"
    name = call.parent.field("name") if call and is_named else None
    if name is None:
        return []
    around = [code.parent.parent for code in references(name)]
    return [c for c in around if c.kind == "assignment_expression" and c.text.startswith(name.text)]
