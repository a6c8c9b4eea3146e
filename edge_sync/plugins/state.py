"""Ways to hold a value that several libraries share: state, refs and contexts."""

from __future__ import annotations

from functools import cache, partial

from edge_sync.infer import calls, objects, types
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
        return objects.of_class(key)
    if isinstance(key, Missing):
        return key
    generics = call.types or (key.types if isinstance(key, Foreign) else ())
    if generics:
        return generics[0]()
    # A package's class stands for its instance, as it does in a type.
    return key if isinstance(key, Foreign) and key.arguments is None else UNKNOWN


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
