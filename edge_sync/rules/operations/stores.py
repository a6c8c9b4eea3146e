"""What a component takes from a store, a service or a provider: data, selectors and actions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls, objects
from edge_sync.infer.evaluate import NAMES, evaluate, resolve
from edge_sync.infer.values import Env, Function, Items, Member, Struct, Value, options
from edge_sync.rules.operations.reads import gives_a_result, is_content
from edge_sync.rules.operations.sites import calls_a_hook
from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CLASSES, FUNCTIONS, Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import binding, declaration_of, references

# What a getter is made of.
_DERIVED = FUNCTIONS | {"member_expression", "call_expression", "binary_expression"}
_CALLED_FOR_IT = re.compile(r"constructor|toJSON|toString|(?:ng)?[oO]n[A-Z]")


def taken_from(call: Code, env: Env) -> Iterator[Member]:
    """What `const { a } = useCart()`, `useCart((cart) => cart.a)` or a later `cart.a` takes."""
    name = call.parent.field("name") if call.parent.kind == "variable_declarator" else None
    if name is None:
        return
    if name.kind == "object_pattern":
        for entry in name.children:
            yield from _unpacked(call, entry.field("key") or entry, env)
    elif name.is_name and calls_a_hook(call):
        for code in _picked(call, name):
            yield provided(call, code.children[-1].text, env) or resolve(code, env)


def _unpacked(call: Code, key: Code, env: Env) -> Iterator[Member]:
    """The call gives the store, or is given it and makes its members fit for unpacking."""
    if member := provided(call, key.text, env):
        yield member
    for owner in (call, *calls.arguments_of(call)[:1]):
        yield objects.member(evaluate(owner, env), key.text, key, env)


def _picked(call: Code, name: Code) -> Iterator[Code]:
    bodies = [one.field("body") for one in calls.arguments_of(call) if one.kind in FUNCTIONS]
    for code in bodies or [use.parent for use in references(name)]:
        if code and code.kind == "member_expression" and not calls.call_of(code):
            yield code


def provided(call: Code, name: str, env: Env) -> Member | None:
    """Of the value that a provider hands down, if that stands beside the hook or its context."""
    if call.kind != "call_expression" or not calls_a_hook(call):
        return None
    for code in (calls.callee_of(call), *calls.arguments_of(call)[:1]):
        home = resolve(code, env).code
        for handed in home.module.once(_handed_down) if home else ():
            value = evaluate(handed, env)
            if isinstance(value, Struct) and name in value.members:
                return value.members[name]
    return None


def _handed_down(module: Module) -> list[Code]:
    if b"createContext" not in module.data:
        return []
    attributes = (one.parent for one in module.names("value"))
    return [one.children[-1] for one in attributes if one.kind == "jsx_attribute"]


def is_shared_data(member: Member, shown_in: Module | None) -> bool:
    """A table, or a list or a getter of a store, a service or a provider. A flag is of no use."""
    code = member.code
    if code is None or code.module is shown_in or not definitions.name_of(code):
        return False
    if definitions.is_exported(code) and not definitions.body_of(code):
        return is_content(member.load())
    if definitions.is_type(code) or not _is_in_a_store(code):
        return False
    return _is_data(_declared(code), member.load())


def _is_data(definition: Code, value: Value) -> bool:
    if definitions.body_of(definition):
        return isinstance(value, Function) and not value.parameters and gives_a_result(definition)
    written = (definition.field("value") or definition).unwrapped()
    given = calls.arguments_of(written)
    if given and given[0].kind in _DERIVED and definitions.name_of(definition):
        return True
    return (given or [written])[0].raw == b"[]" or _is_a_list(value)


def _declared(member: Code) -> Code:
    name = binding(member) if member.kind in NAMES else None
    return declaration_of(name) if name else member


def _is_in_a_store(code: Code) -> bool:
    holder = next(filter(definitions.name_of, reversed([*code.ancestors()])), None)
    if holder is None:
        return False
    is_made = holder.children[-1].unwrapped().kind == "call_expression"
    return is_made or holder.kind in CLASSES or definitions.has_markup(holder)


def _is_a_list(value: Value) -> bool:
    return any(isinstance(one, Items) and one.rest for one in options(value))


def is_selector(definition: Code, site: Code | None) -> bool:
    """It is handed to a hook, which gives it the state, or it is made of functions that are."""
    given = site and (calls.call_of(site) or site)
    if given is None or not _is_first_to_a_hook(given):
        return False
    function = _last_function(definition, is_called=given is not site)
    if function is None or function.has("async"):
        return False
    count = len(calls.parameter_list(function))
    return count == 1 if definitions.function_in(definition) else count > 0


def _is_first_to_a_hook(code: Code) -> bool:
    listed = code.parent
    return listed.kind == "arguments" and listed.children[0] is code and calls_a_hook(listed.parent)


def _last_function(definition: Code, is_called: bool) -> Code | None:
    function = definitions.function_in(definition)
    if function is None:
        given = calls.arguments_of(definition.children[-1].unwrapped())[-1:]
    else:
        given = calls.return_expressions(function)[-1:] if is_called else [function]
    return next((one for one in given if one.kind in FUNCTIONS), None)


def offered_beside(used: dict[Code, Trigger]) -> Iterator[tuple[Code, Trigger]]:
    """The public methods that stand beside those in `used`, and are no steps of others there."""
    for holder, code in {one.parent: one for one in used}.items():
        # What a class inherits or implements is called by whoever knows that.
        if holder.kind in ("class_body", "object") and not holder.parent.child("class_heritage"):
            yield from ((one, used[code]) for one in holder.children if _is_offered(one))


def _is_offered(member: Code) -> bool:
    name = definitions.symbol(member)
    is_a_step = _CALLED_FOR_IT.match(name) or f".{name}(".encode() in member.module.data
    return bool(definitions.body_of(member)) and not (is_a_step or definitions.is_private(member))
