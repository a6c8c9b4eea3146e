"""Which tool before a change is which tool after it."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex

# Closest first: one name may be reused on several pages, and a computed name is None.
_LIKENESSES: tuple[Callable[[Tool], Hashable], ...] = (
    lambda tool: (tool.file, tool.name, tool.text),
    lambda tool: (tool.file, tool.name),
    lambda tool: tool.name or tool.text,
)


def pair_tools(before: ToolIndex, after: ToolIndex) -> list[tuple[Tool | None, Tool | None]]:
    """A tool that was added or removed is paired with None."""
    pairs: list[tuple[Tool | None, Tool | None]] = []
    old, new = list(before.tools), list(after.tools)
    for likeness in _LIKENESSES:
        waiting: dict[Hashable, deque[Tool]] = defaultdict(deque)
        for tool in old:
            waiting[likeness(tool)].append(tool)
        unpaired = []
        for tool in new:
            if alike := waiting[likeness(tool)]:
                pairs.append((alike.popleft(), tool))
            else:
                unpaired.append(tool)
        old, new = [tool for rest in waiting.values() for tool in rest], unpaired
    return [*pairs, *((tool, None) for tool in old), *((None, tool) for tool in new)]
