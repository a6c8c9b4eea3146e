"""Where a tool on the page is not the tool in the source.

The source lacks what is computed at run time, so only what it does say is compared.
"""

from __future__ import annotations

import json
from collections.abc import Iterator

from edge_sync.browser.visit import PageTool
from edge_sync.contract.diff import diff
from edge_sync.contract.from_schema import fields_of
from edge_sync.contract.model import Contract, Fields
from edge_sync.report.difference import Difference
from edge_sync.report.results import Severity
from edge_sync.report.wording import dotted, lacking
from edge_sync.tools.descriptor import Tool

_LEVEL_HINTS = ("readOnlyHint", "destructiveHint", "consequentialHint")


def differences(source: Tool, page: PageTool) -> Iterator[tuple[Severity, str]]:
    if source.description and not _reads_as(source.description, page.description):
        yield "warning", _contrast("description", source.description, page.description)
    for one in filter(_counts, diff(_in_source(source), _on_page(page))):
        severity: Severity = "warning" if one.keyword in ("description", "title") else "error"
        yield severity, _words(one)
    hints = page.annotations | page.hints
    for hint in _LEVEL_HINTS:
        wanted, found = source.annotations.get(hint), bool(hints.get(hint))
        is_implied = hint == "consequentialHint" and hints.get("destructiveHint")
        if isinstance(wanted, bool) and wanted != found and not is_implied:
            yield "error", _contrast(hint, wanted, found)


def _reads_as(source: str, page: str) -> bool:
    """An ellipsis stands for a computed part."""
    return source == page or ("…" in source and all(part in page for part in source.split("…")))


def _in_source(tool: Tool) -> Contract:
    known = fields_of(tool.schema.json, complete=False).known
    return Contract(inputs=Fields(known, frozenset([()] if tool.schema.whole else [])))


def _on_page(tool: PageTool) -> Contract:
    """Nothing is computed any more, so what a plain schema does not list is missing."""
    known = fields_of(tool.schema).known
    return Contract(inputs=Fields(known, frozenset(path for path in known if known[path].complete)))


def _counts(one: Difference) -> bool:
    """Libraries add `null` to a type or an enum, and require an input that has a default."""
    if one.keyword == "required":
        return bool(one.old)
    if one.keyword == "type":
        return bool(one.breaking)
    if one.keyword == "enum" and one.new:
        return bool(one.breaking or lacking(one.new, [*one.old, None]))
    # An object may have lost computed members.
    return not any(isinstance(item, dict) for item in _items(one.old))


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _words(one: Difference) -> str:
    name = f"the input {dotted(one.path)}" if one.path else "inputSchema"
    if one.keyword == "field":
        has, lacks = ("the source", "the page") if one.old else ("the page", "the source")
        return f"differs: {has} has {name}, and {lacks} does not"
    return _contrast(f"`{one.keyword}` of {name}", one.old, one.new)


def _contrast(part: str, source: object, page: object) -> str:
    ours, theirs = (
        "missing" if side is None else json.dumps(side, ensure_ascii=False)
        for side in (source, page)
    )
    return f"differs: {part} is {theirs} on the page, and {ours} in the source"
