"""Types made from others: `keyof`, `T[K]`, and mapped, conditional, template and tuple types."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from math import prod

from edge_sync.infer import objects, types
from edge_sync.infer.types.assignability import Inferred, assignable
from edge_sync.infer.types.intersections import intersection
from edge_sync.infer.types.values import (
    MAX_UNION,
    ArrayType,
    Placeholder,
    Shape,
    Text,
    as_array,
    as_shape,
    cases,
    defined,
    is_a,
    noted,
    public,
    spelling,
    union,
)
from edge_sync.infer.values import (
    Choice,
    Const,
    Env,
    Foreign,
    Items,
    Lazy,
    Member,
    Primitive,
    Struct,
    Unknown,
    Value,
    ready,
)
from edge_sync.syntax import jsdoc
from edge_sync.syntax.code import Code, unescape
from edge_sync.syntax.scopes import declarations

_MODIFIERS = {
    "opting_type_annotation": True,
    "adding_type_annotation": True,
    "omitting_type_annotation": False,
}


def keys_of(value: Value, code: Code) -> Value:
    if isinstance(value, Choice):
        return intersection([keys_of(one, code) for one in value.options], code)
    if is_a(value, "any"):
        return union([Primitive("string"), Primitive("number")], code)
    if not isinstance(value, Struct) or (shape := as_shape(value)).unread:
        return Unknown(code)
    return union([*map(_key, public(shape).values()), *([shape.key] if shape.rest else [])], code)


def _key(member: Member) -> Const:
    written = member.code and (member.code.field("name") or member.code.field("key"))
    numeric = written and written.kind == "number" and member.name.isdecimal()
    return Const(int(member.name) if numeric else member.name, member.code)


def lookup(code: Code, env: Env) -> Value:
    if len(code.children) != 2:
        return Unknown(code)
    holder, index = (types.read_type(child, env) for child in code.children)
    return union((indexed(h, i, code, env) for h in cases(holder) for i in cases(index)), code)


def indexed(holder: Value, index: Value, code: Code, env: Env) -> Value:
    known = None
    if isinstance(holder, Struct):
        known = _of_object(holder, index)
    elif isinstance(holder, Items):
        known = _of_array(holder, index, code)
    elif isinstance(holder, Const | Primitive):
        known = holder if is_a(holder, "any") else Unknown(code)
    if known or not isinstance(index, Const):
        return known or Unknown(code)
    return objects.member(holder, spelling(index), code, env).load()


def _of_object(holder: Struct, index: Value) -> Value | None:
    found = holder.members.get(spelling(index)) if isinstance(index, Const) else None
    if found is None:
        return holder.rest() if holder.rest and isinstance(index, Const | Primitive) else None
    value = found.load()
    if found.code and jsdoc.comment_above(found.code):
        value = noted(value, found.code)
    return union([value, Primitive("undefined")]) if found.optional else value


def _of_array(holder: Items, index: Value, code: Code) -> Value | None:
    if is_a(index, "number"):
        return union((load() for load in (*holder.known, holder.rest) if load), code)
    name = spelling(index) if isinstance(index, Const) else ""
    if name == "length":
        fixed = not holder.rest and as_array(holder).least == len(holder.known)
        return Const(len(holder.known)) if fixed else Primitive("number")
    return None if name.isdecimal() else Unknown(code)


def _parameter(code: Code) -> Code | None:
    """The declaration of the type parameter that `code` is, with nothing around it."""
    names = declarations(code) if code.kind == "type_identifier" else []
    owner = names[-1].parent if names else None
    return owner if owner and owner.kind in ("type_parameter", "infer_type") else None


def _for_each(subject: Code, env: Env, read: Callable[[Value, Env], Value], code: Code) -> Value:
    """A type parameter that is a union is taken one case at a time."""
    value, parameter = types.read_type(subject, env), _parameter(subject)
    if parameter is None or (each := cases(value)) == [value]:
        return read(value, env)
    return union((read(one, env.inner({parameter: ready(one)})) for one in each), code)


def conditional(code: Code, env: Env) -> Value:
    if len(code.children) != 4:
        return Unknown(code)
    return _for_each(code.children[0], env, partial(_branch, code), code)


def _branch(code: Code, subject: Value, env: Env) -> Value:
    _, pattern, then, otherwise = code.children
    fits, bound = _match(subject, pattern, env)
    if fits is None:
        return Unknown(code)
    taken = types.read_type(then, env.inner(bound) if bound else env) if fits else None
    if taken and not is_a(subject, "any"):
        return taken
    return union(filter(None, (taken, types.read_type(otherwise, env))), code)


def _match(subject: Value, pattern: Code, env: Env) -> tuple[bool | None, dict[Code, Lazy]]:
    """Whether `subject` extends `pattern`, and what each `infer` in that stands for."""
    inferred: Inferred = {}
    fits = assignable(subject, types.read_type(pattern, env), inferred)
    bound: dict[Code, Lazy] = {}
    for placeholder, values in inferred.items():
        if not placeholder or not fits:
            continue
        found = union(values)
        bound[placeholder] = ready(found)
        if len(placeholder.children) > 1:  # infer T extends U
            fits = assignable(found, types.read_type(placeholder.children[1], env))
            if fits is False and isinstance(found, Const) and found.code is None:
                fits = None  # part of a string, which the compiler may read as a number
    return fits, bound


def mapped(signature: Code, env: Env) -> Value:
    """`{ [K in keyof T]: … }` keeps T's optional marks, and its being an array or a primitive."""
    clause = signature.children[0]
    over = clause.field("type")
    if over is None or signature.field("type") is None:
        return Unknown(signature.parent)
    if over.kind == "index_type_query":
        return _for_each(over.children[0], env, partial(_mapped_over, signature), signature.parent)
    parameter = _parameter(over)
    constraint = parameter.child("constraint") if parameter else None
    query = constraint.child("index_type_query") if constraint else None
    source = types.read_type(query.children[0], env) if query else Unknown()
    return _mapped_keys(signature, types.read_type(over, env), source, env)


