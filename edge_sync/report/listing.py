"""What `list` prints: a table of the tools, each tool's contracts, or a page for an agent."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from edge_sync.report.operations import first_steps
from edge_sync.report.results import ContractInfo, EffectsInfo, FieldInfo, Level, Listing, ToolInfo
from edge_sync.report.text import one_line, some, table
from edge_sync.report.wording import limits

_MOST_FIELDS = 12
_PAGE_CHARACTERS = 20_000
_SUMMARY = ("name", "file", "line", "description", "level")
_UNKNOWN = {
    "operation": "what receives it",
    "sends": "what else it sends",
    "takes": "what else the app takes",
    "gives": "what else the app gives",
}


def listing_text(listing: Listing) -> str:
    if not listing.tools:
        return _no_tools(listing)
    return table([("TOOL", "LEVEL", "FILE", "CONTRACT", "LINKS"), *map(_row, listing.tools)])


def _no_tools(listing: Listing) -> str:
    if listing.unread:
        return f"Unread: the tools that are registered in {some(listing.unread)}."
    return f"No tools here. {first_steps(listing.is_set_up)}."


def _row(tool: ToolInfo) -> tuple[str, ...]:
    links = some(_links(tool), 2) or "(not linked)"
    place = f"{tool.file}:{tool.line}"
    level = tool.level if tool.is_marked else "unmarked"
    return tool.name or "(computed)", level, place, _how_known(tool), links


def _links(tool: ToolInfo) -> list[str]:
    """A request that no file of the app serves says more than the client that sends it."""
    unserved = [one.operation for one in tool.contracts if one.kind == "endpoint" and not one.place]
    return unserved[:1] + [f"{link.file}:{link.symbol}" for link in tool.links]


def _how_known(tool: ToolInfo) -> str:
    if all("operation" in one.unknown for one in tool.contracts):
        return "unknown"
    return "partial" if any(one.unknown for one in tool.contracts) else "known"


def contracts_text(listing: Listing) -> str:
    return "\n\n".join(map(_tool_text, listing.tools)) or _no_tools(listing)


def _tool_text(tool: ToolInfo) -> str:
    lines = [f"{tool.name or '(computed)'}  {tool.file}:{tool.line}"]
    for contract in tool.contracts:
        lines += _contract_lines(contract)
    if not tool.contracts:
        lines.append("  no call, request, navigation or dispatch whose contract can be read")
    if tool.effects:
        lines.append(f"  effects {_effects_text(tool.effects)}")
    return "\n".join(map(one_line, lines))


def _effects_text(effects: EffectsInfo) -> str:
    known = [f"{name} ({at.file}:{at.line})" if at else name for name, at in effects.known.items()]
    if effects.complete:
        return ", ".join(known) or "none"
    return ", ".join([*known, "perhaps more"]) if known else "unknown"


def _contract_lines(contract: ContractInfo) -> Iterator[str]:
    place = f"  {contract.place.file}:{contract.place.line}" if contract.place else ""
    yield f"  {contract.kind} {contract.operation}{place}"
    parts = {
        "sends": [one.path for one in contract.sends],
        "takes": list(map(_field_text, contract.takes)),
        "reads": contract.reads,
        "gives": [one.path for one in contract.gives if "." not in one.path],
        "unknown": [_UNKNOWN[part] for part in contract.unknown],
    }
    for name, words in parts.items():
        if words:
            yield f"    {name:8}{some(words, _MOST_FIELDS)}"


def _field_text(field: FieldInfo) -> str:
    notes = ["required"] * bool(field.required) + limits(field.schema)
    return f"{field.path} ({'; '.join(notes)})" if notes else field.path


def matching(
    tools: Sequence[ToolInfo], search: str, file: str, level: Level | None
) -> list[ToolInfo]:
    """`file` is a file or a folder that holds a tool or the code that it is linked to."""
    found = []
    for tool in tools:
        said = f"{tool.name or ''} {tool.description or ''}".casefold()
        is_named = all(word in said for word in search.casefold().split())
        if is_named and level in (None, tool.level) and _touches(tool, file):
            found.append(tool)
    return found


def _touches(tool: ToolInfo, place: str) -> bool:
    wanted = PurePosixPath(place.replace("\\", "/"))
    paths = [tool.file, *(link.file for link in tool.links)]
    return any(PurePosixPath(path).is_relative_to(wanted) for path in paths)


def page(
    tools: Sequence[ToolInfo], offset: int, limit: int | None, details: bool
) -> dict[str, Any]:
    """With no `limit`, as many as fit a page. One that is not the whole list says where it ends."""
    shown: list[dict[str, Any]] = []
    room = _PAGE_CHARACTERS
    for tool in tools[offset:][:limit]:
        whole = tool.to_json()
        entry = whole if details else {key: whole[key] for key in _SUMMARY}
        room -= len(json.dumps(entry, ensure_ascii=False))
        if shown and limit is None and room < 0:
            break
        shown.append(entry)
    if len(shown) == len(tools):
        return {"tools": shown}
    end = offset + len(shown)
    return {"tools": shown, "total": len(tools), "next_offset": end if end < len(tools) else None}
