"""What the code behind a tool has begun to do, or has stopped doing."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.diff import diff
from edge_sync.contract.model import Contract
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.difference import Difference
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import changes_behind
from edge_sync.rules.facts.changes.change import Change
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.effects import effects_of
from edge_sync.tools.effects.steps import step_names, steps_of


def effect_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    """The single steps count only in the code that the tool itself is linked to."""
    linked = {link.code for link in tool.links}
    for change in changes_behind(tool, snapshot, facts):
        found = []
        for new in (one.code for one in change.pieces if _runs(one.code)):
            old = compare.counterpart(new, snapshot.project.module(new.file))
            if old and step_names(old) != step_names(new):
                versions = (snapshot.project, old), (facts.project, new)
                found += _of_kinds(*versions) or (_of_steps(*versions) if new in linked else [])
        yield Change(change.names, change.site, found, change.evidence)


def _runs(code: Code) -> bool:
    is_function = definitions.body_of(code) is not None and not definitions.has_markup(code)
    return is_function or code.kind == "switch_case"


def _of_kinds(then: tuple[Project, Code], now: tuple[Project, Code]) -> list[Difference]:
    found = diff(Contract(effects=effects_of(*then)), Contract(effects=effects_of(*now)))
    return [one for one in found if one.keyword != "reads"]


def _of_steps(then: tuple[Project, Code], now: tuple[Project, Code]) -> list[Difference]:
    """Where some came and others went, they may be the same under other names."""
    before, after = step_names(then[1]), step_names(now[1])
    if before - after and after - before:
        return []
    gained, lost = steps_of(*now, then[1].text), steps_of(*then, now[1].text)
    if (gained and before - after) or (lost and after - before):
        return []
    found = []
    for (verb, name), code in (gained or lost).items():
        place = definitions.place_of(code)
        places = (None, place) if gained else (place, None)
        found.append(Difference("effect", (name,), verb, not gained, bool(gained), None, places))
    return found
