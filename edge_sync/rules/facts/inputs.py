"""Where a tool's input is handed to typed parameters, and how its schema compares with them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from edge_sync.history.remedies import Relisted
from edge_sync.infer import objects
from edge_sync.infer.json_value import Field
from edge_sync.infer.schema import outline
from edge_sync.infer.values import Function, Input, Items, Struct, Value, present
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.calls import app_calls, bad_calls
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.module import compared_strings
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import arguments
from edge_sync.tools.linking.trace import Use

Path = tuple[str, ...]
_MAX_DEPTH = 3


class Handover(NamedTuple):
    path: Path
    flow: arguments.Flow
    use: Use

    @property
    def name(self) -> str:
        return ".".join(part for part in self.path if part != "*")

    @property
    def wanted(self) -> dict[str, Any]:
        return outline(present(self.flow.wanted), 0)

    @property
    def evidence(self) -> list[Place]:
        return [place_of(code) for code in (self.flow.wanted.code, self.use.member.code) if code]


class HandedInput(NamedTuple):
    tool: Tool
    field: Field | None
    handovers: list[Handover]


class EnumFit(NamedTuple):
    """An enum beside the values that the app's type takes."""

    tool: Tool
    enum: Code
    at: Code  # the enum, or the schema if the enum is the app's
    handover: Handover
    refused: list[Any]
    lacking: list[Any]
    was_copy: bool = False
    remedy: Relisted | None = None

    @property
    def hint(self) -> str:
        changes = gained_and_lost(self.lacking, self.refused)
        return f"the app's type for {self.handover.name} {changes}" if self.was_copy else ""

    @property
    def shortfall(self) -> str:
        values, one = some(list(map(str, self.lacking))), self.handover
        taker = one.use.member.name
        return f"{self.tool.label} does not offer {values} for {one.name}, which {taker} takes"


def gained_and_lost(gained: list[Any], lost: list[Any]) -> str:
    changes = (("gained", gained), ("lost", lost))
    return " and ".join(f"{verb} {', '.join(map(str, v))}" for verb, v in changes if v)


@fact
def handed_inputs(facts: Facts) -> Iterator[HandedInput]:
    misfits = {bad.use.call for bad in bad_calls(facts)}
    for tool in facts.index.tools:
        by_path: dict[Path, list[Handover]] = {}
        for use, callee in app_calls(tool, facts):
            if callee.exact and use.call not in misfits:
                for one in _handovers(use, callee):
                    by_path.setdefault(one.path, []).append(one)
        for path, handovers in by_path.items():
            yield HandedInput(tool, tool.schema.fields.get(path), handovers)


def _handovers(use: Use, callee: Function) -> Iterator[Handover]:
    for flow in arguments.compare(use, callee):
        if isinstance(flow, arguments.Flow):
            yield from _parts(flow, use)


def _parts(flow: arguments.Flow, use: Use) -> Iterator[Handover]:
    """The flow itself, and one for each member or item of what flows."""
    given = flow.given
    if given.path:
        yield Handover(given.path, flow, use)
    if len(given.path) >= _MAX_DEPTH:
        return
    for name, part, optional in _inner(present(flow.wanted)):
        needed = not given.path and not optional and not arguments.accepts_nothing(part)
        inner = Input((*given.path, name), given.checked)
        yield from _parts(arguments.Flow(inner, part, needed), use)


def _inner(wanted: Value) -> list[tuple[str, Value, bool]]:
    if isinstance(wanted, Struct):
        return [(name, one.load(), one.optional) for name, one in wanted.members.items()]
    if isinstance(wanted, Items) and not wanted.known:
        return [("*", objects.element(wanted), True)]
    return []


@fact
def enum_fits(facts: Facts) -> Iterator[EnumFit]:
    for tool, field, handovers in handed_inputs(facts):
        if field and field.enum and isinstance(field.schema.get("enum"), list):
            allowed = _allowed(handovers)
            if allowed:
                one = next(one for one in handovers if "enum" in one.wanted)
                yield _fit(tool, field, field.enum, one, allowed, facts)


def _allowed(handovers: list[Handover]) -> list[Any]:
    """The values that some receiver takes, of the receivers that take a list."""
    return list(dict.fromkeys(value for one in handovers for value in one.wanted.get("enum", ())))


def _fit(
    tool: Tool, field: Field, enum: Code, one: Handover, allowed: list[Any], facts: Facts
) -> EnumFit:
    offered = field.schema["enum"]
    refused = _refused(tool, offered, allowed)
    lacking = [value for value in allowed if value not in offered]
    at = enum if facts.index.is_own(enum) else tool.member("inputSchema")
    fit = EnumFit(tool, enum, at, one, refused, lacking)
    if (refused or lacking) and _was_copy(fit, offered, facts):
        return fit._replace(was_copy=True, remedy=_relisting(fit, field))
    is_guarded = one.flow.given.checked or one.path in tool.trace.guarded
    return fit._replace(refused=[]) if is_guarded else fit


def _refused(tool: Tool, offered: list[Any], allowed: list[Any]) -> list[Any]:
    # A value that the tool itself looks for, such as "all", never reaches the app.
    handled = [text for piece in tool.trace.pieces for text in compared_strings(piece)]
    return [value for value in offered if value not in (*allowed, *handled, None)]


def _relisting(fit: EnumFit, field: Field) -> Relisted | None:
    # A default that is no longer allowed needs a new one, which takes judgement.
    defaults = (field.schema.get("default"), *fit.handover.flow.defaults)
    if fit.at is not fit.enum or any(value in fit.refused for value in defaults):
        return None
    offered = field.schema["enum"]
    kept = [value for value in offered if value not in fit.refused]
    return Relisted(fit.enum, tuple(offered), (*kept, *fit.lacking))


def _was_copy(fit: EnumFit, offered: list[Any], facts: Facts) -> bool:
    """Whether the enum was the whole of the app's type at some time while it read as it does."""
    commit = facts.history.written_at(fit.enum)
    if commit is None or not facts.history.snapshot(commit).changed:
        return False
    old = facts.history.snapshot(commit).tool(fit.tool)
    handovers: list[Handover] = []
    for use in old.trace.uses if old else ():
        if use.arguments is not None and isinstance(callee := use.value, Function):
            handovers += (one for one in _handovers(use, callee) if one.path == fit.handover.path)
    return sorted(map(str, _allowed(handovers))) == sorted(map(str, offered))
