"""`z.infer<typeof Schema>`: the type that a Zod schema stands for, with its checks as JSDoc."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial

from edge_sync.infer.types import operators
from edge_sync.infer.types.intersections import intersection
from edge_sync.infer.types.values import ArrayType, Shape, defined, is_a, noted, reshaped, union
from edge_sync.infer.values import (
    HOLE,
    Const,
    Foreign,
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
)
from edge_sync.syntax.jsdoc import Doc, Tag

_SIDES = {"infer": False, "output": False, "TypeOf": False, "input": True}  # whether it is input
_FORMATS = {
    **{name: name for name in ("email", "uuid", "date", "ipv4", "ipv6")},
    "url": "uri",
    "datetime": "date-time",
}
_PRIMITIVES = {
    **{name: name for name in ("string", "number", "boolean", "bigint", "undefined", "never")},
    **dict.fromkeys((*_FORMATS, "cuid", "cuid2", "ulid", "nanoid", "time"), "string"),
    **dict.fromkeys(("any", "unknown"), "unknown"),
    "int": "number",
}
_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "min", "nonpositive": "max"}
_BOUNDS = {
    "number": {
        "min": "minimum", "gte": "minimum", "gt": "exclusiveMinimum", "multipleOf": "multipleOf",
        "max": "maximum", "lte": "maximum", "lt": "exclusiveMaximum",
    },
    "string": {"min": "minLength", "max": "maxLength", "length": "minLength maxLength"},
    "array": {"min": "minItems", "max": "maxItems", "length": "minItems maxItems"},
}  # fmt: skip
_FILLED = ("default", "prefault", "catch")
_OTHER_CHECKS = """
    brand check cuid cuid2 describe endsWith finite includes int length loose meta nanoid nonempty
    passthrough readonly refine regex safe startsWith strict strip superRefine time toLowerCase
    toUpperCase trim ulid
"""
_KEEP_THE_TYPE = {*_FORMATS, *_SIGNS, *_BOUNDS["number"], *_FILLED, *_OTHER_CHECKS.split()}


def inferred(name: Foreign, arguments: list[Lazy]) -> Value | None:
    """None where `name` is not `z.infer` or its kin."""
    if name.name in _SIDES and _is_zod(name) and len(arguments) == 1:
        return _type(arguments[0], _SIDES[name.name])
    return None


def _is_zod(value: Foreign) -> bool:
    return value.package.partition("/")[0] == "zod"


def _as_call(value: Value | None) -> Foreign | None:
    is_call = isinstance(value, Foreign) and _is_zod(value) and value.arguments is not None
    return value if is_call and isinstance(value, Foreign) else None


def _argument(call: Foreign, index: int = 0) -> Value:
    given = call.arguments or ()
    return given[index]() if index < len(given) else Unknown(call.code)


def _type(load: Lazy, is_input: bool) -> Value:
    if (call := _as_call(schema := load())) is None:
        return schema if isinstance(schema, Unknown) else Unknown(schema.code)
    read = partial(_type, is_input=is_input)
    if owner := _as_call(call.owner):
        value = _changed(read(ready(owner)), call, is_input)
    else:
        value = _built(call, read) or _holder(call, is_input)
    doc = Doc(_description(call), tuple(_checks(call, value)), call.code)
    return noted(value, doc) if doc.text or doc.tags else value


def _built(call: Foreign, read: Callable[[Lazy], Value]) -> Value | None:
    """What `z.NAME(…)` makes, unless it holds its parts lazily."""
    name, code, first = call.name, call.code, _argument(call)
    if name == "date" and not (call.owner and call.owner.name == "iso"):
        return Foreign("Date", code=code)
    if name in _PRIMITIVES:
        return Primitive(_PRIMITIVES[name], code)
    if name == "null":
        return Const(None, code)
    if name in ("literal", "enum", "nativeEnum"):
        values = _listed(first)
        is_known = all(isinstance(v, Const) and HOLE not in str(v.value) for v in values)
        return union(values, code) if is_known else None
    if name in ("union", "discriminatedUnion"):
        listed = _listed(_argument(call, name != "union"))
        return union((read(ready(one)) for one in listed), code)
    if name == "intersection":
        return intersection(list(map(read, call.arguments or ())), code)
    return None


def _holder(call: Foreign, is_input: bool) -> Value:
    parts: list[Lazy] = [partial(_type, load, is_input) for load in call.arguments or ()]
    name, code, first = call.name, call.code, _argument(call)
    if name in ("object", "strictObject", "looseObject"):
        return _object(first, is_input)
    if name == "array" and parts:
        return ArrayType([], parts[0], code)
    if name == "set":
        return Foreign("Set", types=parts[:1], code=code)
    if name == "tuple" and isinstance(first, Items) and not first.rest and len(parts) == 1:
        return ArrayType([partial(_type, load, is_input) for load in first.known], None, code)
    if name == "record" and parts and code:
        key = parts[0]() if len(parts) > 1 else Primitive("string")
        # Zod 3 and Zod 4 differ on whether each key of an enum must be there.
        if is_a(key, "string", "number"):
            return operators.with_keys({}, [(key, parts[len(parts) > 1])], code)
    if name in ("optional", "nullable", "nullish") and parts:
        return _changed(parts[0](), call, is_input)
    return Unknown(code)


def _listed(value: Value) -> list[Value]:
    if isinstance(value, Items) and not value.rest:
        return [load() for load in value.known]
    if isinstance(value, Struct) and value.closed:
        return [one.load() for one in value.members.values()]
    return [value]


def _object(written: Value, is_input: bool) -> Value:
    if not isinstance(written, Struct) or not written.closed:
        return Unknown(written.code)
    members = {
        name: Member(
            name, one.code, partial(_type, one.load, is_input), _is_optional(one.load(), is_input)
        )
        for name, one in written.members.items()
    }
    return Shape(members, written.code)


def _is_optional(schema: Value | None, is_input: bool) -> bool:
    """Told from the calls alone, as a member's type may hold the object itself."""
    call = _as_call(schema)
    if call is None or call.name == "array":
        return False
    if call.name in _FILLED:
        return is_input
    return call.name in ("optional", "nullish") or _is_optional(call.owner, is_input)


