"""Finding objects by their keys, including those that a factory or a loop makes several of."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from edge_sync.frozen import Frozen
from edge_sync.infer import calls, classes, objects
from edge_sync.infer.evaluate import evaluate, resolve
from edge_sync.infer.values import (
    Class,
    Const,
    Env,
    Items,
    Member,
    Primitive,
    Struct,
    Value,
    is_left_out,
    is_spelled_out,
    present,
    ready,
)
from edge_sync.syntax.code import CLASSES, FUNCTIONS, Code
from edge_sync.syntax.definitions import name_of
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import (
    PARAMETERS,
    assignments,
    binding,
    declaration_of,
    is_top_level,
    references,
)
from edge_sync.tools.guards.conditions import Term, conditions_on
from edge_sync.tools.registrations import may_register

LITERALS = ("object", "jsx_self_closing_element", "jsx_opening_element")
_MAX_LEVELS = 3
_MAX_INSTANCES = 2000


class FoundObject(Frozen):
    struct: Struct
    code: Code  # the literal or the class
    site: Code  # what makes this one: the literal itself, a call of its factory, a table's row
    env: Env


def key_pattern(*keys: str) -> re.Pattern[bytes]:
    return re.compile(rb"(?:%s)(?=[\"']?\s*(?:[:(,}<=]|/[/*])|\r?\n)" % "|".join(keys).encode())


def holders(module: Module, key: re.Pattern[bytes]) -> list[Code]:
    """The object literals and classes that have a key which `key` matches."""
    found = []
    for name in module.spells(key):
        name = name.parent if name.kind == "string_fragment" else name
        entry = name if name.kind == "shorthand_property_identifier" else name.parent
        if name_of(entry) is name:
            holder = entry.parent.parent if entry.parent.kind == "class_body" else entry.parent
            if holder.kind in LITERALS or holder.kind in CLASSES:
                found.append(holder)
    return list(dict.fromkeys(found))


def made(code: Code, env: Env, site: Code | None = None) -> FoundObject:
    is_literal = code.kind in LITERALS
    struct = objects.literal(code, env) if is_literal else classes.of_class(Class(code, env))
    return FoundObject(struct, code, site or code, env)


def instances(code: Code, env: Env, is_whole: Callable[[FoundObject], bool]) -> list[FoundObject]:
    """The object once for each call of a function, or each turn of a loop, that makes it.

    Ever more of the functions and loops around it are given arguments, until it `is_whole`.
    """
    for contexts in widening_contexts(code, env):
        candidates = (made(code, inner, site) for inner, site in contexts)
        if found := [one for one in candidates if is_whole(one)]:
            return found
    return []


def widening_contexts(code: Code, env: Env) -> Iterator[list[tuple[Env, Code]]]:
    for levels in range(1, _MAX_LEVELS + 1):
        yield _contexts(code, env, levels, True)


def is_not_reached(one: FoundObject) -> bool:
    """Whether the arguments of its factory rule out the branch that it stands in."""
    conditions = conditions_on(one.code) if one.site is not one.code else []
    return any(all(_fails(term, one.env) for term in terms) for terms in conditions)


def _fails(term: Term, env: Env) -> bool:
    name = _unchanged_local(term.code)
    if name is None:
        return False
    value = evaluate(term.code, env)
    is_undefined = isinstance(value, Primitive) and value.name == "undefined"
    if is_undefined or is_left_out(value) or _is_not_given(term.code, name, env):
        return term.truth
    return isinstance(value, Const) and is_spelled_out(value) and bool(value.value) != term.truth


def _unchanged_local(code: Code) -> Code | None:
    """The variable that `a.b.c` starts from, unless it may have changed since it was given."""
    while code.kind == "member_expression":
        code = code.children[0]
    name = binding(code) if code.kind == "identifier" else None
    return name if name and not is_top_level(name) and not assignments(name) else None


def _is_not_given(code: Code, name: Code, env: Env) -> bool:
    """Whether it is a member that an object's type has, and its literal lacks."""
    holder = declaration_of(name)
    if code.kind == "member_expression":
        owner = evaluate(code.children[0], env)
    elif name.parent.kind != "object_pattern" or name.parent.parent is not holder:
        return False
    elif holder.kind in PARAMETERS:
        owner = calls.argument(holder, env)
    else:
        owner = evaluate(holder.field("value"), env)
    literal = owner.code if isinstance(owner, Struct) else None
    if literal is None or literal.kind != "object" or literal.wrapped().parent.kind != "arguments":
        return False
    written = objects.literal(literal, env.root)
    return written.closed and resolve(code, env).name not in written.members


