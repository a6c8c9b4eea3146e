"""TypeScript's types to values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from edge_sync.infer import bindings, calls, evaluate, objects
from edge_sync.infer.types import inference, operators, references
from edge_sync.infer.types.intersections import extended, intersection
from edge_sync.infer.types.values import ArrayType, Placeholder, Shape, union
from edge_sync.infer.values import (
    Choice,
    Class,
    Const,
    Distinct,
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
    unknown,
)
from edge_sync.syntax.code import Code

_MAX_STEPS = 20_000


def read_type(code: Code | None, env: Env) -> Value:
    if code is None:
        return Unknown()
    progress = env.progress
    # Generic types can compute for ever without going deep.
    progress.type_steps = progress.type_steps + 1 if progress.depth else 0
    if progress.type_steps > _MAX_STEPS:
        return Unknown(code)
    return evaluate.remembered(code, env, _READERS.get(code.kind, lambda code, env: Unknown(code)))


def declared_type(names: list[Code], env: Env, arguments: Sequence[Lazy] = ()) -> Value:
    """The type that `names` declare: one name, or several for a merged interface."""
    return references.declared(names, env, arguments)


def annotation(declaration: Code, env: Env) -> Lazy | None:
    written = declaration.field("type")
    return partial(read_type, written, env) if written else None


def annotated(value: Value, declared: Lazy | None) -> Value:
    """A value as seen through its declared type: the value's own parts, on the type's terms."""
    if declared is None or isinstance(value, Input | Missing):
        return value
    if isinstance(value, Choice):
        return either(annotated(option, declared) for option in value.options)
    if isinstance(value, Items) and value.known:
        item = partial(_item_type, declared)
        made = Distinct if isinstance(value, Distinct) else Items
        known = [partial(_annotated, load, item) for load in value.known]
        return made(known, value.rest, value.code)
    if isinstance(value, Const) and value.value is not None:
        return value
    return _on_terms_of(value, declared)


def _on_terms_of(value: Value, declared: Lazy) -> Value:
    wanted = present(declared())
    if isinstance(value, Struct):
        return _through(value, wanted)
    if isinstance(value, Function):
        if isinstance(wanted, Function):
            return Function(value.code, value.env, wanted.parameters, wanted.exact)
        return Function(value.code, value.env, value.parameters, False)
    vague = isinstance(wanted, Unknown | Foreign) or objects.is_untyped(wanted)
    return (
        value if vague and isinstance(value, Foreign | Class | bindings.Namespace) else declared()
    )


def _annotated(load: Lazy, declared: Lazy) -> Value:
    return annotated(load(), declared)


def _item_type(declared: Lazy) -> Value:
    return objects.element(declared())


def _through(value: Struct, wanted: Value) -> Struct:
    shape = wanted if isinstance(wanted, Struct) else Struct({}, False)
    members = {
        name: Member(one.name, one.code, one.load, True, one.guessed)
        for name, one in shape.members.items()
    }
    for name, one in value.members.items():
        declared = shape.members[name].load if name in shape.members else shape.rest or unknown
        load = partial(_annotated, one.load, declared)
        members[name] = Member(one.name, one.code, load, one.optional, one.guessed)
    struct = Struct(members, value.closed and shape.closed, value.code, shape.rest)
    struct.env = value.env
    return struct


def awaited(value: Value) -> Value:
    return either(
        one.types[0]() if isinstance(one, Foreign) and one.name == "Promise" and one.types else one
        for one in options(value)
    )


def type_arguments(code: Code, env: Env) -> list[Lazy]:
    listed = code.field("type_arguments")
    return [partial(read_type, one, env) for one in listed.children] if listed else []


def generic(declaration: Code, arguments: Sequence[Lazy], env: Env) -> Env:
    """The environment in which a declaration's type parameters are `arguments`."""
    listed = declaration.field("type_parameters")
    if listed is None:
        return env
    inner = env.inner({})
    for index, parameter in enumerate(listed.children):
        if index < len(arguments):
            inner.bound[parameter] = arguments[index]
        elif default := parameter.field("value"):
            inner.bound[parameter] = partial(read_type, default.children[0], inner)
    return inner


