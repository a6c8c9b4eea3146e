"""What JavaScript's own functions and methods do with what they are given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from edge_sync.infer import calls, evaluate, objects, types
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Distinct,
    Env,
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
    either,
    options,
    ready,
    text_of,
    unknown,
)
from edge_sync.syntax.code import Code

# For each method of an array, the parameters of its callback that are given an item.
GIVES_ITEMS = {
    **dict.fromkeys("map flatMap forEach filter find findLast findIndex some every".split(), (0,)),
    **dict.fromkeys(("reduce", "reduceRight"), (1,)),
    **dict.fromkeys(("sort", "toSorted"), (0, 1)),
}
_MAPS = ("Map", "ReadonlyMap")
_KEEP_ITEMS = frozenset("filter slice sort toSorted reverse toReversed".split())
_PICK_ITEM = frozenset("find findLast at pop shift".split())


def call_result(made: Foreign) -> Value | None:
    name = f"{made.owner.name}.{made.name}" if made.owner else made.name
    if name == "Array.from" and (
        len(made.arguments or ()) > 1 or isinstance(made.argument(0), Struct)
    ):
        return Items([], unknown)  # of what a callback makes, or of a length
    read = _RESULTS.get(name)
    return read(made.argument(0)) if read else None


def _listed(each: Callable[[Member], Lazy], first: Value) -> Value | None:
    if not isinstance(first, Struct):
        return None
    if first.rest and not first.members:
        return Items([], each(Member(HOLE, None, first.rest)))
    whole = first.closed or (first.code is not None and first.code.kind == "object")
    return Items([each(one) for one in first.members.values()], None if whole else unknown)


def _key(one: Member) -> Lazy:
    return ready(Const(one.name, one.code))


def _same(first: Value) -> Value | None:
    return None if isinstance(first, Unknown) else first


def _collected(made: type[Items], first: Value) -> Value | None:
    """The items of `first`, as an array or as a set."""
    if all(isinstance(one, Const | Primitive | Unknown) for one in options(first)):
        return None
    return either((_as_items(made, one) for one in options(first)), first.code)


def _as_items(made: type[Items], value: Value) -> Value:
    if isinstance(value, Items):
        return made(value.known, value.rest, value.code)
    if isinstance(value, Foreign) and not value.package:
        return made([], value.types[0] if value.name == "Set" and value.types else unknown)
    return value


def _all_awaited(first: Value) -> Value | None:
    if not isinstance(first, Items):
        return None
    rest = partial(_awaited, first.rest) if first.rest else None
    return Items([partial(_awaited, load) for load in first.known], rest)


def _awaited(load: Lazy) -> Value:
    return types.awaited(load())


def _converted(first: Value, cast: str = "") -> Value | None:
    if not isinstance(first, Input):
        return None
    return Input(first.path, True, cast if first.cast or not first.checked else "")


def _as_text(first: Value) -> Value | None:
    return first if text_of(first) else _converted(first, "string")


_RESULTS: dict[str, Callable[[Value], Value | None]] = {
    **dict.fromkeys(("Object.freeze", "structuredClone"), _same),
    "Array.from": partial(_collected, Items),
    "Set": partial(_collected, Distinct),
    **dict.fromkeys(("Boolean", "JSON.parse", "Date.parse"), _converted),
    "Number": partial(_converted, cast="number"),
    **dict.fromkeys(("String", "encodeURIComponent"), _as_text),
    "Promise.resolve": _same,
    "Promise.all": _all_awaited,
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
    if (name, len(arguments)) in (("trim", 0), ("toString", 0)):
        return _text_method(receiver, name)
    if name in ("then", "catch", "finally") and arguments:
        return _settled(receiver, name, arguments)
    if any(isinstance(one, Items) for one in options(receiver)):
        return _array_method(receiver, name, arguments, call)
    return _map_method(receiver, name) or _of_unknown_items(receiver, name, arguments, call)


def _of_unknown_items(
    receiver: Value, name: str, arguments: Sequence[Lazy], call: Code
) -> Value | None:
    """Rows that are mapped to new objects."""
    callback = arguments[0]() if name == "map" and arguments and _may_be_rows(receiver) else None
    if not isinstance(callback, Function) or not callback.code:
        return None
    made = [code.unwrapped().kind for code in calls.return_expressions(callback.code)]
    if made != ["object"] or _is_added_to(call, callback.env):
        return None
    return Items([], cache(partial(calls.returned, callback, [unknown] * 3)))


def _is_added_to(call: Code, env: Env) -> bool:
    from edge_sync.infer.flow import is_changed  # which is built on this module

    return call.parent.kind == "variable_declarator" and is_changed(call.parent.children[0], env)


def _may_be_rows(value: Value) -> bool:
    """A library's own objects may have a `map` too, but what it fetches is data."""
    if isinstance(value, Foreign):
        return any(one.code and one.code.enclosing(("await_expression",)) for one in value.chain)
    return isinstance(value, Unknown | Primitive | Input)


