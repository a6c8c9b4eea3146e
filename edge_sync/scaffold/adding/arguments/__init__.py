"""What an operation takes, by the types of its parameters."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from edge_sync.infer import calls, types
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.schema import Schema
from edge_sync.infer.types import inference
from edge_sync.infer.types import jsdoc as js_types
from edge_sync.infer.values import (
    Env,
    Function,
    Lazy,
    Member,
    Parameter,
    Primitive,
    Unknown,
    Value,
    ready,
)
from edge_sync.syntax import jsdoc
from edge_sync.syntax.code import Code
from edge_sync.workspace.file_kinds import is_typescript

_NAMES = ("type_identifier", "identifier", "this_type", "comment")


class Argument(NamedTuple):
    input: Member  # its name, its declaration, its type and whether it is optional
    is_rest: bool = False
    plain_type: str | None = None  # as it is written, where that names nothing
    default: Value | None = None
    schema: Schema | None = None  # where no type gives it
    is_passed: bool = True  # False for an input that the call's own text names


def named_input(name: str, schema: Schema, is_required: bool) -> Argument:
    member = Member(name, None, ready(Primitive("unknown")), not is_required)
    return Argument(member, schema=schema, is_passed=False)


def arguments_of(function: Function, doc: jsdoc.Doc) -> list[Argument]:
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
    load = parameter.type
    if isinstance(load(), Unknown):  # a library may have stated the type elsewhere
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
    is_own = function.code and [
        one.code for one in function.parameters or ()
    ] == calls.parameter_list(function.code)
    if function.code and is_own and (bounds := _bounds(function.code, function.env)):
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
