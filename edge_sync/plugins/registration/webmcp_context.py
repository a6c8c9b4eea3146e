"""MCP-B's `useWebMCPContext(name, description, getValue)`: a read-only tool with no input."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.values import Env
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Registration, Shape, calls_to, member
from edge_sync.syntax.module import Module

_PACKAGE, _HOOK = "@mcp-b/react-webmcp", "useWebMCPContext"
_KEYS = ("name", "description", "execute")
_HINTS = {"readOnlyHint": True}


def _find(module: Module, env: Env) -> Iterator[Declared]:
    for call in calls_to(module, _PACKAGE, _HOOK, env):
        given = zip(_KEYS, calls.arguments_of(call), strict=False)
        members = {key: member(key, code, env) for key, code in given}
        if "execute" in members:
            yield Declared(call, members, members["execute"], hints=_HINTS, stands_alone=True)


PLUGIN = Plugin(registers={(_PACKAGE, _HOOK): Registration()}, shape=Shape((_HOOK,), _find))