def index_signatures(body: Code, env: Env) -> list[tuple[Value, Lazy]]:
    return [
        (key, annotation(entry, env) or unknown)
        for entry in body.children
        if entry.kind == "index_signature"
        for key in options(read_type(entry.field("index_type"), env))
    ]


def _object(code: Code, env: Env) -> Value:
    members: dict[str, Member] = {}
    unread: list[Value] = [Unknown(code)] if code.node.has_error else []
    for entry in code.children:
        if entry.kind == "index_signature":
            if entry.child("mapped_type_clause"):
                return unread[0] if unread else operators.mapped(entry, env)
        elif (name := objects.key_of(entry.field("name"), env)) is None:
            unread.append(Unknown(entry))
        elif not (entry.has("set") and name in members):
            load = _member(entry, env, name in members)
            members[name] = Member(name, entry, load, entry.has("?"))
    shape = operators.with_keys(members, index_signatures(code, env), code)
    return Shape(members, code, shape.rest, shape.key, next(iter(unread), shape.unread))


def _member(entry: Code, env: Env, repeated: bool) -> Lazy:
    if entry.kind != "method_signature" or entry.has("set"):
        return annotation(entry, env) or partial(Unknown, entry)
    if entry.has("get"):
        return partial(read_type, entry.field("return_type"), env)
    if repeated:
        return ready(Function(entry, env, None, False))
    return partial(calls.function, entry, env)


def _interface(code: Code, env: Env) -> Value:
    bases = code.child("extends_type_clause")
    parts = [*(bases.children if bases else ()), code.field("body")]
    return extended([read_type(part, env) for part in parts], code)


def _operands(code: Code) -> list[Code]:
    """Of `a | b | c`, which the grammar nests to the left."""
    found, kind = [], code.kind
    while code.kind == kind and code.children:
        found += code.children[:0:-1]
        code = code.children[0]
    return [code, *reversed(found)]


def _read_operands(code: Code, env: Env) -> list[Value]:
    return [read_type(operand, env) for operand in _operands(code)]


def _first(code: Code, env: Env) -> Value:
    return read_type(code.children[0], env) if code.children else Unknown(code)


def _array(code: Code, env: Env) -> Value:
    return ArrayType([], partial(_first, code, env), code, readonly=operators.is_readonly(code))


def _literal(code: Code, env: Env) -> Value:
    value = evaluate.evaluate(code.children[0], env)
    return value if isinstance(value, Const) or is_nothing(value) else Unknown(code)


def _infer(code: Code, env: Env) -> Value:
    return Placeholder(code)


_READERS: dict[str, Callable[[Code, Env], Value]] = {
    **dict.fromkeys(
        ("type_identifier", "nested_type_identifier", "generic_type", "member_expression"),
        lambda code, env: references.read(code, env),
    ),
    **dict.fromkeys(("type_annotation", "parenthesized_type", "readonly_type"), _first),
    **dict.fromkeys(("object_type", "interface_body"), _object),
    "interface_declaration": _interface,
    "predefined_type": lambda code, env: Primitive(code.text.split()[-1], code),
    "literal_type": _literal,
    "union_type": lambda code, env: union(_read_operands(code, env), code),
    "intersection_type": lambda code, env: intersection(_read_operands(code, env), code),
    "array_type": _array,
    "infer_type": _infer,
    "function_type": lambda code, env: calls.function(code, env),
    "index_type_query": lambda code, env: operators.keys_of(_first(code, env), code),
    "type_query": lambda code, env: inference.type_of(code.children[0], env),
    "tuple_type": lambda code, env: operators.tuple_type(code, env),
    "lookup_type": lambda code, env: operators.lookup(code, env),
    "conditional_type": lambda code, env: operators.conditional(code, env),
    "template_literal_type": lambda code, env: operators.template(code, env),
}