def _mapped_over(signature: Code, source: Value, env: Env) -> Value:
    if isinstance(source, Const | Primitive | Foreign):
        return Unknown(signature.parent) if is_a(source, "any", "unknown", "object") else source
    if not isinstance(source, Items):
        return _mapped_keys(signature, keys_of(source, signature.parent), source, env)
    array = as_array(source)
    known = [_entry(signature, Const(str(n)), env) for n in range(len(array.known))]
    rest = _entry(signature, Primitive("number"), env) if array.rest else None
    least = {True: 0, False: len(known), None: array.least}[_optional(signature)]
    return ArrayType(known, rest, signature.parent, least, array.readonly)


def _optional(signature: Code) -> bool | None:
    return _MODIFIERS.get(signature.children[-1].kind)


def _entry(signature: Code, key: Value, env: Env) -> Lazy:
    inner = env.inner({signature.children[0]: ready(key)})
    load = partial(types.read_type, signature.children[-1].children[0], inner)
    return partial(defined, load) if _optional(signature) is False else load


def _mapped_keys(signature: Code, keys: Value, source: Value, env: Env) -> Value:
    clause = signature.children[0]
    alias = clause.field("alias")
    members: dict[str, Member] = {}
    open_keys: list[tuple[Value, Lazy]] = []
    for key in cases(keys):
        load = _entry(signature, key, env)
        names = types.read_type(alias, env.inner({clause: ready(key)})) if alias else key
        for name in cases(names):
            if not isinstance(name, Const):
                open_keys.append((name, load))
            elif alias and spelling(name) in members:
                return Unknown(signature.parent)
            else:
                home, optional = _carried_over(signature, source, key)
                members[spelling(name)] = Member(spelling(name), home, load, optional)
    return with_keys(members, open_keys, signature.parent)


