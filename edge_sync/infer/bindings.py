"""Names to what they stand for: through patterns, parameters, imports, barrels and globals."""

from __future__ import annotations

import re
from functools import partial

from edge_sync.infer import calls, evaluate, objects, passed, types
from edge_sync.infer import globals as global_names
from edge_sync.infer.values import (
    LEFT_OUT,
    UNKNOWN,
    Class,
    Const,
    Env,
    Foreign,
    Function,
    Input,
    Lazy,
    Member,
    Missing,
    Struct,
    Unknown,
    Value,
    either,
    is_left_out,
    is_spelled_out,
    ready,
    unknown,
)
from edge_sync.syntax.code import CLASSES, FUNCTIONS, Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.resolution.queries import is_transformed
from edge_sync.syntax.resolution.resolver import Target
from edge_sync.syntax.scopes import (
    IMPORTED,
    PARAMETERS,
    assignments,
    declaration_of,
    declarations,
    is_top_level,
)
from edge_sync.workspace.file_kinds import declarations_beside

_KEEPS = (".filter", ".sort", ".slice")  # the kind of items, in `rows = rows.filter(…)`


def lookup(reference: Code, env: Env, as_type: bool | None = None) -> Member:
    as_type = reference.kind == "type_identifier" if as_type is None else as_type
    names = declarations(reference, as_type)
    if not names and reference.parent.kind == "export_specifier":
        names = declarations(reference, not as_type)
    if not names:
        return global_names.global_member(reference.text, reference, env, as_type)
    if is_top_level(names[-1]):
        env = env.root  # it cannot depend on a call's arguments, so all callers share it
    return declared(names, env, as_type)


def declared(names: list[Code], env: Env, as_type: bool = False) -> Member:
    name = names[-1]
    owner = declaration_of(name)
    if owner.kind in IMPORTED:
        return _imported(name, env, as_type)
    if as_type or owner.kind in ("interface_declaration", "type_alias_declaration"):
        return Member(name.text, owner, partial(types.declared_type, names, env))
    if name.parent.kind in ("object_pattern", "pair_pattern", "object_assignment_pattern"):
        return _destructured(name, env)
    value = owner.field("value") if owner.kind == "variable_declarator" else None
    load = partial(evaluate.remembered, name, env, partial(_variable, overloaded=len(names) > 1))
    if value and _is_local_alias(name, value):
        return evaluate.resolve(value, env).replace(load=load)
    return Member(name.text, owner, load)


def _is_local_alias(name: Code, value: Code) -> bool:
    if value.kind not in evaluate.NAMES | evaluate.ACCESSES or name.parent is not value.parent:
        return False
    return name.parent.parent.has("const") and not is_top_level(name)


def _variable(name: Code, env: Env, overloaded: bool = False) -> Value:
    if name.parent.field("name") is name and (defined := _defined(name.parent, env, overloaded)):
        return defined
    value, holder = _matched(name, env), declaration_of(name)
    if holder.kind == "variable_declarator" and holder.parent.has("const"):
        return value
    if not (writes := assignments(name)):
        return value
    return types.annotated(_reassigned(value, writes, env), types.annotation(holder, env))


def _defined(owner: Code, env: Env, overloaded: bool) -> Value | None:
    if owner.kind in FUNCTIONS or owner.kind == "function_signature":
        return Function(owner, env, None, False) if overloaded else calls.function(owner, env)
    if owner.kind in CLASSES:
        return Class(owner, env)
    if owner.kind == "enum_declaration":
        return objects.enum(owner, env)
    return objects.namespace(owner, env) if owner.kind == "internal_module" else None


def _reassigned(first: Value, writes: list[Code], env: Env) -> Value:
    given, under_way = [first], env.progress.writes
    if not under_way.isdisjoint(writes):  # it is given what a call makes of itself
        return either([objects.widened(first), UNKNOWN])
    for write in writes:
        if calls.callee_of(write.children[-1]).text.removeprefix(write.children[0].text) in _KEEPS:
            continue
        under_way.add(write)
        is_plain = write.kind == "assignment_expression"
        given.append(evaluate.evaluate(write, env) if is_plain else UNKNOWN)
        under_way.remove(write)
    given += evaluate.with_query(first, writes, env)
    # A string that it is ever given is worth knowing, but it is not known to be the only one.
    kept = [one if isinstance(one, Const) else objects.widened(one) for one in given]
    if isinstance(first, Const) and first.value is not None:
        kept.append(UNKNOWN)
    return either(kept)


