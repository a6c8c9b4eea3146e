"""Members and calls of what the app does not define. Plug-ins say what a library's give."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

from edge_sync.infer import builtins, calls, evaluate, objects, types, validators
from edge_sync.infer import globals as global_names
from edge_sync.infer.hooks import Export, InferPlugin, Store
from edge_sync.infer.types.values import Shape
from edge_sync.infer.validators.rules import Validator
from edge_sync.infer.values import (
    UNKNOWN,
    Env,
    Foreign,
    Function,
    Lazy,
    Member,
    Struct,
    Value,
    options,
    present,
    ready,
    unknown,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS, WINDOWS

_MAX_WRAPPING = 4
# The package in `name/v4`, `npm:name@4` or a CDN's `https://host/name@4`.
_PACKAGE = re.compile(r"(?:npm:|https?://[^/]+/(?:npm/)?)?((?:@[^/]+/)?[^/@?]*)")
_NO_STORE = Store(is_unknown=True)


def export_of(value: Foreign, env: Env) -> Export:
    """The same for an export, a renamed import of it and `Library.export`, called or not."""
    names = [link.name for link in value.chain[::-1]]
    if value.package.startswith("#"):  # a virtual module that lists the auto-imported names
        if known := global_names.auto_import(names[0], env.project):
            return known[0], ".".join([known[1], *names[1:]])
        return value.package, ".".join(names)
    if len(names) > 1 and names[0] in ("", "default"):
        del names[0]
    match = _PACKAGE.match(value.package)
    return match[1] if match else "", ".".join(names)


def _plugins(package: str, env: Env) -> list[InferPlugin]:
    return env.project.plugins.of_package(package, InferPlugin) if package else []


def call_result(
    callee: Foreign, arguments: Sequence[Lazy], generics: Sequence[Lazy], call: Code, env: Env
) -> Value:
    owner = callee if callee.arguments is not None or callee.types else callee.owner
    made = Foreign(callee.name, callee.package, owner, arguments, generics, call)
    made.env = env
    if not callee.package:
        return (callee.arguments is None and builtins.call_result(made)) or made
    made.store = callee.store
    if is_selecting(callee) and isinstance(select := made.argument(0), Function):
        return calls.returned(select, [ready(callee)])
    return _library_result(made, env)


def _library_result(made: Foreign, env: Env) -> Value:
    export = export_of(made, env)
    for plugin in _plugins(export[0], env):
        if export in plugin.calls:
            return plugin.calls[export](made, env) or made
        if export[0] in plugin.validators:
            return validators.call_result(made, plugin.validators[export[0]])
        made.store = made.store or plugin.stores.get(export)
    return made


def generic_type(written: Foreign, env: Env) -> Value | None:
    """What a library's type stands for, given its arguments."""
    export = export_of(written, env)
    for plugin in _plugins(export[0], env) if written.types else ():
        if export in plugin.types:
            return plugin.types[export](written, env)
        if export[0] in plugin.validators:
            return validators.inferred_type(written, plugin.validators[export[0]])
    return None


def sort_by_plugin(value: Foreign, env: Env) -> str:
    """What a library's value is at run time. Empty where no plug-in says."""
    export = export_of(value, env)
    is_made = value.arguments is not None or value.types
    plugins = _plugins(export[0], env) if is_made else []
    return next((one.sorts[export] for one in plugins if export in one.sorts), "")


def is_validation(value: Foreign, env: Env) -> bool:
    """Whether it belongs to a library of validators."""
    package, _ = export_of(value, env)
    return any(package in plugin.validators for plugin in _plugins(package, env))


def is_selecting(callee: Value) -> bool:
    """Whether it is a finished store that hands its state to a function that it is called with."""
    return isinstance(callee, Foreign) and bool(
        callee.arguments and callee.store and callee.store.selects
    )


def set_store(callee: Code, env: Env) -> Foreign | None:
    """The store whose setter this is."""
    is_method = callee.kind == "member_expression"
    owner = evaluate.evaluate(callee.children[0], env) if is_method else None
    if isinstance(owner, Foreign) and owner.store:
        return owner if owner.store.setter == callee.children[-1].text else None
    return None


def selected_store(callee: Code, env: Env) -> Value | None:
    store = evaluate.evaluate(callee, env) if callee.kind == "identifier" else UNKNOWN
    return store if is_selecting(store) else None


