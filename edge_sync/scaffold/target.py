"""A function or a store's method, as a new tool needs it: how to call it, and what it takes."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from edge_sync.errors import EdgeError
from edge_sync.infer import call_path, calls, objects, types
from edge_sync.infer.call_path import Access
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.types import inference
from edge_sync.infer.types import jsdoc as js_types
from edge_sync.infer.values import (
    Env,
    Foreign,
    Function,
    Items,
    Lazy,
    Member,
    Parameter,
    Primitive,
    Struct,
    Value,
    options,
    ready,
)
from edge_sync.syntax import compare, definitions, jsdoc
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS, is_typescript

_BEYOND_JSON = ("Map", "ReadonlyMap", "Set", "ReadonlySet", "bigint")
_NAMES = ("type_identifier", "identifier", "this_type", "comment")


class Argument(NamedTuple):
    input: Member  # its name, its declaration, its type and whether it is optional
    is_rest: bool
    plain_type: str | None  # as it is written, where that names nothing
    default: Value | None


@dataclass(frozen=True)
class Operation:
    definition: Code
    name: str  # `addLine`, or `cart.add`
    access: Access
    is_reachable: bool  # False where it lives in a component or the like, and `access` works there
    doc: jsdoc.Doc
    arguments: list[Argument]
    returns: bool
    may_be_async: bool
    outgrows_json: bool  # whether its result holds a Map, a Set or a bigint


def find_operation(project: Project, path: str, symbol: str) -> Operation:
    module = project.module(path)
    if module is None:
        reason = project.skipped.get(path, "is not a script of this app, or git ignores it")
        raise EdgeError(f"{path} {reason}; name the file that defines {symbol}")
    definition = _definition(module, symbol, project)
    code, way = definitions.function_in(definition), _way(definition, symbol, project)
    seen = way[1] if way else None
    own = calls.function(code, project.env) if code else None
    function = seen if isinstance(seen, Function) else own
    if problem := _problem(definition, function, way is not None):
        raise EdgeError(f"{definition.file}:{definition.line}: {symbol} {problem}")
    assert function
    signatures = (one.code.parent.parent for one in function.parameters or () if one.code)
    homes = map(definitions.named, filter(None, (function.code, *signatures)))
    doc = next((doc for doc in map(jsdoc.doc_of, (definition, *homes)) if doc.code), jsdoc.Doc())
    return Operation(
        definition,
        symbol,
        way[0] if way else call_path.in_place(definition),
        way is not None,
        doc,
        _arguments(function, doc),
        *_result(code or function.code),
        _outgrows_json(_result_type(own or function)),
    )


def _definition(module: Module, symbol: str, project: Project) -> Code:
    first, *others = symbol.split(".")
    named = definitions.definitions(module, symbol.rpartition(".")[2])
    named = [code for code in named if not definitions.is_type(code)]
    found = [code for code in named if definitions.qualified(code) == symbol]
    loose = (code for code in named if not others or definitions.addressed(code) == symbol)
    found = found or [code for code in loose if definitions.function_in(code)]
    if len(names := sorted(set(map(definitions.qualified, found)))) > 1:
        raise EdgeError(f"{module.path} has more than one {symbol}; name one of {', '.join(names)}")
    if found := [code for code in found if definitions.function_in(code)] or found:
        return found[-1]
    # `cart.add`, where `cart` is an instance or what a factory made.
    value = call_path.top_level_value(module, first, project)
    for name in others:
        value = value and objects.member(value, name, module.root, project.env).load()
    if others and isinstance(value, Function) and value.code:
        return definitions.named(value.code)
    known = [
        definitions.addressed(c) for c in compare.all_definitions(module) if definitions.body_of(c)
    ]
    near = difflib.get_close_matches(symbol, known, 1)
    hint = f"did you mean {near[0]}?" if near else "name a function or a `store.method` in it"
    raise EdgeError(f"{module.path} defines no {symbol}; {hint}")


def _way(definition: Code, symbol: str, project: Project) -> tuple[Access, Value] | None:
    ways = call_path.ways_to(definition, project)
    ways = [way for way in ways if way[0].root == symbol.partition(".")[0]] or ways
    if len(ways) > 1:
        names = ", ".join(f"{way.file}:{way.root}.{way.steps[-1]}" for way, _ in ways)
        raise EdgeError(f"{symbol} belongs to more than one object; name one of {names}")
    return ways[0] if ways else None


def _problem(definition: Code, function: Function | None, is_reachable: bool) -> str | None:
    if function is None or definition.has("get") or definition.has("set"):
        return "is not a function whose parameters can be read; name a function or a method"
    if definitions.is_member(definition) and definitions.is_private(definition):
        return "is private; name a public method"
    if function.parameters is None:
        return "has no single signature; wrap it in a function that has one, and name that"
    if any(one.code and one.code.parent.node.has_error for one in function.parameters):
        return "does not parse; correct it"
    if definition.has("*") or (function.code and function.code.has("*")):
        return "is a generator; wrap it in a function that returns its values, and name that"
    is_top = definition in definitions.top_level(definition.module)
    if not is_reachable and is_top and definition.file.endswith(SCRIPTS):
        return "is not exported; export it, so that a tool can import it"
    return None


def _arguments(function: Function, doc: jsdoc.Doc) -> list[Argument]:
    parameters, env = function.parameters or [], function.env
    if function.code and (bounds := _bounds(function.code, env)):
        env = env.inner(bounds)
        parameters = calls.function(function.code, env).parameters or []
    listed = [one for name, one in doc.params().items() if "." not in name]
    found: list[Argument] = []
    for index, parameter in enumerate(parameters):
        code = parameter.code
        pattern = (code.field("pattern") or code) if code else None
        name = pattern.children[0].text if pattern and parameter.rest else parameter.name
        if not name.replace("$", "_").isidentifier():  # a pattern, which only JSDoc can name
            name = listed[index].name if len(listed) == len(parameters) else "options"
        name += str(index + 1) if name in (one.input.name for one in found) else ""
        found.append(_argument(name, parameter, doc, env))
    return found


def _argument(name: str, parameter: Parameter, doc: jsdoc.Doc, env: Env) -> Argument:
    code, told = parameter.code, doc.params().get(name)
    written, default = (code.field("type"), code.field("value")) if code else (None, None)
    load = partial(inference.parameter_type, parameter, env)
    member = Member(name, code, load, parameter.optional)
    if told and code and not written and not is_typescript(code.file):
        stated = js_types.parameter_type(doc, told, env)
        optional = parameter.optional or told.optional
        member = Member(name, code, ready(stated) if stated else load, optional)
    plain = None
    if written and "\n" not in written.text and not any(c.kind in _NAMES for c in written.walk()):
        plain = written.children[0].text
    elif not written and type(value := member.load()) is Primitive:
        plain = value.name
    return Argument(member, parameter.rest, plain, evaluate(default, env) if default else None)


def _bounds(function: Code, env: Env) -> dict[Code, Lazy]:
    """A type parameter that ties no two things together stands for its constraint."""
    declared, listed = function.field("type_parameters"), function.field("parameters")
    mentions = [code.text for code in listed.walk() if code.kind in _NAMES] if listed else []
    return {
        one: partial(types.read_type, constraint.children[0], env)
        for one in (declared.children if declared else ())
        if (constraint := one.child("constraint")) and mentions.count(one.children[0].text) == 1
    }


def _result(function: Code | None) -> tuple[bool, bool]:
    """Whether it gives anything back, and whether that may have to be awaited."""
    if function is None:
        return True, True
    if written := function.field("return_type"):
        text = "".join(written.text.lstrip(":").split())
        return text not in ("void", "Promise<void>"), function.has("async") or "Promise" in text
    returns = bool(calls.return_expressions(function)) or function.field("body") is None
    return returns, returns or function.has("async")


def _result_type(function: Function) -> Value:
    written = function.code.field("return_type") if function.code else None
    return types.read_type(written, function.env) if written else calls.returned(function, [])


def _outgrows_json(value: Value, depth: int = 3) -> bool:
    parts: list[Lazy | None] = []
    for one in options(types.awaited(value)):
        if isinstance(one, Foreign | Primitive) and one.name in _BEYOND_JSON:
            return True
        if isinstance(one, Items):
            parts += [*one.known, one.rest]
        elif isinstance(one, Struct):
            parts += [*(member.load for member in one.members.values()), one.rest]
    return depth > 0 and any(_outgrows_json(load(), depth - 1) for load in parts if load)