def _matched(pattern: Code, env: Env) -> Value:
    """The value that a name or a nested pattern is matched against."""
    owner = pattern.parent
    if owner.kind == "variable_declarator":
        value = evaluate.evaluate(owner.field("value"), env)
        return types.annotated(value, types.annotation(owner, env))
    if owner.kind in PARAMETERS:
        return calls.argument(owner, env)
    if owner.kind == "arrow_function":
        return calls.argument(pattern, env)
    if owner.kind == "for_in_statement" and owner.has("of"):
        given = env.lookup(owner)
        return given() if given else objects.element(evaluate.evaluate(owner.field("right"), env))
    return _part_of_pattern(pattern, env)


def _part_of_pattern(pattern: Code, env: Env) -> Value:
    owner = pattern.parent
    if owner.kind == "array_pattern":
        index = sum(c.type == "," for c in owner.node.children if c.start_byte < pattern.start)
        return objects.member(_matched(owner, env), str(index), pattern, env).load()
    if owner.kind == "assignment_pattern":
        return _defaulted(_matched(owner, env), owner, env)
    if owner.kind == "pair_pattern":
        return _destructured(pattern, env).load()
    if owner.kind == "rest_pattern" and owner.parent.kind == "object_pattern":
        return passed.rest_of(_matched(owner.parent, env), pattern, env)
    return Unknown(pattern)


def _destructured(name: Code, env: Env) -> Member:
    entry = name if name.parent.kind == "object_pattern" else name.parent
    key = entry.children[0] if entry.children else entry
    found = objects.member(_matched(entry.parent, env), key.key, key, env)
    if entry.kind == "object_assignment_pattern" and found.load is LEFT_OUT:
        return found.replace(load=evaluate.later(entry.field("right"), env))
    if entry.kind == "object_assignment_pattern":
        return found.replace(load=lambda: _defaulted(found.load(), entry, env, found.optional))
    if isinstance(found.load(), Input) and assignments(name):
        return found.replace(load=unknown)
    return found


def _defaulted(value: Value, pattern: Code, env: Env, optional: bool = False) -> Value:
    if is_spelled_out(value) and not optional:
        return value
    fallback = evaluate.evaluate(pattern.field("right"), env)
    return fallback if is_left_out(value) else either([value, fallback])


def imported_name(name: Code) -> Code:
    """In `import { a as b }`, from `b` to `a`."""
    return name.parent.children[0] if name.parent.kind == "import_specifier" else name


def _imported(name: Code, env: Env, as_type: bool) -> Member:
    statement = name.enclosing(("import_statement",))
    source = statement.field("source") if statement else None
    if source is None:
        return Member(name.text, None, unknown)
    if name.parent.kind == "namespace_import":
        return Member(name.text, None, partial(whole_module, source, env))
    site = imported_name(name)
    wanted = site.key if name.parent.kind == "import_specifier" else "default"
    return from_module(source, wanted, site, env, as_type)


class Namespace(Value):
    """A module as an object. Its members are looked up one by one, so barrels stay cheap."""

    def __init__(self, source: Code) -> None:
        self.code, self.source = source, source


def _is_opaque(target: Target, source: Code) -> bool:
    """A package, or what a bundler makes from a file."""
    return target.kind == "package" or (target.kind == "file" and is_transformed(source.key))


def whole_module(source: Code, env: Env) -> Value:
    target = env.project.resolve(source.file, source.key)
    if _is_opaque(target, source):
        return Foreign("", source.key)
    if target.kind == "file":
        return Namespace(source)
    return Missing("module", source, target.path, target.kind == "absent")


def from_module(source: Code, name: str, site: Code, env: Env, as_type: bool = False) -> Member:
    """The export `name` of the module that the string `source` names."""
    project = env.project
    target = project.resolve(source.file, source.key)
    if project.resolver.offers_globals(source.file, source.key):
        return global_names.global_member(name, site, env, as_type)
    if _is_opaque(target, source):
        return Member(name, None, ready(Foreign(name, source.key)))
    if target.kind != "file":
        missing = Missing("module", source, target.path, target.kind == "absent")
        missing.origin = site
        return Member(name, None, ready(missing))
    return _from_file(target.path, name, site, env.root, as_type)


def _from_file(path: str, name: str, site: Code, env: Env, as_type: bool) -> Member:
    module = env.project.module(path)
    found = exported(module, name, env, as_type) if module else None
    if found is False and (types_file := env.project.module(declarations_beside(path))):
        found = exported(types_file, name, env, as_type)
    if found is False:
        return Member(name, None, ready(Missing("export", site, path, True)))
    if found is None and module and name == "default":
        return Member(site.text, module.root, unknown)
    return found if isinstance(found, Member) else Member(name, None, partial(Unreadable, path))


