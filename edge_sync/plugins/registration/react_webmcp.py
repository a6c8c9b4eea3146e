"""react-webmcp's hooks, and its `<WebMCP.Tool name description onExecute>`."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import objects
from edge_sync.infer.foreign import export_of
from edge_sync.infer.values import Env
from edge_sync.plugins.callees import origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Registration, Shape
from edge_sync.syntax.module import Module

_PACKAGE = "react-webmcp"
_ELEMENTS = {(_PACKAGE, "WebMCP.Tool"), (_PACKAGE, "WebMCPTool")}


def _find(module: Module, env: Env) -> Iterator[Declared]:
    for key in module.names("onExecute"):
        tag = key.parent.parent
        name = tag.field("name") if key.parent.kind == "jsx_attribute" else None
        if name and any(export_of(one, env) in _ELEMENTS for one in origins(name, env)):
            members = dict(objects.literal(tag, env).members)
            members["execute"] = members.pop("onExecute")
            yield Declared(tag, members, members["execute"])


PLUGIN = Plugin(
    registers={(_PACKAGE, name): Registration() for name in ("useWebMCPTool", "useWebMCPContext")},
    shape=Shape(("onExecute",), _find),
)
