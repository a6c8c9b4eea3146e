"""The name of a type to the type."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

from edge_sync.infer import bindings, foreign, objects, types
from edge_sync.infer.types import inference, utilities
from edge_sync.infer.types.intersections import extended
from edge_sync.infer.types.values import noted
from edge_sync.infer.values import (
    Class,
    Env,
    Foreign,
    Lazy,
    Member,
    Primitive,
    Struct,
    Unknown,
    Value,
    either,
)
from edge_sync.syntax import jsdoc
from edge_sync.syntax.code import CLASSES, Code
from edge_sync.syntax.scopes import TYPE_DECLARATIONS, declarations, names_in

_TYPES = TYPE_DECLARATIONS | CLASSES | {"enum_declaration"}
_IMPORT = re.compile(r"""import\(\s*["'](.*)["']\s*\)""")


def read(code: Code, env: Env) -> Value:
    name = code.field("name") if code.kind == "generic_type" else code
    assert name
    if name.text == "bigint":  # the grammar takes it for a name
        return Primitive("bigint", code)
    arguments = types.type_arguments(code, env)
    found = _find(name, env)
    if found.code and arguments and (own := found.code.field("name")):
        return declared(declarations(own, True) or [own], env, arguments)
    return _as_type(found, arguments, code, env)


def _as_type(found: Member, arguments: list[Lazy], code: Code, env: Env) -> Value:
    value = found.load()
    if isinstance(value, Class):
        return inference.class_type(value.declaration, value.env)
    if isinstance(value, Unknown) and value.code is None:
        return Unknown(code)
    if not isinstance(value, Foreign) or found.code:
        return value
    if value.package:
        written = Foreign(value.name, value.package, value.owner, types=arguments, code=code)
        known = foreign.generic_type(written, env)
    else:
        known = utilities.utility(value.name, arguments, code)
    return known or Foreign(value.name, value.package, types=arguments, code=code)


def _find(name: Code, env: Env) -> Member:
    if name.children and (imported := _IMPORT.fullmatch(name.children[0].text)):
        return _imported(imported[1], name.children[-1], env)
    return _path(name, env, as_type=True)


def _imported(specifier: str, key: Code, env: Env) -> Member:
    target = env.project.resolve(key.file, specifier)
    module = env.project.module(target.path) if target.kind == "file" else None
    found = bindings.exported(module, key.text, env.root, True) if module else None
    if isinstance(found, Member):
        return found
    package = target.kind == "package"
    return Member(key.text, None, partial(Foreign, key.text, specifier) if package else Unknown)


def _path(code: Code, env: Env, as_type: bool) -> Member:
    """`A`, or `A.B.C`."""
    if code.children:
        return _inside(_path(code.children[0], env, False), code.children[-1], env, as_type)
    block = None if code.enclosing(("import_alias",)) else code.enclosing(("statement_block",))
    for statement in block.children if block and block.parent.kind == "internal_module" else ():
        if statement.kind == "import_alias" and statement.children[0].text == code.text:
            return _path(statement.children[-1], env, as_type)
    return bindings.lookup(code, env, as_type)


def _inside(holder: Member, key: Code, env: Env, as_type: bool) -> Member:
    """A namespace may be declared in several parts, and hold a type and a value of one name."""
    names = []
    for body in _namespace_bodies(holder.code):
        declared_here = names_in(body).get(key.text, ())
        names += [name for name in declared_here if not as_type or name.parent.kind in _TYPES]
    if names:
        return bindings.declared(names, env.root, as_type)
    return objects.member(holder.load(), key.text, key, env)


def _namespace_bodies(declaration: Code | None) -> Iterator[Code]:
    own = declaration.field("name") if declaration else None
    for name in declarations(own, False) if own else ():
        if name.parent.kind == "internal_module" and (body := name.parent.field("body")):
            yield body


def declared(names: list[Code], env: Env, arguments: Sequence[Lazy] = ()) -> Value:
    owners = [name.parent for name in names if name.parent.kind in _TYPES]
    if not owners:
        last = names[-1].parent
        return objects.namespace(last, env) if last.kind == "internal_module" else Unknown(last)
    if given := env.lookup(owners[-1]):
        return given()
    if arguments:
        return _merged(owners, arguments, env)
    value = env.memo.get((declared, *owners)) or _merged(owners, arguments, env)
    if not isinstance(value, Unknown):  # which may only be under way
        env.memo[declared, *owners] = value
    return value


def _merged(owners: list[Code], arguments: Sequence[Lazy], env: Env) -> Value:
    outer = env.root if owners[-1].enclosing(("statement_block",)) is None else env
    parts = [_own(owner, types.generic(owner, arguments, outer)) for owner in owners]
    value = parts[0]
    if len(parts) > 1:
        merge = either if owners[0].kind == "enum_declaration" else extended
        value = merge(parts, owners[-1])
    for owner in owners:
        if not isinstance(value, Unknown) and jsdoc.comment_above(owner):
            value = noted(value, owner)
    return value


def _own(owner: Code, env: Env) -> Value:
    if owner.kind == "type_alias_declaration":
        value = types.read_type(owner.field("value"), env)
        return Unknown(owner) if owner.node.has_error and not _admits_gaps(value) else value
    if owner.kind == "interface_declaration":
        return types.read_type(owner, env)
    if owner.kind in CLASSES:
        return inference.class_type(owner, env)
    if owner.kind == "enum_declaration" and not owner.node.has_error:
        return either((one.load() for one in objects.enum(owner, env).members.values()), owner)
    return Unknown(owner)


def _admits_gaps(value: Value) -> bool:
    return isinstance(value, Struct) and not value.closed and not value.rest
