"""What a set of edits does to the tools, read from the files before and after."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from edge_sync.contract.branches import flattened
from edge_sync.contract.diff import diff
from edge_sync.contract.from_schema import fields_of
from edge_sync.contract.model import Contract
from edge_sync.repair.run import Repaired
from edge_sync.report.difference import Difference
from edge_sync.report.generated import (
    Edits,
    FileChange,
    GenerateResult,
    ToolChange,
    action_between,
)
from edge_sync.report.results import Place, ToolInfo
from edge_sync.report.wording import lacking
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import lines
from edge_sync.sync.pairs import pair_tools
from edge_sync.tools.descriptor import Tool


def describe(
    before: Analysis,
    after: Analysis,
    edits: Edits,
    repaired: Repaired | None = None,
    agent_says: Mapping[str, str] | None = None,
) -> GenerateResult:
    """`before` is of the working tree, and `after` of the same with `edits` on top."""
    tree, secrets = before.app.tree, Secrets(before.app.settings.env)
    registrars = {*before.index.layout.registrars, *after.index.layout.registrars}
    repaired = repaired or Repaired({}, (), before)
    changes = _tool_changes(before, after, edits, repaired, agent_says or {}) if edits else ()
    files = (
        FileChange(action_between(tree.read(path), edits[path]), path, path in registrars)
        for path in sorted(edits)
    )
    result = GenerateResult(
        "builtin",
        tuple(sorted(changes, key=lambda change: (change.action, change.file))),
        after.findings,
        tuple(files),
        edits,
        lines.diff(tree, edits, secrets.mask_bytes).decode(errors="replace"),
    )
    return secrets.mask(result)


def _tool_changes(
    before: Analysis, after: Analysis, edits: Edits, repaired: Repaired, says: Mapping[str, str]
) -> Iterator[ToolChange]:
    as_repaired = {new: old for old, new in pair_tools(repaired.analysis.index, after.index)}
    for old, new in pair_tools(before.index, after.index):
        tool = new or old
        assert tool
        repairs = [r for r in repaired.repairs if r.tool == tool.label]
        reasons = [repair.reason for repair in repairs]
        if new or not repairs:
            reasons += _differences(as_repaired[new] if repairs else old, new)
        if old and new and before.index.is_registered(old) > after.index.is_registered(new):
            reasons.append("taken out of the registrar")
        sharing = (len(side.index.tools_in.get(tool.file, ())) for side in (before, after))
        if not reasons and tool.file in edits and max(sharing) == 1:
            reasons = ["the code around it changed"]
        if reasons:
            evidence = [place for repair in repairs for place in repair.evidence]
            yield ToolChange(
                action_between(old, new),
                tool.label,
                tool.file,
                tool.info.level,
                "; ".join(dict.fromkeys(reasons)),
                tuple(dict.fromkeys(evidence or _evidence(before, old, tool))),
                _new_inputs(old, new),
                says.get(tool.label, ""),
            )


def _differences(old: Tool | None, new: Tool | None) -> list[str]:
    if not old or not new:
        return ["new tool" if new else "tool removed"]
    was, now = old.info, new.info
    values = list(_new_values(old, new))
    checks = {
        f"moved from {old.file}": old.file != new.file,
        f"was {was.level}": was.level != now.level,
        "annotations changed": was.level == now.level and was.annotations != now.annotations,
        "description changed": was.description != now.description,
        "schema changed": was.input_schema != now.input_schema,
        f"now accepts {', '.join(values)}": bool(values),
        "calls other code": _targets(was) != _targets(now),
    }
    found = [words for words, differs in checks.items() if differs]
    return found or (["its code changed"] if old.text != new.text else [])


def _targets(info: ToolInfo) -> set[tuple[str, str]]:
    return {(link.file, link.symbol) for link in info.links}


def _evidence(before: Analysis, old: Tool | None, tool: Tool) -> list[Place]:
    """What it newly calls; else what analysis found about it; else all that it calls."""
    known = _targets(old.info) if old else set()
    links = [Place(link.file, link.line, link.symbol) for link in tool.info.links]
    gained = [place for place in links if (place.file, place.symbol) not in known]
    found = [place for f in before.findings if f.tool == tool.label for place in f.evidence]
    return gained or found or links


def _widenings(old: Tool | None, new: Tool | None) -> list[Difference]:
    """The inputs and the listed values that it gained, in any branch of its schema."""
    was, now = (fields_of(flattened(tool.schema.json if tool else {})) for tool in (old, new))
    was = was.replace(complete=frozenset(now.known))  # so that a new input's members are new too
    found = diff(Contract(inputs=was), Contract(inputs=now))
    return [one for one in found if one.new is not None]


def _new_inputs(old: Tool | None, new: Tool | None) -> tuple[str, ...]:
    return tuple(".".join(one.path) for one in _widenings(old, new) if one.keyword == "field")


def _new_values(old: Tool, new: Tool) -> Iterator[str]:
    for one in _widenings(old, new):
        if one.keyword == "enum" and one.old:
            yield from (f"{'.'.join(one.path)}={value}" for value in lacking(one.new, one.old))
