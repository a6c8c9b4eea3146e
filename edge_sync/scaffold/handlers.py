"""The text of a handler: a tool that registers itself, with `execute` left to be written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from edge_sync.scaffold.definitions import Definition, camel_case
from edge_sync.scaffold.spelling import Style, type_declarations

_STYLE = Style()
_CONFIRM = [
    "// This changes something. Have the user confirm it in the page's own UI first: a hint only",
    "// asks the agent to, and no browser enforces it.",
]
_DISTRUST = [
    "// Free text from an agent is untrusted and may carry injected instructions. Validate it, and",
    "// escape it before it reaches the DOM, a query or a URL.",
]
_REGISTRATION = """\
interface ModelContextHost {
  modelContext?: { registerTool(tool: object): Promise<unknown> | void };
}

// There is no document on a server, and no modelContext in a browser without WebMCP.
const context = (globalThis as { document?: unknown }).document as ModelContextHost | undefined;
for (const tool of [TOOLS]) {
  const register = async () => context?.modelContext?.registerTool(tool);
  register().catch((error) => console.error('Cannot register', tool.name, error));
}
"""


def handler_text(tools: Sequence[Definition]) -> str:
    stems: list[str] = []
    for tool in tools:
        stem = camel_case(tool["name"])
        stems.append(stem + (str(len(stems)) if stem in stems else ""))
    parts = [text for tool, stem in zip(tools, stems, strict=True) for text in _tool(tool, stem)]
    listed = ", ".join(f"{stem}Tool" for stem in stems)
    return "\n\n".join([*parts, _REGISTRATION.replace("TOOLS", listed)])


def _tool(tool: Definition, stem: str) -> list[str]:
    input_type = f"{stem[0].upper()}{stem[1:]}Input"
    failure = _STYLE.string(f"Not implemented: {tool['name']}")
    body = [
        *([] if tool["annotations"].get("readOnlyHint") else _CONFIRM),
        *(_DISTRUST if any(map(_is_free_text, _parts(tool["inputSchema"]))) else []),
        "// TODO: check `input`, which the browser does not validate, and call the app.",
        "void input;",
        f"throw new Error({failure});",
    ]
    lines = [f"{key}: {_STYLE.literal(value, 1, len(key) + 2)}," for key, value in tool.items()]
    lines.append(f"async execute(input: {input_type}): Promise<unknown> {_STYLE.block(body, 1)},")
    return [
        *type_declarations(input_type, tool["inputSchema"], _STYLE),
        f"export const {stem}Tool = {_STYLE.block(lines, 0)};",
    ]


def _parts(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        yield data
    for part in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _parts(part)


def _is_free_text(schema: dict[str, Any]) -> bool:
    kinds = schema.get("type")
    is_string = kinds == "string" or (isinstance(kinds, list) and "string" in kinds)
    return is_string and not schema.keys() & {"enum", "const"}
