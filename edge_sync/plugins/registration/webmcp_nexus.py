"""webmcp-nexus: each function in an object or a module is a tool, told of by its types."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from edge_sync.infer import bindings, calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.schema import outline
from edge_sync.infer.values import Const, Env, Function, Member, Value, as_function, ready, unknown
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Registration, Shape, calls_to, members_of
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import named
from edge_sync.syntax.jsdoc import doc_of
from edge_sync.syntax.module import Module

_PACKAGE = "webmcp-nexus-sdk"
_TAKERS = ("registerGlobalTools", "useWebMcpTools")


def _find(module: Module, env: Env) -> Iterator[Declared]:
    for call in (call for name in _TAKERS for call in calls_to(module, _PACKAGE, name, env)):
        for argument in calls.arguments_of(call):
            for name, entry in _entries(evaluate(argument, env), env).items():
                function = as_function(entry.load())
                # A name in an object stays a tool when the function behind it is lost.
                if entry.code and (function or argument.contains(entry.code)):
                    yield _tool(name, entry, entry.code, function)


def _entries(value: Value, env: Env) -> dict[str, Member]:
    if not isinstance(value, bindings.Namespace):
        return members_of(value)
    source = value.source
    module = env.project.module(env.project.resolve(source.file, source.key).path)
    names = module.exports if module else {}
    return {name: bindings.from_module(source, name, source, env) for name in names}


def _tool(name: str, entry: Member, site: Code, function: Function | None) -> Declared:
    doc = doc_of(named(function.code) if function and function.code else site)
    members = {"name": Member("name", site, ready(Const(name, site))), "execute": entry}
    members["annotations"] = Member("annotations", site, unknown)  # the app cannot write any
    if doc.text:
        members["description"] = Member("description", site, ready(Const(doc.text, site)))
    hints = {"readOnlyHint": True} if doc.has("readonly") else {}
    return Declared(site, members, entry, schema=partial(_schema, function), hints=hints)


def _schema(function: Function | None) -> dict[str, Any]:
    return outline(function.parameters[0].type()) if function and function.parameters else {}


PLUGIN = Plugin(
    registers={(_PACKAGE, name): Registration() for name in (*_TAKERS, "withWebMcpTools")},
    shape=Shape(_TAKERS, _find),
)