def _carried_over(signature: Code, source: Value, key: Value) -> tuple[Code | None, bool]:
    """The declaration that documents a mapped member, and whether the member is optional."""
    forced, original = _optional(signature), None
    if isinstance(source, Struct) and isinstance(key, Const):
        original = source.members.get(spelling(key))
    if original is None:
        return None, bool(forced)
    # A member's JSDoc describes its type, so it goes along only where the type does.
    same_values = any(code.kind == "lookup_type" for code in signature.children[-1].walk())
    return original.code if same_values else None, original.optional if forced is None else forced


def with_keys(members: dict[str, Member], keys: list[tuple[Value, Lazy]], code: Code) -> Shape:
    """An object type with index signatures. The one for strings covers those for numbers."""
    keys = [(key, load) for key, load in keys if not is_a(key, "symbol")]
    keys = [one for one in keys if is_a(one[0], "string", "any") and not isinstance(one[0], Text)][
        :1
    ] or keys
    if not keys:
        return Shape(members, code)
    key, load = keys[0]
    unread = Unknown(code) if len(keys) > 1 else None if isinstance(key, Primitive) else key
    return Shape(members, code, load, key, unread)


def template(code: Code, env: Env) -> Value:
    parts: list[list[Value]] = []
    data, position = code.module.data, code.start + 1
    for child in code.children:
        if child.kind == "template_type" and child.children:
            parts.append([Const(unescape(data[position : child.start].decode(errors="replace")))])
            parts.append(cases(types.read_type(child.children[0], env)))
            position = child.end
    parts.append([Const(unescape(data[position : code.end - 1].decode(errors="replace")))])
    if prod(map(len, parts)) > MAX_UNION:
        return Unknown(code)
    return union((_joined(choice, code) for choice in product(*parts)), code)


def _joined(values: tuple[Value, ...], code: Code) -> Value:
    parts: list[str | Value] = []
    for value in values:
        if isinstance(value, Const):
            parts.append(spelling(value))
        elif isinstance(value, Text):
            parts += value.parts
        elif is_a(value, "undefined"):
            parts.append("undefined")
        elif isinstance(value, Placeholder) or is_a(value, "string", "number", "bigint", "any"):
            parts.append(value)
        else:
            return Unknown(code)
    texts = [part for part in parts if isinstance(part, str)]
    return Const("".join(texts), code) if len(texts) == len(parts) else Text(parts, code)


def tuple_type(code: Code, env: Env) -> Value:
    known: list[Lazy] = []
    rest: Lazy | None = None
    least = 0
    for entry in code.children:
        load = partial(types.read_type, _item_type(entry), env)
        if rest:
            return Unknown(code)  # JSON Schema counts items from the start only
        if not _is_spread(entry):
            known.append(load)
            least = least if entry.kind.startswith("optional") else len(known)
        elif _stands_for_any_items(spread := load()):
            rest = load
        elif isinstance(spread, Items):
            least = len(known) + as_array(spread).least if as_array(spread).least else least
            known, rest = [*known, *spread.known], spread.rest
        else:
            return Unknown(code)
    if len(known) > MAX_UNION:
        return Unknown(code)
    return ArrayType(known, rest, code, least, is_readonly(code))


def _item_type(entry: Code) -> Code:
    if entry.kind in ("rest_type", "optional_type"):
        return entry.children[0]
    return (entry.field("type") if "parameter" in entry.kind else None) or entry


def _is_spread(entry: Code) -> bool:
    return entry.kind == "rest_type" or entry.child("rest_pattern") is not None


def _stands_for_any_items(spread: Value) -> bool:
    return isinstance(spread, Placeholder) or is_a(spread, "any")


def is_readonly(array: Code) -> bool:
    # The grammar gives `readonly` the whole of `readonly A[] | B`.
    marked = array.enclosing(("readonly_type",))
    return bool(marked and marked.children[0].start == array.start)
