"""An MCP server that runs in the page, behind one of MCP-B's transports."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.values import Env
from edge_sync.plugins.callees import origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Shape, calls_named, positional
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project

_METHODS = ("registerTool", "tool")
_IN_THE_PAGE = ("TabServerTransport", "IframeChildTransport")
_ON_A_SERVER = ("StdioServerTransport", "HTTPServerTransport", "SSEServerTransport")
_MAX_HOPS = 2


def _find(module: Module, env: Env) -> Iterator[Declared]:
    for call in (call for name in _METHODS for call in calls_named(module, name)):
        server = _server(call, env)
        if server and _is_in_the_page(server.module, env.project, _MAX_HOPS):
            yield from filter(None, [positional(call, env)])


def _server(call: Code, env: Env) -> Code | None:
    """Where the server is made; or the call, where it is only known by its type."""
    for method in origins(calls.callee_of(call), env):
        made = [step for step in method.chain if step.name.endswith("McpServer")]
        if made:
            return made[0].code if made[0].arguments is not None else call
    return None


def _is_in_the_page(module: Module, project: Project, hops: int) -> bool:
    if any(module.names(name) for name in _IN_THE_PAGE):
        return True
    if not hops or any(name.encode() in module.data for name in _ON_A_SERVER):
        return False
    importers = project.importers(module.path)
    return any(_is_in_the_page(importer, project, hops - 1) for importer, _ in importers)


PLUGIN = Plugin(shape=Shape((".registerTool(", ".tool("), _find))
