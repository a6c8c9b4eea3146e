"""What routing code says, as far as the evaluator can tell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from edge_sync.infer import bindings, calls
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate, resolve
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Env,
    Function,
    Items,
    Member,
    Struct,
    Value,
    is_nothing,
    options,
    root_env,
)
from edge_sync.routing.route import ANY_METHOD, METHODS, Handler, Handlers
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project

_MAX_STEPS = 12
_HOLDERS = ("variable_declarator", "pair", "public_field_definition", "assignment_expression")


def texts(value: Value | None) -> list[str]:
    """Each string that `value` can be. What is not known is HOLE."""
    found = []
    for one in options(value) if value else ():
        if isinstance(one, Const) and isinstance(one.value, str):
            found.append(one.value)
        elif not is_nothing(one):
            found.append(HOLE)
    return list(dict.fromkeys(found))


def items(value: Value | None, env: Env, depth: int = 0) -> list[Value]:
    """What a list may hold, flat. What is no list, or no known part of one, stands for itself."""
    if value is None:
        return []
    if depth > _MAX_STEPS:
        return [UNKNOWN]
    found = []
    for one in options(value):
        if isinstance(one, Items):
            found += [item for part in _parts(one, env) for item in items(part, env, depth + 1)]
        elif not is_nothing(one):
            found.append(one)
    return found


def _parts(listed: Items, env: Env) -> list[Value]:
    if not listed.rest:
        return [load() for load in listed.known]
    if listed.code and listed.code.kind == "array":  # each spread is read apart
        pieces = (c.children[0] if c.kind == "spread_element" else c for c in listed.code.children)
        return [evaluate(piece, env) for piece in pieces]
    return [*(load() for load in listed.known), listed.rest(), UNKNOWN]


def all_texts(value: Value | None, env: Env) -> list[str]:
    """Of a string, or of a list of them."""
    return [text for one in items(value, env) for text in texts(one)]


def member(value: Value | None, key: str) -> Value | None:
    """None where `value` certainly has no such key."""
    if not isinstance(value, Struct):
        return value and UNKNOWN
    if key in value.members:
        return value.members[key].load()
    return None if is_whole(value) else UNKNOWN


def is_whole(value: Value) -> bool:
    """Whether this is an object whose keys are all known. A library's type on it adds none."""
    if not isinstance(value, Struct):
        return False
    code = value.code
    return value.closed or bool(code and code.kind == "object" and not code.child("spread_element"))


def written(value: Value, keys: tuple[str, ...]) -> tuple[Code, ...]:
    """Where an object spells those of `keys` that it has."""
    members = value.members if isinstance(value, Struct) else {}
    return tuple(one.code for key, one in members.items() if key in keys and one.code)


def argument(call: Code, env: Env, index: int = 0) -> Value:
    return evaluate(next(iter(calls.arguments_of(call)[index:]), None), env)


def called(value: Value | None) -> Value | None:
    """What `value` returns, if it is a function."""
    return calls.returned(value, []) if isinstance(value, Function) else value


def export(project: Project, path: str, name: str) -> Member | None:
    module = project.module(path)
    found = bindings.exported(module, name, root_env(project)) if module else None
    return found if isinstance(found, Member) else None


def calls_of(project: Project, name: str) -> Iterator[Code]:
    """The app's calls of anything that is called `name`."""
    for module in project.modules_with(name):
        yield from filter(None, map(calls.call_of, module.names(name)))


def origin(code: Code, env: Env) -> Code:
    """The expression, function or parameter that a name stands for, through imports."""
    for _ in range(_MAX_STEPS):
        code = code.unwrapped()
        if code.kind in _HOLDERS:
            following = code.field("value") or code.field("right")
        elif code.kind in NAMES | ACCESSES:
            following = _declaration(code, env)
        else:
            following = _default_export(code, env)
        if following is None or following is code:
            break
        code = following
    return code


def _declaration(name: Code, env: Env) -> Code | None:
    found = resolve(name, env).code
    if found and found.kind == "arrow_function" and found.contains(name):
        lone = found.field("parameter")  # in `app => …`, the function declares its parameter
        return lone if lone and lone.text == name.text else found
    return found


def _default_export(code: Code, env: Env) -> Code | None:
    if code.kind != "call_expression" or calls.callee_of(code).text not in ("require", "import"):
        return None
    loaded = evaluate(code, env)
    if isinstance(loaded, bindings.Namespace):
        return bindings.from_module(loaded.source, "default", code, env).code
    return None


def handler_at(code: Code, env: Env, before: tuple[Code, ...] = ()) -> Handler:
    """In `guard(schema, handle)`, the function is the handler and the call is middleware."""
    code = origin(code, env)
    for _ in range(_MAX_STEPS):
        given = [origin(a, env) for a in calls.arguments_of(code)] if code.kind in CALLS else []
        inner = [one for one in given if one.kind in FUNCTIONS | CALLS]
        inner.sort(key=lambda one: one.kind in FUNCTIONS)
        if not inner:
            break
        before, code = (*before, code), inner[-1]
    return Handler(code, before)


def exported_handlers(
    project: Project, path: str, names: Mapping[str, tuple[str, ...]]
) -> Handlers:
    """`names` gives the methods that each export of a route's file serves."""
    module = project.module(path)
    if module is None:
        return {ANY_METHOD: Handler(None)}
    found: dict[str, Handler] = {}
    for name, methods in names.items():
        one = bindings.exported(module, name, root_env(project))
        if isinstance(one, Member):
            handler = handler_at(one.code, root_env(project)) if one.code else Handler(module.root)
            found |= dict.fromkeys(methods, handler)
        elif one is None:  # it may come from a file or a package that we cannot read
            found.setdefault(ANY_METHOD, Handler(module.root))
    return found


# The usual way for a file to serve methods: `export function POST`.
NAMED_METHODS: dict[str, tuple[str, ...]] = {method.upper(): (method,) for method in METHODS}
