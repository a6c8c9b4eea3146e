"""The generic types that TypeScript declares itself: `Partial`, `Record` and the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from edge_sync.infer import foreign, types
from edge_sync.infer.types import inference, operators
from edge_sync.infer.types.assignability import assignable
from edge_sync.infer.types.values import (
    ArrayType,
    Shape,
    as_array,
    as_shape,
    cases,
    defined,
    is_a,
    public,
    reshaped,
    spelling,
    union,
)
from edge_sync.infer.values import (
    Choice,
    Class,
    Const,
    Foreign,
    Function,
    Items,
    Lazy,
    Member,
    Primitive,
    Struct,
    Unknown,
    Value,
    is_nothing,
    options,
)
from edge_sync.syntax.code import Code


def utility(name: str, arguments: Sequence[Lazy], code: Code) -> Value | None:
    """None where `name` is no such type, or its argument is a package's."""
    count, read = _UTILITIES.get(name, (0, None))
    return read(code, *arguments) if read and len(arguments) == count else None


def is_utility(value: Foreign) -> bool:
    return not value.package and value.name in _UTILITIES


def _marked(optional: bool, code: Code, whole: Lazy) -> Value | None:
    def mark(value: Value) -> Value:
        if isinstance(value, Items):
            least = 0 if optional else len(value.known)
            return ArrayType(value.known, value.rest, code, least, as_array(value).readonly)
        if not isinstance(value, Struct):
            return value
        members = {
            name: one.replace(
                optional=optional,
                load=partial(defined, one.load) if one.optional and not optional else one.load,
            )
            for name, one in public(value).items()
        }
        return reshaped(value, members)

    return union(map(mark, options(whole())), code)


def _common(value: Value, code: Code) -> Shape | None:
    """An object type, or the members that a union of them shares."""
    shapes = [as_shape(one) for one in options(value) if isinstance(one, Struct)]
    if len(shapes) != len(options(value)):
        return None
    if not isinstance(value, Choice):
        return shapes[0]
    is_closed = all(shape.closed for shape in shapes)
    return Shape(_shared_members(shapes), code, unread=None if is_closed else Unknown(code))


def _shared_members(shapes: list[Shape]) -> dict[str, Member]:
    members = {}
    for name, first in shapes[0].members.items():
        each = [shape.members[name] for shape in shapes if name in shape.members]
        if len(each) == len(shapes):
            load = partial(_any_of, *(one.load for one in each))
            members[name] = first.replace(load=load, optional=any(one.optional for one in each))
    return members


def _any_of(*loads: Lazy) -> Value:
    return union(load() for load in loads)


def _names(keys: Value) -> list[str] | None:
    found = [spelling(one) for one in cases(keys) if isinstance(one, Const)]
    return found if len(found) == len(cases(keys)) else None


def _pick(code: Code, whole: Lazy, chosen: Lazy) -> Value | None:
    shape, names = _common(whole(), code), _names(chosen())
    if shape is None or names is None:
        return None
    members = {name: one for name, one in shape.members.items() if name in names}
    if shape.rest and not shape.unread:
        members |= {name: Member(name, None, shape.rest) for name in names if name not in members}
    unread = None if members.keys() >= set(names) else shape.unread
    return Shape(members, shape.code, unread=unread)


def _omit(code: Code, whole: Lazy, chosen: Lazy) -> Value | None:
    shape, names = _common(whole(), code), _names(chosen())
    if shape is None or names is None:
        return None
    if shape.rest and type(shape.key) is Primitive and shape.key.name == "string":
        return reshaped(shape, {})  # `string` swallows the other keys
    return reshaped(shape, {name: one for name, one in public(shape).items() if name not in names})


def _record(code: Code, index: Lazy, item: Lazy) -> Value:
    keys = cases(index())
    names = (spelling(key) for key in keys if isinstance(key, Const))
    others = [(key, item) for key in keys if not isinstance(key, Const)]
    return operators.with_keys({name: Member(name, None, item) for name in names}, others, code)


def _filtered(keep: bool, code: Code, whole: Lazy, wanted: Lazy) -> Value:
    each, target = cases(whole()), wanted()
    if any(is_a(one, "any") for one in each):
        return whole()
    answers = [assignable(one, target) for one in each]
    if None in answers:
        return Unknown(code)
    return union((one for one, fits in zip(each, answers, strict=True) if fits == keep), code)


def _present(code: Code, whole: Lazy) -> Value:
    return union((one for one in options(whole()) if not is_nothing(one)), code)


def _cased(change: Callable[[str], str], code: Code, text: Lazy) -> Value:
    # A schema cannot say "any string in capitals".
    return union(
        (
            Const(change(one.value), code)
            if isinstance(one, Const) and isinstance(one.value, str)
            else Unknown(code)
            for one in cases(text())
        ),
        code,
    )


def _return_type(code: Code, function: Lazy) -> Value:
    value = function()
    if isinstance(value, Function):
        return inference.result_type(value)
    if isinstance(value, Foreign) and value.arguments is None and value.root.env:
        return foreign.call_result(value, [], [], code, value.root.env)  # a method of what was made
    return value if isinstance(value, Unknown | Foreign) else Unknown(code)


def _parameters(code: Code, function: Lazy) -> Value:
    value = function()
    if not isinstance(value, Function) or value.parameters is None:
        return Unknown(code)
    known: list[Lazy] = []
    least, rest = 0, None
    for one in value.parameters:
        if not one.rest:
            known.append(partial(inference.parameter_type, one, value.env))
            least = least if one.optional else len(known)
        elif isinstance(spread := one.type(), Items) and not spread.known:
            rest = spread.rest
        else:
            return Unknown(code)
    return ArrayType(known, rest, code, least)


def _instance(code: Code, made: Lazy) -> Value | None:
    value = made()
    return inference.class_type(value.declaration, value.env) if isinstance(value, Class) else None


def _property_key(code: Code) -> Value:
    return union([Primitive("string", code), Primitive("number", code)], code)


# How many arguments each takes, and its reader.
_UTILITIES: dict[str, tuple[int, Callable[..., Value | None]]] = {
    "Array": (1, lambda code, item: ArrayType([], item, code)),
    "ReadonlyArray": (1, lambda code, item: ArrayType([], item, code, readonly=True)),
    **dict.fromkeys(("Readonly", "NoInfer"), (1, lambda code, whole: whole())),
    "NonNullable": (1, _present),
    "Awaited": (1, lambda code, whole: types.awaited(whole())),
    "Partial": (1, partial(_marked, True)),
    "Required": (1, partial(_marked, False)),
    "Pick": (2, _pick),
    "Omit": (2, _omit),
    "Record": (2, _record),
    "Extract": (2, partial(_filtered, True)),
    "Exclude": (2, partial(_filtered, False)),
    "ReturnType": (1, _return_type),
    "Parameters": (1, _parameters),
    "InstanceType": (1, _instance),
    "PropertyKey": (0, _property_key),
    "Uppercase": (1, partial(_cased, str.upper)),
    "Lowercase": (1, partial(_cased, str.lower)),
    "Capitalize": (1, partial(_cased, lambda text: text[:1].upper() + text[1:])),
    "Uncapitalize": (1, partial(_cased, lambda text: text[:1].lower() + text[1:])),
}
