"""The types that nobody wrote: of `typeof x`, of a class's fields, of what a function returns.

Evaluating `{ retries: 3 }` gives 3 where its type says `number`, so data is read again here.
What holds functions stays as it was evaluated, so that calls can be followed through it.
"""

from __future__ import annotations

from functools import partial

from edge_sync.infer import calls, classes, evaluate, objects, types
from edge_sync.infer.types import operators
from edge_sync.infer.types.values import ArrayType, Shape, as_array, as_shape, kind_of, union
from edge_sync.infer.values import (
    HOLE,
    Class,
    Const,
    Env,
    Foreign,
    Function,
    Items,
    Lazy,
    Member,
    Parameter,
    Primitive,
    Struct,
    Unknown,
    Value,
    is_nothing,
    options,
    unknown,
)
from edge_sync.syntax.code import CALLS, STRINGS, Code
from edge_sync.syntax.definitions import function_in
from edge_sync.syntax.scopes import PARAMETERS

_HOLDERS = PARAMETERS | {"variable_declarator", "public_field_definition"}
_TRANSPARENT = frozenset(("parenthesized_expression", "satisfies_expression"))
_NESTING = _TRANSPARENT | {"array", "object", "pair", "spread_element"}
_LITERALS = STRINGS | {"number", "true", "false", "unary_expression", "binary_expression"}


def type_of(code: Code, env: Env, exact: bool = True) -> Value:
    """`exact` keeps a literal as it is, as `const` does; otherwise `"a"` is a `string`."""
    scope = env.memo.setdefault((type_of, exact), _Scope(env))
    assert isinstance(scope, _Scope)
    return evaluate.remembered(code, scope.env, lambda code, _: _infer(code, env, exact))


class _Scope(Value):
    """Keeps an expression's type apart from its value."""

    def __init__(self, env: Env) -> None:
        self.env = Env(env.project)


def _infer(code: Code, env: Env, exact: bool) -> Value:
    if code.kind in _TRANSPARENT:
        return type_of(code.children[0], env, exact)
    if _is_const_cast(code):
        return type_of(code.children[-1], env, True)
    if code.kind == "as_expression":
        return _declared(code.children[1], evaluate.later(code, env), env)
    if code.kind in evaluate.NAMES | evaluate.ACCESSES:
        return _named(code, env, exact)
    if code.kind == "array":
        return _array(code, env)
    if code.kind == "object":
        return _object(code, env, _is_frozen(code))
    if code.kind == "ternary_expression":
        return union(type_of(branch, env, exact) for branch in code.children[1:])
    return _of_value(code, env, exact)


def _of_value(code: Code, env: Env, exact: bool) -> Value:
    value = evaluate.evaluate(code, env)
    if code.kind in _LITERALS and isinstance(value, Const):
        whole = exact and code.kind != "binary_expression" and HOLE not in str(value.value)
        return value if whole else Primitive(kind_of(value), code)
    if code.kind in CALLS and not _behaves(value):
        return _called(code, env) or _unless_data(value, code)
    return value if code.kind in ("null", "undefined", "regex") else _unless_data(value, code)


def _is_const_cast(code: Code) -> bool:
    if code.kind == "type_assertion":
        return code.children[0].text == "<const>"
    return code.kind == "as_expression" and len(code.children) == 1


def _is_frozen(code: Code) -> bool:
    holder = next((one for one in code.ancestors() if one.kind not in _NESTING), code)
    return _is_const_cast(holder)


def _behaves(value: Value) -> bool:
    return any(
        isinstance(one, Function | Class)
        or (isinstance(one, Foreign) and one.package and one.arguments)  # such as a store
        or (isinstance(one, Struct) and any(map(_is_a_function, one.members.values())))
        for one in options(value)
    )


def _is_a_function(member: Member) -> bool:
    """A typed field is not loaded, since it may hold its own class."""
    code = member.code
    if code and code.kind == "public_field_definition" and code.field("type"):
        return function_in(code) is not None
    return isinstance(member.load(), Function)


def _unless_data(value: Value, code: Code) -> Value:
    data = any(isinstance(one, Const | Primitive | Items | Struct) for one in options(value))
    return Unknown(code) if data and not _behaves(value) else value


def _declared(written: Code, load: Lazy, env: Env) -> Value:
    return value if _behaves(value := load()) else types.read_type(written, env)


def _named(code: Code, env: Env, exact: bool) -> Value:
    if code.kind == "member_expression" and (known := _member(code, env, exact)):
        return known
    found = evaluate.resolve(code, env)
    if found.code is None:
        return _unless_data(found.load(), code)
    if found.code.kind == "enum_declaration":
        return found.load()
    bound = found.code.field("name") or found.code.field("pattern")
    if found.code.kind in _HOLDERS and bound and "identifier" in bound.kind:
        return _held(found.code, found.load, env, exact)
    return _unless_data(found.load(), code)


def _member(access: Code, env: Env, exact: bool) -> Value | None:
    holder, name = type_of(access.children[0], env), access.children[-1].text
    if not isinstance(holder, Struct) or name not in holder.members:
        return None
    widens = not exact and holder.code and holder.code.kind == "enum_declaration"
    names = holder.members if widens else [name]
    return union(operators.indexed(holder, Const(one), access, env) for one in names)


