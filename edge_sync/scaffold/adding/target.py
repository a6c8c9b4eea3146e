"""An operation of the app, as a new tool needs it: how to call it, and what it takes."""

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
    Function,
    Lazy,
    Member,
    Parameter,
    Primitive,
    Value,
    ready,
    root_env,
)
from edge_sync.plugins.calling import Call, Subject, plain_call
from edge_sync.plugins.plugin import Plugin
from edge_sync.report.results import Level
from edge_sync.rules.operations import model
from edge_sync.rules.operations.sent import Target
from edge_sync.scaffold.adding.returned import DATA, Returned, returned_by
from edge_sync.syntax import compare, definitions, jsdoc
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS, is_typescript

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
    call: Call
    is_reachable: bool  # False where it lives in a component or the like, and `call` works there
    doc: jsdoc.Doc
    arguments: list[Argument]
    returned: Returned
    level: Level  # by its effects

    @property
    def access(self) -> Access:
        return self.call.imports[0] if self.call.imports else Access("")


def find_operation(project: Project, path: str, symbol: str) -> Operation:
    module = project.module(path)
    if module is None:
        reason = project.skipped.get(path, "is not a script of this app, or git ignores it")
        raise EdgeError(f"{path} {reason}; name the file that defines {symbol}")
    definition = _definition(module, symbol, project)
    code, way = definitions.function_in(definition), _way(definition, symbol, project)
    access, seen = way or (None, None)
    own = calls.function(code, root_env(project)) if code else None
    subject = Subject(project, definition, seen if isinstance(seen, Function) else own, access)
    call = _library_call(subject)
    is_reachable = call is not None or access is not None
    if call is None:
        call = _plain_call(subject)
    doc = _doc(definition, call.function)
    returned = DATA
    if not call.gives_data:
        returned = returned_by(own or call.function, code or call.function.code)
    target = Target(definition, is_dispatched=call.is_dispatched, declared=call.declared)
    level = model.Operation(project, target).level
    arguments = _arguments(call.function, doc)
    return Operation(definition, symbol, call, is_reachable, doc, arguments, returned, level)


def _library_call(subject: Subject) -> Call | None:
    for plugin in subject.project.plugins.active(Plugin):
        if plugin.runs and (call := plugin.runs(subject)):
            return call
    return None


def _plain_call(subject: Subject) -> Call:
    definition, function = subject.definition, subject.function
    if problem := _problem(definition, function, subject.access is not None):
        raise subject.declined(problem)
    assert function
    return plain_call(subject.access or call_path.in_place(definition), function)


def _doc(definition: Code, function: Function) -> jsdoc.Doc:
    """The JSDoc of the definition, of the function that it names, or of that one's signature."""
    signatures = [one.code.parent.parent for one in function.parameters or () if one.code]
    homes = map(definitions.named, filter(None, (function.code, *signatures)))
    for doc in map(jsdoc.doc_of, (definition, *homes)):
        if doc.code:
            return doc
    return jsdoc.Doc()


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
    return exact or list(filter(definitions.function_in, loose))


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


def _problem(definition: Code, function: Function | None, is_reachable: bool) -> str | None:
    if function is None or definition.has("get") or definition.has("set"):
        return "is not a function whose parameters can be read; name a function or a method"
    if definitions.is_member(definition) and definitions.is_private(definition):
        return "is private; name a public method"
    if problem := _signature_problem(definition, function):
        return problem
    is_top = definition in definitions.top_level(definition.module)
    if not is_reachable and is_top and definition.file.endswith(SCRIPTS):
        return "is not exported; export it, so that a tool can import it"
    return None


def _signature_problem(definition: Code, function: Function) -> str | None:
    if function.parameters is None:
        return "has no single signature; wrap it in a function that has one, and name that"
    if any(one.code and one.code.parent.node.has_error for one in function.parameters):
        return "does not parse; correct it"
    if definition.has("*") or (function.code and function.code.has("*")):
        return "is a generator; wrap it in a function that returns its values, and name that"
    return None


def _arguments(function: Function, doc: jsdoc.Doc) -> list[Argument]:
    parameters, env = _bounded(function)
    listed = [one for name, one in doc.params().items() if "." not in name]
    found: list[Argument] = []
    for index, parameter in enumerate(parameters):
        name = _parameter_name(parameter)
        if not name.replace("$", "_").isidentifier():  # a pattern, which only JSDoc can name
            name = listed[index].name if len(listed) == len(parameters) else "options"
        if any(one.input.name == name for one in found):
            name += str(index + 1)
        found.append(_argument(name, parameter, doc, env))
    return found


def _parameter_name(parameter: Parameter) -> str:
    if parameter.code and parameter.rest:
        return (parameter.code.field("pattern") or parameter.code).children[0].text
    return parameter.name


def _argument(name: str, parameter: Parameter, doc: jsdoc.Doc, env: Env) -> Argument:
    code, told = parameter.code, doc.params().get(name)
    written, default = (code.field("type"), code.field("value")) if code else (None, None)
    load = partial(inference.parameter_type, parameter, env)
    member = Member(name, code, load, parameter.optional)
    if told and code and not written and not is_typescript(code.file):
        stated = js_types.parameter_type(doc, told, env)
        optional = parameter.optional or told.optional
        member = Member(name, code, ready(stated) if stated else load, optional)
    value = evaluate(default, env) if default else None
    return Argument(member, parameter.rest, _plain_type(written, member), value)


def _plain_type(written: Code | None, member: Member) -> str | None:
    if written is None:
        value = member.load()
        return value.name if type(value) is Primitive else None
    if "\n" in written.text or any(code.kind in _NAMES for code in written.walk()):
        return None
    return written.children[0].text


def _bounded(function: Function) -> tuple[list[Parameter], Env]:
    """Its parameters, read with each type parameter as its constraint where that is right."""
    if function.code and (bounds := _bounds(function.code, function.env)):
        env = function.env.inner(bounds)
        return calls.function(function.code, env).parameters or [], env
    return function.parameters or [], function.env


def _bounds(function: Code, env: Env) -> dict[Code, Lazy]:
    """A type parameter that ties no two things together stands for its constraint."""
    declared, listed = function.field("type_parameters"), function.field("parameters")
    mentions = [code.text for code in listed.walk() if code.kind in _NAMES] if listed else []
    return {
        one: partial(types.read_type, constraint.children[0], env)
        for one in (declared.children if declared else ())
        if (constraint := one.child("constraint")) and mentions.count(one.children[0].text) == 1
    }
