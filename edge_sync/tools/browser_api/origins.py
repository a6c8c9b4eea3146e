"""The origins that a registration is exposed to."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.calls import arguments_of
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import binding
from edge_sync.tools.browser_api.uses import Uses
from edge_sync.tools.index import ToolIndex


def exposed_origins(index: ToolIndex) -> Iterator[tuple[Code, str]]:
    """Each string that is written out in the `exposedTo` of a direct call, with its value."""
    for module in index.project.modules_with("exposedTo"):
        uses = Uses(module, index.project)
        for call in uses.calls("registerTool") if uses.is_the_apps else ():
            for options in arguments_of(call)[1:2]:
                yield from _listed(_written(options))


def _listed(options: Code) -> Iterator[tuple[Code, str]]:
    for entry in options.children if options.kind == "object" else ():
        key, value = (entry.children[0], entry.children[-1]) if entry.children else (entry, entry)
        if key.key == "exposedTo" and _written(value).kind == "array":
            items = map(_written, _written(value).children)
            yield from ((item, item.string) for item in items if item.string is not None)


def _written(code: Code) -> Code:
    """The expression, or the value of the constant that it names."""
    name = binding(code.unwrapped()) if code.unwrapped().is_name else None
    value = name.parent.field("value") if name and name.parent.parent.has("const") else None
    return (value or code).unwrapped()