def _text_method(receiver: Value, name: str) -> Value | None:
    text = text_of(receiver)
    if text is not None and name == "trim":
        return Const(text.strip(), receiver.code)
    return _converted(receiver, "string")


def promised(value: Value) -> Value | None:
    """The data that a promise stands for. One of a library's is left to its plug-in."""
    value = types.awaited(value)
    each = options(value)
    is_data = any(isinstance(one, Struct | Items) for one in each)
    return value if is_data and not any(isinstance(one, Foreign) for one in each) else None


def _settled(receiver: Value, name: str, arguments: Sequence[Lazy]) -> Value | None:
    value, callback = promised(receiver), arguments[0]()
    if value is None and name == "then" and len(arguments) == 1:
        return _opened_later(receiver, callback)
    if value is None or name == "finally":
        return value
    if not isinstance(callback, Function) or len(arguments) > 1:
        return UNKNOWN
    if name == "then":
        return calls.returned(callback, [ready(value)])
    return either([value, calls.returned(callback, [unknown])])


def _opened_later(receiver: Value, callback: Value) -> Value | None:
    """What a package gives once something else is done, such as a database that is opened."""
    if isinstance(receiver, Foreign) or not isinstance(callback, Function):
        return None
    made = calls.returned(callback, [unknown])
    return made if isinstance(made, Foreign) and made.package else None


def _map_method(receiver: Value, name: str) -> Value | None:
    if not isinstance(receiver, Foreign) or receiver.package or receiver.name not in _MAPS:
        return None
    if len(receiver.types) != 2 or name not in ("get", "values"):
        return None
    if name == "values":
        return Items([], receiver.types[1])
    return either([receiver.types[1](), Primitive("undefined")])


def _array_method(receiver: Value, name: str, arguments: Sequence[Lazy], call: Code) -> Value:
    if name in _PICK_ITEM:
        return objects.element(receiver)
    if name == "concat":
        parts = [ready(receiver), *arguments]
        return Items([], lambda: either(objects.element(load()) for load in parts))
    if name in _KEEP_ITEMS:
        return Items([], partial(objects.element, receiver))
    if isinstance(receiver, Items) and not receiver.rest:
        return _each_item(receiver, name, arguments[0]() if arguments else Const(","), call)
    if name == "map" and arguments and isinstance(callback := arguments[0](), Function):
        item = partial(objects.element, receiver)
        return Items([], cache(partial(calls.returned, callback, [item, unknown, unknown])))
    return Primitive("any")


def _each_item(receiver: Items, name: str, first: Value, call: Code) -> Value:
    if name == "map" and isinstance(first, Function):
        return Items([partial(calls.returned, first, [load]) for load in receiver.known])
    if name == "join":
        grows = calls.callee_of(call).raw.removesuffix(b"join") + b"push(" in call.module.data
        loads = [*receiver.known, unknown] if grows else receiver.known
        parts = [part for load in loads for part in (first, load())]
        return evaluate.concatenate(parts[1:], call)
    return Primitive("any")