class Unreadable(Unknown):
    """It comes from a file of the app that does not tell us what it is."""

    def __init__(self, path: str) -> None:
        self.path = path


def exported(
    module: Module,
    name: str,
    env: Env,
    as_type: bool = False,
    seen: frozenset[object] = frozenset(),
) -> Member | bool | None:
    """False where the module certainly has no such export, None where we cannot tell."""
    if (module, name) in seen or len(seen) > 30:
        return False if (module, name) in seen else None
    seen |= {(module, name)}
    export = module.exports.get(name)
    if export is None:
        if module.commonjs:
            return _commonjs(module, name, env)
        return _through_stars(module, name, env, as_type, seen)
    if not export.source:
        return _own_export(export.code, name, env, as_type)
    if export.code.kind == "namespace_export":
        return Member(name, None, partial(whole_module, export.source, env))
    return _reexported(export.source, export.code.key, env, as_type, seen)


def _own_export(code: Code, name: str, env: Env, as_type: bool) -> Member | None:
    if not code.is_name:
        return Member(name, code, evaluate.later(code, env))
    key = code if "pattern" in code.parent.kind else code.parent
    if key.kind in IMPORTED or key in env.members:  # a loop of `import` and `export {}`
        return None
    env.members[key] = Member(name, None, unknown)
    names = declarations(code, as_type) or declarations(code, not as_type)
    found = declared(names, env, as_type) if names else None
    del env.members[key]
    return found


def _through_stars(
    module: Module, name: str, env: Env, as_type: bool, seen: frozenset[object]
) -> Member | bool | None:
    certain = module.lists_its_exports and not module.could_hide(name)
    sources = module.star_exports if name != "default" else []
    for source in sorted(sources, key=lambda source: not _spells(source, name, env)):
        inner = _reexported(source, name, env, as_type, seen)
        if isinstance(inner, Member) and not isinstance(inner.code or inner.load(), Foreign):
            return inner
        certain = certain and inner is False
    return False if certain else None


def _spells(source: Code, name: str, env: Env) -> bool:
    path = env.project.resolve(source.file, source.key).path
    return name.encode() in (env.project.files.read(path) or b"")


def _reexported(
    source: Code, name: str, env: Env, as_type: bool, seen: frozenset[object]
) -> Member | bool | None:
    target = env.project.resolve(source.file, source.key)
    if _is_opaque(target, source):
        return Member(name, None, ready(Foreign(name, source.key)))
    module = env.project.module(target.path) if target.kind == "file" else None
    return exported(module, name, env, as_type, seen) if module else None


def _commonjs(module: Module, name: str, env: Env) -> Member | bool | None:
    if own := module.commonjs.get(name):
        return Member(name, own, evaluate.later(own, env))
    whole: Lazy = evaluate.later(module.commonjs.get(""), env)
    if name == "default":
        return Member(name, module.commonjs.get(""), whole)
    value = whole()
    if isinstance(value, Struct) and name in value.members:
        found = value.members[name]
        return evaluate.resolve(found.code, env) if found.code and found.code.is_name else found
    return False if _lists_all_exports(module, value) and not module.could_hide(name) else None


def _lists_all_exports(module: Module, whole: Value) -> bool:
    if re.search(rb"[(,]\s*(module\.)?exports\b|exports\[", module.data):
        return False
    return whole.closed if isinstance(whole, Struct) else "" not in module.commonjs


def spelled_at(site: Code) -> Code:
    """Where the app's name for `site` is written: in the import or the pattern that binds it."""
    name = (
        next(iter(declarations(site)), site)
        if site.kind in (*evaluate.NAMES, "type_identifier")
        else site
    )
    if name.parent.kind == "pair_pattern":
        return name.parent.children[0]
    return imported_name(name) if name.parent.kind in IMPORTED or "pattern" in name.kind else site


def import_source(site: Code) -> Code | None:
    statement = site.enclosing(("import_statement",))
    return (
        statement.field("source") if statement and site.parent.kind != "namespace_import" else None
    )


def named_at(name: str, site: Code, env: Env) -> Member:
    """What `name` would stand for if it were written at `site`."""
    names = declarations(site, name=name)
    return declared(names, env) if names else global_names.global_member(name, site, env)
