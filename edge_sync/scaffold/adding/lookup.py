"""What `FILE:SYMBOL` names: a definition, an endpoint or a reducer's case."""

from __future__ import annotations

import difflib
import re

from edge_sync.errors import EdgeError
from edge_sync.infer import call_path, calls, objects
from edge_sync.infer.call_path import Access
from edge_sync.infer.values import Function, Value, root_env
from edge_sync.plugins.calling import Subject
from edge_sync.rules.operations import model, reached_operations
from edge_sync.scaffold.definitions import camel_case
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.openapi.documents import documents
from edge_sync.tools.contracts.openapi.operations import operations_of

_REQUEST = re.compile(r"[A-Z]++ /")


def subject_named(project: Project, path: str, symbol: str) -> Subject:
    module = project.module(path)
    if module is None:
        reason = project.skipped.get(path, "is not a script of this app, or git ignores it")
        raise EdgeError(f"{path} {reason}; name the file that defines {symbol}")
    definition = _definition(module, symbol, project)
    access, seen = _way(definition, symbol, project) or (None, None)
    function = seen if isinstance(seen, Function) else own_function(project, definition)
    return Subject(project, definition, function, access)


def own_function(project: Project, definition: Code) -> Function | None:
    code = definitions.function_in(definition)
    return calls.function(code, root_env(project)) if code else None


def _definition(module: Module, symbol: str, project: Project) -> Code:
    found = _definitions_named(module, symbol)
    names = sorted(set(map(definitions.qualified, found)))
    if len(names) > 1:
        raise EdgeError(f"{module.path} has more than one {symbol}; name one of {', '.join(names)}")
    if found:
        functions = list(filter(definitions.function_in, found))
        return (functions or found)[-1]
    if method := _method_of_a_value(module, symbol, project):
        return method
    known = map(definitions.addressed, filter(definitions.body_of, compare.all_definitions(module)))
    near = difflib.get_close_matches(symbol, list(known), 1)
    hint = f"did you mean {near[0]}?" if near else "name a function or a `store.method` in it"
    raise EdgeError(f"{module.path} defines no {symbol}; {hint}")


def _definitions_named(module: Module, symbol: str) -> list[Code]:
    """Those with exactly this name, or else the functions that go by it."""
    exact, loose = [], []
    for code in definitions.definitions(module, symbol.rpartition(".")[2]):
        if definitions.is_type(code):
            continue
        if definitions.qualified(code) == symbol:
            exact.append(code)
        elif "." not in symbol or definitions.addressed(code) == symbol:
            loose.append(code)
    return exact or _callable(loose, symbol)


def _callable(found: list[Code], symbol: str) -> list[Code]:
    """Or else a member that a library makes one of, as `add: procedure.mutation(…)`, or state."""
    functions = list(filter(definitions.function_in, found))
    members = found if "." in symbol else []
    return functions or list(filter(_is_built, members)) or members[:1]


def _is_built(member: Code) -> bool:
    value = member.field("value")
    return value is not None and value.unwrapped().kind in ("call_expression", "object")


def _method_of_a_value(module: Module, symbol: str, project: Project) -> Code | None:
    """`cart.add`, where `cart` is an instance or what a factory made."""
    first, *others = symbol.split(".")
    value = call_path.top_level_value(module, first, project)
    for name in others:
        value = value and objects.member(value, name, module.root, root_env(project)).load()
    if others and isinstance(value, Function) and value.code:
        return definitions.named(value.code)
    return None


def _way(definition: Code, symbol: str, project: Project) -> tuple[Access, Value] | None:
    ways = call_path.ways_to(definition, project)
    ways = [way for way in ways if way[0].root == symbol.partition(".")[0]] or ways
    if len(ways) > 1:
        names = ", ".join(f"{way.file}:{way.root}.{way.steps[-1]}" for way, _ in ways)
        raise EdgeError(f"{symbol} belongs to more than one object; name one of {names}")
    return ways[0] if ways else None


def is_request(symbol: str) -> bool:
    return bool(_REQUEST.match(symbol))


def request_named(project: Project, path: str, symbol: str) -> model.Operation | Subject:
    """As a component sends it; or else the method of a client that was generated for it."""
    if found := _reached(project, path, symbol) or _generated(project, path, symbol):
        return found
    raise EdgeError(
        f"no component sends {symbol} of {path}, so it is not known how the app would; name the"
        " function that requests it, or an operation from `edge-mcp suggest --all`"
    )


def action_named(project: Project, path: str, symbol: str) -> model.Operation | None:
    module = project.module(path)
    own = definitions.definitions(module, symbol.rpartition(".")[2]) if module else []
    if module is None or (own and b"case" not in module.data):
        return None
    if any(map(definitions.function_in, own)):
        return None
    found = _reached(project, path, symbol)
    return found if found and found.target.message else None


def _reached(project: Project, path: str, symbol: str) -> model.Operation | None:
    for one in project.once(reached_operations):
        if one.target.message and (one.place.file, one.place.symbol) == (path, symbol):
            return one
    return None


def _generated(project: Project, path: str, symbol: str) -> Subject | None:
    """Generators name a method after the `operationId`."""
    for document in project.once(documents):
        for one in operations_of(document) if document.path == path else ():
            if f"{one.method.upper()} {one.path}" == symbol and one.id:
                return _only_method(project, camel_case(one.id), one.path.partition("{")[0])
    return None


def _only_method(project: Project, name: str, spelled: str) -> Subject | None:
    found = []
    for module in project.modules_with(name):
        found += [code for code in definitions.definitions(module, name) if spelled in code.text]
    if len(found) != 1:
        return None
    return subject_named(project, found[0].file, definitions.qualified(found[0]))
