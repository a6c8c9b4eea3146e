"""Where a tool on the page is not the tool in the source.

The source lacks what is computed at run time, so only what it does say is compared.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from edge_sync.browser.visit import PageTool
from edge_sync.report.results import Severity
from edge_sync.tools.descriptor import Tool

Difference = tuple[Severity, str]

_LEVEL_HINTS = ("readOnlyHint", "destructiveHint", "consequentialHint")


def differences(source: Tool, page: PageTool) -> Iterator[Difference]:
    if source.description and not _reads_as(source.description, page.description):
        yield "warning", _contrast("description", source.description, page.description)
    yield from _schemas("inputSchema", source.schema.json, page.schema)
    if source.schema.whole:
        inputs = _properties(page.schema)
        for name in sorted(inputs.keys() - _properties(source.schema.json).keys()):
            yield "error", _contrast(f"inputSchema.properties.{name}", None, inputs[name])
    hints = page.annotations | page.hints
    for hint in _LEVEL_HINTS:
        wanted, found = source.annotations.get(hint), bool(hints.get(hint))
        is_implied = hint == "consequentialHint" and hints.get("destructiveHint")
        if isinstance(wanted, bool) and wanted != found and not is_implied:
            yield "error", _contrast(hint, wanted, found)


def _reads_as(source: str, page: str) -> bool:
    """An ellipsis stands for a computed part."""
    return source == page or ("…" in source and all(part in page for part in source.split("…")))


def _schemas(path: str, source: Any, page: Any) -> Iterator[Difference]:
    if not isinstance(source, dict) or not isinstance(page, dict):
        return
    # A schema library may put a nullable or shared part one level down.
    if {"anyOf", "oneOf", "allOf", "$ref"} & page.keys():
        return
    for name, part in _properties(source).items():
        if name in _properties(page):
            yield from _schemas(f"{path}.properties.{name}", part, page["properties"][name])
        else:
            yield "error", _contrast(f"{path}.properties.{name}", part, None)
    yield from _schemas(f"{path}.items", source.get("items"), page.get("items"))
    for keyword, value in source.items():
        if keyword not in ("properties", "items") and not _agree(keyword, value, page.get(keyword)):
            severity: Severity = "warning" if keyword in ("description", "title") else "error"
            yield severity, _contrast(f"{path}.{keyword}", value, page.get(keyword))


def _agree(keyword: str, source: Any, page: Any) -> bool:
    ours, theirs = (side if isinstance(side, list) else [side] for side in (source, page))
    if any(isinstance(item, dict) for item in ours):
        return True  # it may have lost computed members
    # Libraries add `null` to a type or an enum, and require an input that has a default.
    has_more = any(item not in (*ours, None) for item in theirs)
    return all(item in theirs for item in ours) and not (keyword == "enum" and has_more)


def _properties(schema: dict[str, Any]) -> dict[str, Any]:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


def _contrast(part: str, source: object, page: object) -> str:
    ours, theirs = (
        "missing" if side is None else json.dumps(side, ensure_ascii=False)
        for side in (source, page)
    )
    return f"differs: {part} is {theirs} on the page, and {ours} in the source"
