"""Members of a reply that a tool goes on from, and that the app's type has made optional."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import Field, Path
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.misfits.absence import is_relied_on
from edge_sync.rules.facts.misfits.precautions import allows_for_none
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import definitions
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.readers import exchanges_like, exchanges_of
from edge_sync.tools.descriptor import Tool


def made_optional(tool: Tool, facts: Facts) -> Iterator[tuple[Code, Place]]:
    """Each with where the tool reads it, and where the app declares it."""
    for exchange in exchanges_of(tool):
        for path, sites in exchange.reads.items():
            field = exchange.app.result.known.get(path)
            if not field or not field.place or not _may_be_missing(field):
                continue
            site = next((one for one in sites if _is_counted_on(one, tool)), None)
            is_stated = site and _says_so(field.place, facts.project)
            if site and is_stated and _was_required(path, tool, exchange, facts):
                yield site, field.place


def _may_be_missing(field: Field) -> bool:
    return field.required is False or "null" in kinds_of(field.schema)


def _is_counted_on(key: Code, tool: Tool) -> bool:
    is_taken = key.kind == "property_identifier" and is_relied_on(key.parent)
    return is_taken and tool.owns(key) and not allows_for_none(key.parent, tool)


def _says_so(place: Place, project: Project) -> bool:
    """The type itself, since a handler may have ruled out what a value could be."""
    module = project.module(place.file)
    for code in definitions(module, place.symbol) if module else ():
        if code.kind == "property_signature" and code.line == place.line:
            is_of_a_variant = code.parent.parent.kind == "union_type"
            return not is_of_a_variant and (code.has("?") or b"|" in code.raw)
    return False


def _was_required(path: Path, tool: Tool, exchange: Exchange, facts: Facts) -> bool:
    for snapshot in facts.history.earlier(exchange.site, False):
        old = snapshot.tool(tool)
        before = exchanges_like(exchange, old) if old else []
        fields = [one.app.result.known.get(path) for one in before]
        if fields and all(one and one.required and not _may_be_missing(one) for one in fields):
            return True
    return False
