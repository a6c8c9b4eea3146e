"""A tool's schema disagrees with the types that its input is handed to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from edge_sync.infer import objects
from edge_sync.infer.json_value import Field
from edge_sync.infer.schema import outline
from edge_sync.infer.values import Function, Input, Items, Struct, Value, present
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Relisted, diagnose, place
from edge_sync.rules.signatures import app_calls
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
    def evidence(self) -> list[Place]:
        codes = (self.flow.wanted.code, self.use.member.code)
        return [place(code) for code in codes if code]


def mismatched_schemas(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        by_path: dict[Path, list[Handover]] = {}
        for one in _handovers(tool, facts):
            by_path.setdefault(one.path, []).append(one)
        for path, handovers in by_path.items():
            field = tool.schema.fields.get(path)
            found = [_omitted(tool, one, field) for one in handovers]
            if field:
                found += [_mistyped(tool, one, field) for one in handovers]
                found.append(_enum(tool, handovers, field, facts))
            yield from list(filter(None, found))[:1]


def _handovers(tool: Tool, facts: Facts) -> Iterator[Handover]:
    for use, callee in app_calls(tool, facts):
        if callee.exact and use.call not in facts.misfits:
            for flow in arguments.compare(use, callee):
                if isinstance(flow, arguments.Flow):
                    yield from _parts(flow, use)


def _parts(flow: arguments.Flow, use: Use) -> Iterator[Handover]:
    """The flow itself, and one for each member or item of what flows."""
    given, wanted = flow.given, present(flow.wanted)
    if given.path:
        yield Handover(given.path, flow, use)
    inner: dict[str, tuple[Value, bool]] = {}
    if isinstance(wanted, Struct) and len(given.path) < _MAX_DEPTH:
        inner = {name: (one.load(), one.optional) for name, one in wanted.members.items()}
    elif isinstance(wanted, Items) and not wanted.known and len(given.path) < _MAX_DEPTH:
        inner = {"*": (objects.element(wanted), True)}
    for name, (part, optional) in inner.items():
        needed = not given.path and not optional and not arguments.accepts_nothing(part)
        yield from _parts(
            arguments.Flow(Input((*given.path, name), given.checked), part, needed), use
        )


def _is_vetted(tool: Tool, one: Handover) -> bool:
    tested = tool.trace.tested
    return one.flow.given.checked or any(one.path[:n] in tested for n in range(len(one.path) + 1))


def _omitted(tool: Tool, one: Handover, field: Field | None) -> Diagnosis | None:
    if not one.flow.needed or len(one.path) != 1 or not tool.schema.whole or _is_vetted(tool, one):
        return None
    if field and (field.required or "default" in field.schema):
        return None
    lack = "leaves it optional" if field else "does not offer it"
    message = f"{one.use.member.name} requires {one.name}, and the schema of {tool.label} {lack}"
    at = field.code if field and field.code and field.code.file == tool.file else one.use.site
    return diagnose("schema-mismatch", tool, at, message, one.evidence)


def _kind(schema: dict[str, Any]) -> str | None:
    kind, values = schema.get("type"), schema.get("enum")
    if kind is None and isinstance(values, list) and all(isinstance(v, str) for v in values):
        return "string"
    return "number" if kind == "integer" else kind if isinstance(kind, str) else None


def _mistyped(tool: Tool, one: Handover, field: Field) -> Diagnosis | None:
    offered, wanted = _kind(field.schema), _kind(outline(present(one.flow.wanted), 0))
    if not offered or not wanted or offered == wanted or _is_vetted(tool, one):
        return None
    message = (
        f"{tool.label} offers {one.name} as {offered}, and {one.use.member.name} takes {wanted}"
    )
    return diagnose("schema-mismatch", tool, one.use.site, message, one.evidence)


def _allowed(handovers: list[Handover]) -> list[Any] | None:
    """The values that some receiver takes; None if any of them takes more than a list."""
    lists = [outline(present(one.flow.wanted), 0).get("enum") for one in handovers]
    listed = [values for values in lists if values is not None]
    return list(dict.fromkeys(value for values in listed for value in values)) or None


def _enum(tool: Tool, handovers: list[Handover], field: Field, facts: Facts) -> Diagnosis | None:
    offered, allowed = field.schema.get("enum"), _allowed(handovers)
    if not isinstance(offered, list) or allowed is None or field.enum is None:
        return None
    facts.typed_enums.add(field.enum)
    one = next(h for h in handovers if "enum" in outline(present(h.flow.wanted), 0))
    # A value that the tool itself looks for, such as "all", never reaches the app.
    handled = {text for piece in tool.trace.pieces for text in compared_strings(piece)}
    refused = [v for v in offered if v not in allowed and v not in handled and v is not None]
    lacking = [value for value in allowed if value not in offered]
    is_guarded = one.flow.given.checked or one.path in tool.trace.guarded
    refused = [] if is_guarded and not _mirrored(tool, one, field, facts) else refused
    if not refused and not lacking:
        return None
    at = field.enum if facts.index.is_own(field.enum) else tool.member("inputSchema")
    remedy, hint = None, ""
    if _mirrored(tool, one, field, facts):
        changes = [
            f"{verb} {', '.join(map(str, v))}"
            for verb, v in (("gained", lacking), ("lost", refused))
            if v
        ]
        hint = f"the app's type for {one.name} {' and '.join(changes)}"
        kept = [value for value in offered if value not in refused]
        # A default that is no longer allowed needs a new one, which takes judgement.
        named = any(value in refused for value in (field.schema.get("default"), *one.flow.defaults))
        if at is field.enum and not named:
            remedy = Relisted(field.enum, tuple(offered), (*kept, *lacking))
    callee = one.use.member.name
    if refused:
        message = f"{tool.label} offers {_listed(refused)} for {one.name}, which {callee} refuses"
        return diagnose("schema-mismatch", tool, at, message, one.evidence, hint, remedy)
    message = f"{tool.label} does not offer {_listed(lacking)} for {one.name}, which {callee} takes"
    return diagnose(
        "enum-behind" if hint else "narrow-enum", tool, at, message, one.evidence, hint, remedy
    )


def _mirrored(tool: Tool, one: Handover, field: Field, facts: Facts) -> bool:
    """Whether the enum was the whole of the app's type at some time while it read as it does."""
    history = facts.history
    commit = history.written_at(field.enum) if field.enum else None
    if commit is None or not history.snapshot(commit).changed:
        return False
    old = history.snapshot(commit).tool(tool)
    flows = [
        part
        for use in (old.trace.uses if old else ())
        if use.arguments is not None and isinstance(callee := use.value, Function)
        for flow in arguments.compare(use, callee)
        if isinstance(flow, arguments.Flow)
        for part in _parts(flow, use)
        if part.path == one.path
    ]
    return sorted(map(str, _allowed(flows) or ())) == sorted(map(str, field.schema["enum"]))


def _listed(values: list[Any]) -> str:
    return some([str(value) for value in values])
