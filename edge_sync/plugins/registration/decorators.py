"""`@WebmcpTool({ name, description })` on a method, as ng-webmcp and lithono have it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.json_value import as_json
from edge_sync.infer.values import Env, Member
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
        run = member("execute", method.field("value") or method, env)
        yield Declared(given[0], members | {"execute": run}, run, method, _of_bare_map(members))


def _decorated(decorator: Code) -> Code | None:
    holder = decorator.parent
    if holder.kind != "class_body":  # a field's decorators are a part of it
        return holder if holder.field("value") else None
    after = holder.children[holder.children.index(decorator) :]
    return next((one for one in after if one.kind != "decorator"), None)


def _of_bare_map(members: dict[str, Member]) -> Callable[[], dict[str, Any]] | None:
    """The schema may list only the properties, and then does not say which are required."""
    fields = as_json(members["inputSchema"].load()) if "inputSchema" in members else None
    if not isinstance(fields, dict) or not fields:
        return None
    is_bare = all(isinstance(one, dict) and "type" in one for one in fields.values())
    return partial(dict, type="object", properties=fields) if is_bare else None


PLUGIN = Plugin(shape=Shape(_NAMES, _find))