def _changed(value: Value, call: Foreign, is_input: bool) -> Value:
    """What a method makes of the schema that it is called on."""
    name, code = call.name, call.code
    other = partial(_type, partial(_argument, call), is_input)
    if isinstance(value, Unknown):
        return value
    if name in ("optional", "nullable", "nullish"):
        absent = [Primitive("undefined", code)] * (name != "nullable")
        return union([value, *absent, *[Const(None, code)] * (name != "optional")], code)
    if name in ("default", "prefault"):
        return union((one for one in options(value) if not is_a(one, "undefined")), code)
    if name in _KEEP_THE_TYPE or (is_input and name in ("transform", "pipe")):
        return value
    if name == "array":
        return ArrayType([], ready(value), code)
    if name in ("or", "and"):
        return (
            union([value, other()], code) if name == "or" else intersection([value, other()], code)
        )
    if isinstance(value, Shape) and name in ("extend", "safeExtend", "merge"):
        more = other() if name == "merge" else _object(_argument(call), is_input)
        return reshaped(value, value.members | more.members) if isinstance(more, Shape) else more
    return (isinstance(value, Shape) and _masked(value, call)) or Unknown(code)


def _masked(shape: Shape, call: Foreign) -> Value | None:
    """`pick`, `omit`, `partial` and `required`, which may name the members that they are for."""
    mask = _argument(call) if call.arguments else shape
    if not isinstance(mask, Struct) or not mask.closed:
        return None
    if call.name in ("pick", "omit"):
        kept = (n for n in shape.members if (n in mask.members) == (call.name == "pick"))
        return reshaped(shape, {name: shape.members[name] for name in kept})
    if call.name not in ("partial", "required"):
        return None
    marked = {
        name: one._replace(optional=True)
        if call.name == "partial"
        else one._replace(optional=False, load=partial(defined, one.load))
        for name, one in shape.members.items()
        if name in mask.members
    }
    return reshaped(shape, shape.members | marked)


def _description(call: Foreign) -> str:
    given = _argument(call) if call.name in ("describe", "meta") else None
    if isinstance(given, Struct) and "description" in given.members:
        given = given.members["description"].load()
    return (text_of(given) if given else None) or ""


def _checks(call: Foreign, value: Value) -> Iterator[Tag]:
    """Those that JSON Schema can state."""
    name, given = call.name, _argument(call)
    kind = "array" if isinstance(value, Items) else getattr(value, "name", "")
    known = isinstance(given, Const) and HOLE not in str(given.value)
    text = json.dumps(given.value) if known and isinstance(given, Const) else ""
    if name in _SIGNS or name == "nonempty":
        name, text = _SIGNS.get(name, "min"), "0" if name in _SIGNS else "1"
    if text:
        yield from (Tag(tag, text) for tag in _BOUNDS.get(kind, {}).get(name, "").split())
    if text and name in ("default", "prefault"):
        yield Tag("default", text)
    elif name == "int":
        yield Tag("integer", "")
    elif kind == "string" and name in _FORMATS:
        yield Tag("format", _FORMATS[name])
    elif name == "regex" and given.code and given.code.kind == "regex":
        source, _, flags = given.code.text[1:].rpartition("/")
        yield from [Tag("pattern", f"`{source}`")] * (not flags.strip("gu"))