def _contexts(code: Code, env: Env, levels: int, follow: bool) -> list[tuple[Env, Code]]:
    owners = [a for a in code.ancestors() if a.kind in FUNCTIONS or a.kind == "for_in_statement"]
    found = [(env, code)]
    for owner in reversed(owners[:levels]):
        found = [one for outer in found for one in list(_turns(owner, outer[0], follow)) or [outer]]
    return found[:_MAX_INSTANCES] if levels <= len(owners) else []


def _turns(owner: Code, env: Env, follow: bool) -> Iterator[tuple[Env, Code]]:
    if owner.kind == "for_in_statement":
        table, slots = evaluate(owner.field("right"), env), [owner]
    else:
        table, slots = calls.iterated(owner, env) or Value(), calls.parameter_list(owner)[:1]
    if isinstance(table := present(table), Items):
        for load in table.known:
            yield env.inner(dict.fromkeys(slots, load)), load().code or owner
    elif owner.kind in FUNCTIONS:
        yield from _calls_of(owner, env, follow)


def _calls_of(function: Code, env: Env, follow: bool) -> Iterator[tuple[Env, Code]]:
    root = env.root
    for call in calls.callers(function, env):
        outer = _contexts(call, root, 1, False) if follow and _passes_names(call) else []
        for around, site in outer or [(root, call)]:
            yield calls.entered(calls.function(function, env), calls.given(call, around)), site


def _passes_names(call: Code) -> bool:
    return any(a.kind in ("identifier", "member_expression") for a in calls.arguments_of(call)[:1])


def wrapper_result(code: Code, env: Env) -> Struct | None:
    """What the call that `code` is the argument of makes of it."""
    arguments = code.wrapped().parent
    result = present(evaluate(arguments.parent, env)) if arguments.kind == "arguments" else None
    return result if isinstance(result, Struct) else None


def receiver(code: Code) -> Code | None:
    """The callee that `code` is handed to, alone or within an array or an options object."""
    if code.kind.startswith("jsx_"):
        return code.field("name")
    around = code.enclosing(("arguments", "statement_block"))
    return calls.callee_of(around.parent) if around and around.kind == "arguments" else None


def list_around(code: Code, undo: str) -> Code | None:
    """The array or block whose entries all take effect with `code`, unless it calls `undo`."""
    holder = code.parent
    if code.module.filled(holder.text, "") != holder.text:  # a server may leave some of it out
        return None
    is_call = code.kind == "expression_statement" and holder.kind in ("statement_block", "program")
    return holder if holder.kind == "array" or (is_call and undo not in holder.text) else None


def hands_on(found: Import, project: Project) -> bool:
    """Whether something that an import binds is listed, looped over, or registered."""
    for use in (use for name in found.names for use in references(name)):
        entry = use.parent if use.parent.kind in ("call_expression", "member_expression") else use
        entry = entry.wrapped()
        name = entry.parent.field("name") if entry.parent.kind == "variable_declarator" else None
        places = [use, entry, *(references(name) if name else ())]
        if any(_is_listed(code, project) for code in places):
            return True
    return not found.names


def _is_listed(code: Code, project: Project) -> bool:
    around = code.parent
    loops = around.kind == "member_expression" and around.children[-1].text in ("map", "forEach")
    if loops or around.kind in ("array", "spread_element", "for_in_statement"):
        return True
    callee = receiver(code)
    return bool(callee and callee.raw.startswith(b"Object.")) or may_register(callee, project)


def has_key(data: bytes, key: re.Pattern[bytes]) -> bool:
    before = (data[match.start() - 1 : match.start()] for match in key.finditer(data))
    return any(not (byte.isalnum() or byte in (b"_", b".", b"$")) for byte in before)


def named_by_its_key(one: FoundObject) -> FoundObject:
    """For `{ search: { … } }`, where a loop over the entries supplies the name."""
    pair = one.code.wrapped().parent
    if pair.kind != "pair" or "name" in one.struct.members:
        return one
    key = pair.children[0]
    name = Member("name", key, ready(Const(key.key, key)))
    return one.replace(
        struct=Struct({"name": name, **one.struct.members}, one.struct.closed, one.code)
    )