def member(value: Foreign, name: str, site: Code, env: Env) -> Member:
    if value.name in WINDOWS and not value.package:
        return global_names.global_member(name, site, env)
    if isinstance(value, Validator) and name == value.library.shape:
        return Member(name, None, value.shape)
    # A store, a context or a slice offers the members of what it was made from.
    is_replaced = value.store is not None and name == value.store.replaced
    for struct, is_bound in () if is_replaced else _wrapped(value, _NO_STORE, 0):
        if found := struct.members.get(name):
            whole = found.replace(load=partial(_implemented, found, value))
            return found.replace(load=partial(_offered, whole, is_bound, value.store or _NO_STORE))
    return Member(name, None, ready(Foreign(name, value.package, value, code=site)))


def is_offered_by_app(value: Value) -> bool:
    """Whether this is a member that a store or a context of the app's was asked for in vain."""
    owner = value.owner if isinstance(value, Foreign) and value.arguments is None else None
    return owner is not None and any(one.members for one, _ in _wrapped(owner, _NO_STORE, 0))


def _implemented(declared: Member, store: Foreign) -> Value:
    """With `create<State>(…)`, the type gives a function's parameters, and the object its body.

    Of data, the type says more than the first value does.
    """
    wanted = declared.load()
    for struct, _ in _wrapped(store, _NO_STORE, 0) if store.store else ():
        own = struct.members.get(declared.name)
        if own is None or own.code is declared.code:
            continue
        if not isinstance(wanted, Function):
            return own.load() if isinstance(struct, Shape) and _is_plain(wanted) else wanted
        if isinstance(own.load(), Function) and _has_a_body(own.load()) != _has_a_body(wanted):
            body, typed = (own, declared) if _has_a_body(own.load()) else (declared, own)
            return types.annotated(body.load(), typed.load)
    return wanted


def _is_plain(value: Value) -> bool:
    """An object may hold functions, whose bodies its type lacks."""
    return not isinstance(value, Struct) or not any(map(_holds_code, value.members.values()))


def _holds_code(member: Member) -> bool:
    return isinstance(member.load(), Function | Struct)


def _has_a_body(value: Value) -> bool:
    return isinstance(value, Function) and bool(value.code and value.code.field("body"))


def _offered(found: Member, is_bound: bool, store: Store) -> Value:
    value = found.load()
    if isinstance(value, Struct) and is_bound and store.prepared in value.members:
        return _offered(value.members[store.prepared], False, store.replace(exact=True))
    if isinstance(value, Struct) and not value.code and list(value.members) == [store.unboxed]:
        return objects.widened(value.members[store.unboxed].load())
    if not isinstance(value, Function):
        return _as_data(value, store)
    parameters = None if is_bound else value.parameters
    offered = Function(value.code, value.env, parameters, store.exact and value.exact)
    offered.store = store
    return offered


def _as_data(value: Value, store: Store) -> Value:
    if isinstance(value, Struct) and store.is_unknown:  # it may only be a client's settings
        return Struct(value.members, False, value.code, value.rest)
    return objects.widened(value)


def _wrapped(value: Value, store: Store, depth: int) -> Iterator[tuple[Struct, bool]]:
    """The objects that went into `value`, each with whether the library binds its functions."""
    if depth > _MAX_WRAPPING:
        return
    for one in options(present(value)):
        if isinstance(one, Foreign):
            for load in _given(one):
                yield from _wrapped(load(), one.store or store, depth + 1)
        elif isinstance(one, Function) and _has_a_body(one):
            yield from _wrapped(_built(one), store, depth + 1)
        elif struct := calls.as_struct(one):
            yield from _groups(struct, store, depth + 1)
            yield struct, False


def _given(value: Foreign) -> Iterator[Lazy]:
    for link in value.chain:
        if isinstance(link, Validator):
            return
        if link.package or link.name not in GLOBALS:
            yield from link.types
            yield from link.arguments or ()


def _groups(struct: Struct, store: Store, depth: int) -> Iterator[tuple[Struct, bool]]:
    for name in store.kept + store.bound:
        if name in struct.members:
            for group, _ in _wrapped(struct.members[name].load(), _NO_STORE, depth):
                yield group, name in store.bound


def _built(factory: Function) -> Value:
    memo = factory.env.memo
    if factory.code not in memo:
        memo[factory.code] = UNKNOWN
        memo[factory.code] = calls.returned(factory, [unknown] * 3)
    return memo[factory.code]
