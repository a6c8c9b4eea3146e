"""Enums that no parameter's type speaks for, and the app's lists that they were copied from."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.faults.fault import input_at
from edge_sync.syntax.code import Code
from edge_sync.syntax.rows import lists_in
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import usage

_FEWEST_ROWS = 3


class UntypedEnum(Frozen):
    tool: Tool
    enum: Code
    snapshot: Snapshot
    offered: list[str]
    source: Code | None = None  # the app's list that held just these values, if it has changed


@fact
def untyped_enums(facts: Facts) -> Iterator[UntypedEnum]:
    for tool, snapshot in facts.tools_with_news:
        for path, field in tool.schema.fields.items():
            if field.enum and facts.index.is_own(field.enum) and not _is_typed(path, tool):
                offered = [item.string for item in field.enum.children if item.string]
                one = UntypedEnum(tool, field.enum, snapshot, offered)
                yield one.replace(source=_changed_source(one, facts))


def _is_typed(given: tuple[str, ...], tool: Tool) -> bool:
    for exchange in exchanges_of(tool):
        for path, taken in exchange.app.inputs.known.items():
            if "enum" in taken.schema and input_at(exchange, path) == given:
                return True
    return False


def _changed_source(one: UntypedEnum, facts: Facts) -> Code | None:
    if len(one.offered) < 2 or len(one.offered) != len(one.enum.children):
        return None
    for holder in _originals(one, facts):
        module = facts.project.module(holder.file)
        today = usage.same_list(holder, module) if module else None
        if today is None or facts.index.is_own(today):
            continue
        if set(usage.listed_values(today)) not in (set(), set(one.offered)):
            return today
    return None


def _may_list(data: bytes | None, one: UntypedEnum) -> bool:
    return data is not None and all(usage.may_list(data, value) for value in one.offered)


def _originals(one: UntypedEnum, facts: Facts) -> Iterator[Code]:
    for module in filter(None, map(one.snapshot.project.module, _files_listing(one, facts))):
        for holder, values in usage.literal_lists(module, one.offered[0]):
            if sorted(values) == sorted(one.offered) and not usage.is_in_a_row(holder):
                yield holder


def new_values(one: UntypedEnum, facts: Facts) -> list[Place]:
    """Those that a list of just the offered values has gained, where it is no plain literal."""
    offered = set(one.offered)
    for path in _files_listing(one, facts) if len(offered) >= _FEWEST_ROWS else ():
        old, new = one.snapshot.files.read(path) or b"", facts.project.files.read(path) or b""
        before = [] if facts.index.may_own(path) else [row.keys() for row in lists_in(old)]
        if offered not in before:
            continue
        for row in lists_in(new):
            if offered < row.keys() and not any(row.keys() <= had for had in before):
                gained = (value for value in row if value not in offered)
                return [Place(path, new.count(b"\n", 0, row[value]) + 1, value) for value in gained]
    return []


def _files_listing(one: UntypedEnum, facts: Facts) -> Iterator[str]:
    # A common word is in thousands of files, which would all be parsed.
    facts.history.old_files.expect(set(one.offered))
    paths = set(one.snapshot.spelling(one.offered[0]))
    paths.intersection_update(*map(one.snapshot.spelling, one.offered[1:]))
    return (path for path in sorted(paths) if _may_list(one.snapshot.files.read(path), one))
