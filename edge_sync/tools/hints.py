"""Where a tool's descriptor could be given `consequentialHint`."""

from __future__ import annotations

from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool, first_of
from edge_sync.tools.index import ToolIndex


def place_for_hint(tool: Tool, index: ToolIndex) -> Code | None:
    """Its own object of hints, or else its handler. None if the hint might not get through."""
    code, struct = tool.code, tool.made.struct
    is_shared = any(other.code is code for other in index.script_tools if other is not tool)
    if tool.is_form or code.kind != "object" or is_shared:
        return None
    if "consequentialHint" in tool.annotations:
        return None
    written = first_of(struct, ("annotations",))
    if written and written.code:
        hints = written.code.children[-1].unwrapped() if written.code.children else written.code
        return hints if hints.kind == "object" and code.contains(hints) else None
    # A wrapper that builds the hints, or calls the handler by another name, may drop them.
    handler = first_of(struct, ("execute",))
    if not handler or tool.annotations or len(tool.structs) > 1 or code.child("spread_element"):
        return None
    return handler.code if handler.code in code.children else None
