"""What a set of edits does to the tools, read from the files before and after."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from edge_sync.repair.run import Repaired
from edge_sync.report.generated import (
    Edits,
    FileChange,
    GenerateResult,
    ToolChange,
    action_between,
)
from edge_sync.report.results import Place, ToolInfo
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.lines import diff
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
        diff(tree, edits, secrets.mask_bytes).decode(errors="replace"),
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
                tuple(name for name in _inputs(new) if name not in _inputs(old)),
                says.get(tool.label, ""),
            )


def _differences(old: Tool | None, new: Tool | None) -> list[str]:
    if not old or not new:
        return ["new tool" if new else "tool removed"]
    was, now = old.info, new.info
    had = _inputs(old)
    values = [
        f"{name}={value}"
        for name, allowed in _inputs(new).items()
        for value in allowed
        if had.get(name) and value not in had[name]
    ]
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


def _inputs(tool: Tool | None) -> dict[str, list[Any]]:
    """The dotted name of each property at any depth, with the values of its enum."""
    inputs: dict[str, list[Any]] = {}

    def visit(schema: Any, name: str) -> None:
        if isinstance(schema, list):
            for branch in schema:
                visit(branch, name)
        for keyword, value in schema.items() if isinstance(schema, dict) else ():
            if keyword == "enum" and name and isinstance(value, list):
                inputs[name] += value
            elif keyword == "properties" and isinstance(value, dict):
                for key, inner in value.items():
                    dotted = f"{name}.{key}" if name else key
                    inputs.setdefault(dotted, [])
                    visit(inner, dotted)
            else:
                visit(value, name)

    visit(tool and tool.info.input_schema, "")
    return inputs
