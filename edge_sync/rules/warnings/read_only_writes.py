"""A tool has `readOnlyHint`, and writes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from edge_sync.contract.model import Path
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.code import CALLS, Code
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.passing import condition_around
from edge_sync.tools.contracts.reachable import ends_early
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.effects import doings_of_tool
from edge_sync.tools.effects.acts import Act

_HINT = "remove the hint, since agents call such a tool without asking"


def check(facts: Facts) -> Iterator[Diagnosis]:
    changes = {tool: _changes(tool) for tool in facts.index.tools if _says_it_reads(tool)}
    counts = Counter(code for acts in changes.values() for code in _kept_at(acts))
    for tool, acts in changes.items():
        # What most of the read-only tools do is bookkeeping, such as a log of their calls.
        own = [act for act in acts if counts[_kept(act)] <= max(1, len(changes) // 2)]
        if own:
            message = f"{tool.label} has readOnlyHint, but {own[0].words}"
            yield RULE.diagnose(tool, tool.member("annotations"), message, own[0].places, _HINT)


def _says_it_reads(tool: Tool) -> bool:
    return bool(tool.annotations.get("readOnlyHint"))


def _kept_at(acts: list[Act]) -> set[object]:
    """Not of requests, as one client sends them all."""
    return {_kept(act) for act in acts if act.medium != "request"}


def _kept(act: Act) -> object:
    return (act.code.module, act.target) if act.medium == "state" else act.code


def _changes(tool: Tool) -> list[Act]:
    acts = doings_of_tool(tool).acts
    changes = [act for act in acts if _is_a_change(act) and not _may_be_switched_off(act, tool)]
    if any(act.effect == "reads" and act.medium == "request" for act in acts):
        return [act for act in changes if not _may_serve_a_look_up(act)]
    return changes


def _is_a_change(act: Act) -> bool:
    return act.effect in ("writes", "deletes") and act.is_telling and not act.is_incidental


def _may_be_switched_off(act: Act, tool: Tool) -> bool:
    """Whether its request has a constant that the handler asks about, as for a dry run."""
    sending = (one for one in exchanges_of(tool) if (act.request or act.code) in one.calls)
    return any(_is_asked_about(path, one, act) for one in sending for path in _constants(one))


def _constants(exchange: Exchange) -> Iterator[Path]:
    for path, field in exchange.tool.inputs.known.items():
        if "enum" in field.schema and exchange.origins.get(path, Origin()).input is None:
            yield path


def _is_asked_about(path: Path, exchange: Exchange, act: Act) -> bool:
    if exchange.code is None or path[0] != "body":
        return path[0] == "query" and path in exchange.app.inputs.known
    names = exchange.code.module.names(path[-1]) + act.code.module.names(path[-1])
    values = exchange.tool.inputs.known[path].schema["enum"]
    forks = filter(None, map(condition_around, names))
    return any(_may_skip(act.code, fork, value) for fork in forks for value in values)


def _may_skip(write: Code, fork: Code, value: object) -> bool:
    """Unless the value skips only a way out, as `false` does in `if (dryRun) return`."""
    test, then, *otherwise = fork.children
    if not re.fullmatch(r"!?[\w?.]++", test.unwrapped().text) or fork.kind == "switch_statement":
        return True
    if bool(value) != test.unwrapped().has("!"):
        return not then.contains(write) and (ends_early(then) or bool(otherwise))
    return then.contains(write) or sum(one.kind in CALLS for one in then.walk()) > ends_early(then)


def _may_serve_a_look_up(act: Act) -> bool:
    """A copy of the reply in the browser, or a POST that renews a session or counts a visit."""
    if act.medium == "request":
        return act.target == "post"
    return act.medium != "database"


RULE = Rule("read-only-writes", "warning", __doc__, check)
