"""TypeScript's types to values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from edge_sync.source import bindings, calls, evaluate, library, objects
from edge_sync.source.code import CLASSES, Code
from edge_sync.source.values import (
    Choice,
    Class,
    Const,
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


def read_type(code: Code | None, env: Env) -> Value:
    if code is None:
        return Unknown()
    return evaluate.remembered(code, env, _READERS.get(code.kind, lambda code, env: Unknown(code)))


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
        return Items(
            [partial(_annotated, load, item) for load in value.known], value.rest, value.code
        )
    if isinstance(value, Const) and value.value is not None:
        return value
    wanted = present(declared())
    if isinstance(value, Struct):
        return _through(value, wanted)
    if isinstance(value, Function):
        signature = wanted if isinstance(wanted, Function) else None
        parameters = signature.parameters if signature else value.parameters
        return Function(value.code, value.env, parameters, bool(signature and signature.exact))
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
    members = {name: one._replace(optional=True) for name, one in shape.members.items()}
    for name, one in value.members.items():
        declared = shape.members[name].load if name in shape.members else shape.rest or unknown
        members[name] = one._replace(load=partial(_annotated, one.load, declared))
    return Struct(members, value.closed and shape.closed, value.code, shape.rest)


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


def declared_type(names: list[Code], env: Env, arguments: Sequence[Lazy] = ()) -> Value:
    """The type that `names` declare: one name, or several for a merged interface."""
    owner = names[-1].parent
    if given := env.lookup(owner):
        return given()
    if owner.kind == "type_alias_declaration":
        return read_type(owner.field("value"), generic(owner, arguments, env))
    if owner.kind == "interface_declaration":
        parts = [read_type(name.parent, generic(name.parent, arguments, env)) for name in names]
        return merged(parts, owner)
    if owner.kind in CLASSES:
        return objects.of_class(Class(owner, generic(owner, arguments, env)))
    if owner.kind == "enum_declaration":
        return either((one.load() for one in objects.enum(owner, env).members.values()), owner)
    if owner.kind == "internal_module":
        return objects.namespace(owner, env)
    return Unknown(names[-1])


def _reference(code: Code, env: Env) -> Value:
    name = code.field("name") if code.kind == "generic_type" else code
    assert name
    arguments = type_arguments(code, env)
    if name.kind == "nested_type_identifier":
        found = objects.member(
            _qualifier(name.children[0], env), name.children[-1].text, name.children[-1], env
        )
    else:
        found = bindings.lookup(name, env, as_type=True)
    if found.code and arguments and (declared := found.code.field("name")):
        return declared_type([declared], env.project.env, arguments)
    value = found.load()
    if isinstance(value, Class):
        return objects.of_class(value)
    if not isinstance(value, Foreign) or found.code:
        return value
    utility = _UTILITIES.get(value.name) if not value.package and arguments else None
    known = utility(*arguments[:2]) if utility else library.generic_type(value.name, arguments, env)
    return known or Foreign(value.name, value.package, types=arguments, code=code)


def _qualifier(code: Code, env: Env) -> Value:
    if not code.children:
        return bindings.lookup(code, env, as_type=False).load()
    key = code.children[-1]
    return objects.member(_qualifier(code.children[0], env), key.text, key, env).load()


def _object(code: Code, env: Env) -> Value:
    members: dict[str, Member] = {}
    rest, closed = None, not code.node.has_error
    for entry in code.children:
        name = objects.key_of(entry.field("name"), env)
        if entry.kind == "index_signature":
            if entry.child("mapped_type_clause"):
                return Unknown(code)
            rest = annotation(entry, env)
        elif entry.kind == "call_signature" or name is None:
            closed = False
        elif entry.kind == "method_signature":
            overloaded = Function(entry, env, None, False) if name in members else None
            load = ready(overloaded) if overloaded else partial(calls.function, entry, env)
            members[name] = Member(
                name, entry, unknown if entry.has("get") else load, entry.has("?")
            )
        else:
            members[name] = Member(name, entry, annotation(entry, env) or unknown, entry.has("?"))
    return Struct(members, closed and rest is None, code, rest)


def _interface(code: Code, env: Env) -> Value:
    bases = code.child("extends_type_clause")
    parts = [*(bases.children if bases else ()), code.field("body")]
    return merged([read_type(part, env) for part in parts], code)


def merged(parts: list[Value], code: Code) -> Value:
    """An intersection. Of two members with one name, the later stands."""
    if len(parts) == 1:
        return parts[0]
    structs = [part for part in parts if isinstance(part, Struct)]
    if not structs or any(isinstance(part, Primitive | Choice) for part in parts):
        return Unknown(code)
    members = {name: one for struct in structs for name, one in struct.members.items()}
    closed = len(structs) == len(parts) and all(struct.closed for struct in structs)
    return Struct(members, closed, code, next((s.rest for s in structs if s.rest), None))


def _operands(code: Code) -> list[Code]:
    """Of `a | b | c`, which the grammar nests to the left."""
    found, kind = [], code.kind
    while code.kind == kind and code.children:
        found += code.children[:0:-1]
        code = code.children[0]
    return [code, *reversed(found)]


def _tuple(code: Code, env: Env) -> Value:
    if code.child("optional_type", "rest_type", "required_parameter", "optional_parameter"):
        return Unknown(code)
    return Items([partial(read_type, child, env) for child in code.children], None, code)


def keys(value: Value) -> list[str] | None:
    """The strings that a type stands for, if it is a union of them."""
    found = [one.value for one in options(value) if isinstance(one, Const)]
    return list(map(str, found)) if len(found) == len(options(value)) else None


def _keyof(code: Code, env: Env) -> Value:
    struct = read_type(code.children[0], env)
    if not isinstance(struct, Struct) or not struct.closed:
        return Unknown(code)
    return either((Const(name, one.code) for name, one in struct.members.items()), code)


def _lookup(code: Code, env: Env) -> Value:
    holder, index = (read_type(child, env) for child in code.children[:2])
    if isinstance(index, Primitive):
        return either([objects.element(holder)], code)
    names = keys(index) or []
    found = [objects.member(holder, name, code, env).load() for name in names]
    return either(found, code) if found else Unknown(code)


def _typeof(code: Code, env: Env) -> Value:
    value = evaluate.evaluate(code.children[0], env)
    declared = evaluate.resolve(code.children[0], env).code
    widens = declared and declared.kind == "variable_declarator" and isinstance(value, Items)
    if declared and widens and (declared.field("type") or b"as const" not in declared.raw):
        return Unknown(code)
    return value


def _filtered(keep: bool, whole: Lazy, chosen: Lazy = unknown) -> Value | None:
    struct, names = whole(), keys(chosen())
    if not isinstance(struct, Struct) or names is None:
        return None
    members = {name: one for name, one in struct.members.items() if (name in names) == keep}
    return Struct(members, struct.closed, struct.code)


def _marked(optional: bool, whole: Lazy) -> Value | None:
    if not isinstance(struct := whole(), Struct):
        return None
    members = {name: one._replace(optional=optional) for name, one in struct.members.items()}
    return Struct(members, struct.closed, struct.code, struct.rest)


def _record(index: Lazy, item: Lazy = unknown) -> Value:
    if (names := keys(index())) is None:
        return Struct({}, False, rest=item)
    return Struct({name: Member(name, None, item) for name in names}, True)


def _return_type(function: Lazy) -> Value | None:
    value = function()
    return calls.returned(value, [unknown] * 8) if isinstance(value, Function) else value


def _first(code: Code, env: Env) -> Value:
    return read_type(code.children[0], env) if code.children else Unknown(code)


def _literal(code: Code, env: Env) -> Value:
    value = evaluate.evaluate(code.children[0], env)
    return value if isinstance(value, Const) or is_nothing(value) else Unknown(code)


_UTILITIES: dict[str, Callable[..., Value | None]] = {
    **dict.fromkeys(("Array", "ReadonlyArray"), lambda item, *_: Items([], item)),
    "Readonly": lambda whole, *_: whole(),
    "NonNullable": lambda whole, *_: present(whole()),
    "Awaited": lambda whole, *_: awaited(whole()),
    "Partial": lambda whole, *_: _marked(True, whole),
    "Required": lambda whole, *_: _marked(False, whole),
    "ReturnType": lambda function, *_: _return_type(function),
    "Pick": partial(_filtered, True),
    "Omit": partial(_filtered, False),
    "Record": _record,
}

_READERS: dict[str, Callable[[Code, Env], Value]] = {
    **dict.fromkeys(("type_identifier", "nested_type_identifier", "generic_type"), _reference),
    **dict.fromkeys(("type_annotation", "parenthesized_type", "readonly_type"), _first),
    **dict.fromkeys(("object_type", "interface_body"), _object),
    "interface_declaration": _interface,
    "predefined_type": lambda code, env: Primitive(code.text, code),
    "literal_type": _literal,
    "union_type": lambda code, env: either((read_type(c, env) for c in _operands(code)), code),
    "intersection_type": lambda c, env: merged([read_type(o, env) for o in _operands(c)], c),
    "array_type": lambda code, env: Items([], partial(_first, code, env), code),
    "tuple_type": _tuple,
    "function_type": lambda code, env: calls.function(code, env),
    "index_type_query": _keyof,
    "lookup_type": _lookup,
    "type_query": _typeof,
}
