"""What JavaScript's own functions and methods do with what they are given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from edge_sync.infer import calls, evaluate, objects
from edge_sync.infer.values import (
    UNKNOWN,
    Const,
    Foreign,
    Function,
    Input,
    Items,
    Lazy,
    Member,
    Primitive,
    Struct,
    Unknown,
    Value,
    options,
    ready,
    text_of,
    unknown,
)
from edge_sync.syntax.code import Code

ITERATORS = frozenset("map flatMap forEach filter find findLast findIndex some every".split())
_KEEP_ITEMS = frozenset("filter slice sort toSorted reverse toReversed concat".split())
_PICK_ITEM = frozenset("find findLast at pop shift".split())


def call_result(made: Foreign) -> Value | None:
    read = _RESULTS.get(f"{made.owner.name}.{made.name}" if made.owner else made.name)
    return read(made.argument(0)) if read else None


def _listed(each: Callable[[Member], Lazy], first: Value) -> Value | None:
    if not isinstance(first, Struct):
        return None
    whole = first.closed or (first.code is not None and first.code.kind == "object")
    return Items([each(one) for one in first.members.values()], None if whole else unknown)


def _key(one: Member) -> Lazy:
    return ready(Const(one.name, one.code))


def _same(first: Value) -> Value | None:
    return None if isinstance(first, Unknown) else first


def _converted(first: Value, cast: str = "") -> Value | None:
    if not isinstance(first, Input):
        return None
    return Input(first.path, True, cast if first.cast or not first.checked else "")


def _as_text(first: Value) -> Value | None:
    return first if text_of(first) else _converted(first, "string")


_RESULTS: dict[str, Callable[[Value], Value | None]] = {
    **dict.fromkeys(("Object.freeze", "Array.from", "Set", "structuredClone"), _same),
    **dict.fromkeys(("Boolean", "JSON.parse", "Date.parse"), _converted),
    "Number": partial(_converted, cast="number"),
    **dict.fromkeys(("String", "encodeURIComponent"), _as_text),
    "Object.keys": partial(_listed, _key),
    "Object.values": partial(_listed, lambda one: one.load),
    "Object.entries": partial(_listed, lambda one: ready(Items([_key(one), one.load]))),
}


def method_result(
    receiver: Value, name: str, arguments: Sequence[Lazy], call: Code
) -> Value | None:
    """What a method of an array, a string or a function gives, where we can tell."""
    if isinstance(receiver, Function) and name == "bind":
        return receiver if len(arguments) == 1 else UNKNOWN
    if name in ("trim", "toString") and not arguments:
        text = text_of(receiver)
        if text is not None and name == "trim":
            return Const(text.strip(), receiver.code)
        return _converted(receiver, "string")
    if any(isinstance(one, Items) for one in options(receiver)):
        return _array_method(receiver, name, arguments, call)
    return None


def _array_method(receiver: Value, name: str, arguments: Sequence[Lazy], call: Code) -> Value:
    if name in _PICK_ITEM:
        return objects.element(receiver)
    if name in _KEEP_ITEMS:
        return Items([], partial(objects.element, receiver))
    if not isinstance(receiver, Items) or receiver.rest:
        return Primitive("any")
    return _each_item(receiver, name, arguments[0]() if arguments else Const(","), call)


def _each_item(receiver: Items, name: str, first: Value, call: Code) -> Value:
    if name == "map" and isinstance(first, Function):
        return Items([partial(calls.returned, first, [load]) for load in receiver.known])
    if name == "join":
        parts = [part for load in receiver.known for part in (first, load())]
        return evaluate.concatenate(parts[1:], call)
    return Primitive("any")
