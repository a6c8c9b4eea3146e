"""What a set of edits does to the tools, read from the files before and after."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from edge_sync.drift.analysis import Analysis
from edge_sync.repair.run import Repair
from edge_sync.report.generated import (
    Edits,
    FileChange,
    GenerateResult,
    ToolChange,
    action_between,
)
from edge_sync.report.results import Place, ToolInfo
from edge_sync.sync.lines import diff
from edge_sync.sync.pairs import pair_tools
from edge_sync.sync.secrets import Secrets
from edge_sync.tools.descriptor import Tool


def describe(
    before: Analysis,
    after: Analysis,
    edits: Edits,
    repairs: Sequence[Repair] = (),
    agent_says: Mapping[str, str] | None = None,
) -> GenerateResult:
    """`before` is of the working tree, and `after` of the same with `edits` on top."""
    tree, secrets = before.app.tree, Secrets(before.app.settings.env)
    registrars = {*before.surface.layout.registrars, *after.surface.layout.registrars}
    tools_in = Counter(tool.file for tool in after.surface.tools)
    changes = []
    for old, new in pair_tools(before.surface, after.surface) if edits else ():
        tool = new or old
        assert tool
        own = [repair for repair in repairs if repair.tool == tool.label]
        is_alone = tool.file in edits and tools_in[tool.file] == 1
        if own or is_alone or _differences(old, new):
            changes.append(_tool_change(old, new, own, (agent_says or {}).get(tool.label, "")))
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


def _tool_change(
    old: Tool | None, new: Tool | None, repairs: Sequence[Repair], agent_says: str
) -> ToolChange:
    tool = new or old
    assert tool
    reasons = list(dict.fromkeys(repair.reason for repair in repairs))
    if not reasons or agent_says:
        reasons += _differences(old, new)
    had = set(_inputs(old.info.input_schema)) if old else set()
    inputs = [name for name in _inputs(new.info.input_schema) if name not in had] if new else []
    evidence = [place for repair in repairs for place in repair.evidence] or _evidence(old, tool)
    return ToolChange(
        action_between(old, new),
        tool.label,
        tool.file,
        tool.info.level,
        "; ".join(reasons) or "the code around it changed",
        tuple(dict.fromkeys(evidence)),
        tuple(dict.fromkeys(inputs)),
        agent_says,
    )


def _differences(old: Tool | None, new: Tool | None) -> list[str]:
    if not old or not new:
        return ["new tool" if new else "tool removed"]
    was, now = old.info, new.info
    checks = {
        f"moved from {old.file}": old.file != new.file,
        f"was {was.level}": was.level != now.level,
        "annotations changed": was.level == now.level and was.annotations != now.annotations,
        "description changed": was.description != now.description,
        "schema changed": was.input_schema != now.input_schema,
        "calls other code": _targets(was) != _targets(now),
    }
    found = [words for words, differs in checks.items() if differs]
    return found or (["its code changed"] if old.text != new.text else [])


def _targets(info: ToolInfo) -> set[tuple[str, str]]:
    return {(link.file, link.symbol) for link in info.links}


def _evidence(old: Tool | None, tool: Tool) -> list[Place]:
    known = _targets(old.info) if old else set()
    links = [link for link in tool.info.links if (link.file, link.symbol) not in known]
    return [Place(link.file, link.line, link.symbol) for link in links or tool.info.links]


def _inputs(schema: Any, prefix: str = "") -> Iterator[str]:
    """The dotted name of each property, at any depth."""
    if isinstance(schema, list):
        for branch in schema:
            yield from _inputs(branch, prefix)
    elif isinstance(schema, dict):
        for keyword, value in schema.items():
            if keyword != "properties" or not isinstance(value, dict):
                yield from _inputs(value, prefix)
                continue
            for name, inner in value.items():
                yield prefix + name
                yield from _inputs(inner, f"{prefix}{name}.")
