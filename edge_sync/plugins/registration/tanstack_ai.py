"""TanStack AI's `toolDefinition({…}).client(handler)`, where it is handed to WebMCP."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls, objects
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Env, Foreign, Member, Value, options, text_of
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import (
    Declared,
    Registration,
    Shape,
    calls_named,
    member,
    members_of,
)
from edge_sync.syntax.module import Module

# Its other client tools are for the app's own chat.
_TAKERS = {
    "registerWebMCPTools": "@tanstack/ai-client",
    "useRegisterWebMCPTools": "@tanstack/ai-react",
}


def _find(module: Module, env: Env) -> Iterator[Declared]:
    for call in (call for name in _TAKERS for call in calls_named(module, name)):
        given = calls.arguments_of(call)
        settings = members_of(evaluate(given[1], env)) if len(given) > 1 else {}
        by_name = members_of(settings["toolOptions"].load()) if "toolOptions" in settings else {}
        for tool in _listed(evaluate(given[0], env)) if given else ():
            yield from _declared(tool, by_name, env)


def _declared(tool: Value, by_name: dict[str, Member], env: Env) -> Iterator[Declared]:
    if (
        not isinstance(tool, Foreign)
        or tool.name != "client"
        or not tool.arguments
        or not tool.code
    ):
        return
    members = members_of(tool.root.argument(0))
    name = text_of(members["name"].load()) if "name" in members else None
    if name in by_name:
        members |= members_of(by_name[name].load())
    run = member("execute", calls.arguments_of(tool.code)[0], tool.env or env)
    yield Declared(tool.code, members | {"execute": run}, run)


def _listed(tools: Value) -> list[Value]:
    if isinstance(tools, Foreign) and tools.name == "clientTools":
        return [load() for load in tools.arguments or ()]
    return options(objects.element(tools))


PLUGIN = Plugin(
    registers={(package, name): Registration() for name, package in _TAKERS.items()},
    shape=Shape(tuple(_TAKERS), _find),
)