def _held(holder: Code, load: Lazy, env: Env, exact: bool = True) -> Value:
    """The type of a variable, a field or a parameter."""
    written, value = holder.field("type"), holder.field("value")
    if written:
        return _declared(written, load if value else unknown, env)
    if value is None:
        return _unless_data(load(), holder) if holder.kind in PARAMETERS else Unknown(holder)
    inferred = type_of(value, env, exact and (holder.parent.has("const") or holder.has("readonly")))
    fixed = holder.parent.has("const") or not is_nothing(inferred)
    return inferred if fixed else _unless_data(load(), holder)


def parameter_type(parameter: Parameter, env: Env) -> Value:
    if parameter.code is None or parameter.code.field("type"):
        return parameter.type()
    default = parameter.code.field("value")
    inferred = type_of(default, env, False) if default else None
    return Unknown(parameter.code) if inferred is None or is_nothing(inferred) else inferred


def _array(code: Code, env: Env) -> Value:
    frozen = _is_frozen(code)
    known: list[Lazy] = []
    others: list[Lazy] = []
    for child in code.children:
        if child.kind != "spread_element":
            known.append(partial(type_of, child, env, frozen))
        elif isinstance(spread := type_of(child.children[0], env), Items):
            known += spread.known
            others += filter(None, [as_array(spread).rest])
        else:
            return Unknown(code)
    if frozen and not others:
        return ArrayType(known, None, code, readonly=True)
    return ArrayType([], partial(_item, code, *known, *others), code)


def _item(array: Code, *loads: Lazy) -> Value:
    return union(load() for load in loads) if loads else Unknown(array)


def _object(code: Code, env: Env, exact: bool) -> Value:
    evaluated = objects.literal(code, env)
    members: dict[str, Member] = {}
    unread = None if evaluated.closed else Unknown(code)
    for entry in code.children:
        if entry.kind == "spread_element":
            spread = type_of(entry.children[0], env)
            if isinstance(spread, Struct) and spread.closed:
                members |= spread.members
            else:
                unread = Unknown(entry)
    for name, one in evaluated.members.items():
        members[name] = _entry(one, members.get(name, one), code, env, exact)
    return Shape(members, code, unread=unread)


def _entry(one: Member, spread: Member, literal: Code, env: Env, exact: bool) -> Member:
    """`spread` is the member as a spread gave it, with its type."""
    if one.code is None:
        return spread
    if one.code.has("get"):
        return one.replace(load=partial(_got, one))
    if one.code.parent is not literal:
        return spread
    if one.code.kind == "method_definition":
        return one
    return one.replace(load=partial(type_of, one.code.field("value") or one.code, env, exact))


def _got(getter: Member) -> Value:
    return _unless_data(getter.load(), getter.code) if getter.code else Unknown()


def _called(call: Code, env: Env) -> Value | None:
    callee, arguments = calls.callee_of(call), calls.arguments_of(call)
    if callee.text == "Object.freeze" and arguments:
        first = arguments[0]
        return _object(first, env, True) if first.kind == "object" else type_of(first, env)
    target = evaluate.evaluate(callee, env)
    if isinstance(target, Class):
        return class_type(target.declaration, target.env)
    return result_type(target) if isinstance(target, Function) else None


def result_type(function: Function) -> Value:
    value, code = calls.returned(function, [unknown] * 8), function.code
    if code is None or _behaves(value):
        return value
    if written := code.field("return_type"):
        return types.read_type(written, function.env)
    returns = calls.return_expressions(code)
    if not returns:
        return Unknown(code)
    # Several literals make a union, and one alone widens.
    return union(type_of(one, function.env, len(returns) > 1) for one in returns)


def class_type(declaration: Code, env: Env) -> Value:
    body = declaration.field("body")
    return evaluate.remembered(body, env, _instance) if body else Unknown(declaration)


def _instance(body: Code, env: Env) -> Value:
    evaluated, base = classes.of_class(Class(body.parent, env)), _base(body.parent, env)
    members = {name: _field(one, body, base, env) for name, one in evaluated.members.items()}
    own_keys = operators.with_keys({}, types.index_signatures(body, env), body)
    indexed = own_keys if own_keys.rest else base
    unread = base.unread or own_keys.unread
    if not (evaluated.closed or indexed.rest):
        unread = unread or Unknown(body.parent)
    return Shape(members, body.parent, indexed.rest, indexed.key, unread)


def _field(one: Member, body: Code, base: Shape, env: Env) -> Member:
    if not one.code or not body.contains(one.code) or one.code.kind == "assignment_expression":
        return base.members.get(one.name, one)
    if one.code.kind in _HOLDERS:
        return one.replace(load=partial(_held, one.code, one.load, env))
    return one


def _base(declaration: Code, env: Env) -> Shape:
    heritage = declaration.child("class_heritage")
    clause = heritage.child("extends_clause") if heritage else None
    if clause is None:
        return Shape({})
    base = evaluate.evaluate(clause.field("value"), env)
    if isinstance(base, Class):
        inner = types.generic(base.declaration, types.type_arguments(clause, env), base.env)
        if isinstance(inherited := class_type(base.declaration, inner), Struct):
            return as_shape(inherited)
    return Shape({}, unread=Unknown(clause.field("value")))
