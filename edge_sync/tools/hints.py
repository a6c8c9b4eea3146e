"""Where a tool's descriptor could be given `consequentialHint`."""

from __future__ import annotations

from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool, first_of
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import is_typescript


def place_for_hint(tool: Tool, index: ToolIndex) -> Code | None:
    """Its own object of hints, or else its handler. None if the hint might not get through."""
    if not _stands_alone(tool, index) or "consequentialHint" in tool.annotations:
        return None
    if is_typescript(tool.file) and _has_types_without_it(index):
        return None
    written = first_of(tool.made.struct, ("annotations",))
    if written is None or written.code is None:
        return _handler(tool)
    hints = (written.code.children or [written.code])[-1].unwrapped()
    return hints if hints.kind == "object" and tool.code.contains(hints) else None


def _stands_alone(tool: Tool, index: ToolIndex) -> bool:
    users = [other for other in index.script_tools if other.code is tool.code]
    return tool.code.kind == "object" and users == [tool]


def _has_types_without_it(index: ToolIndex) -> bool:
    """The compiler would refuse a hint that the app's own declaration lacks."""
    for module in index.project.modules_with("readOnlyHint"):
        is_declared = any(map(definitions.is_type, module.names("readOnlyHint")))
        if is_declared and b"consequentialHint" not in module.data:
            return True
    return False


def _handler(tool: Tool) -> Code | None:
    """A wrapper that builds the hints, or calls the handler by another name, may drop them."""
    handler = first_of(tool.made.struct, ("execute",))
    is_plain = len(tool.structs) == 1 and not tool.code.child("spread_element")
    if handler is None or tool.annotations or not is_plain:
        return None
    return handler.code if handler.code in tool.code.children else None
