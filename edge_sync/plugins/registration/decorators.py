"""`@WebmcpTool({ name, description })` on a method, as ng-webmcp and lithono have it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Env, Member, Struct, ready
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Shape, calls_named, member, members_of
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module

_NAMES = ("WebmcpTool", "webmcpTool", "WebMcpTool", "WebMCPTool")


def _find(module: Module, env: Env) -> Iterator[Declared]:
    for call in (call for name in _NAMES for call in calls_named(module, name)):
        given = calls.arguments_of(call)
        method = _decorated(call.parent) if call.parent.kind == "decorator" else None
        if method is None or not given:
            continue
        members = members_of(evaluate(given[0], env))
        if "inputSchema" in members:
            members["inputSchema"] = _as_a_whole_schema(members["inputSchema"])
        run = member("execute", method.field("value") or method, env)
        yield Declared(given[0], members | {"execute": run}, run, method)


def _decorated(decorator: Code) -> Code | None:
    holder = decorator.parent
    if holder.kind != "class_body":  # a field's decorators are a part of it
        return holder if holder.field("value") else None
    after = holder.children[holder.children.index(decorator) :]
    return next((one for one in after if one.kind != "decorator"), None)


def _as_a_whole_schema(schema: Member) -> Member:
    """It may be a bare map of the properties."""
    fields = members_of(schema.load())
    if not fields or not all("type" in members_of(one.load()) for one in fields.values()):
        return schema
    whole = Struct({"properties": schema}, False, schema.load().code)
    return schema._replace(load=ready(whole))


PLUGIN = Plugin(shape=Shape(_NAMES, _find))
