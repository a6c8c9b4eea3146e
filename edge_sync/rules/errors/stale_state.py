"""A tool reads a component's state as it was at first, however it changes."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.lifecycle.hooks import Hooks
from edge_sync.tools.lifecycle.stale import stale_reads


def check(facts: Facts) -> Iterator[Diagnosis]:
    hooks = Hooks(facts.project)
    for tool in facts.index.script_tools:
        stale = next(stale_reads(tool, hooks), None)
        if stale is None:
            continue
        state = stale.state.text
        if stale.is_a_copy:
            message = f"{tool.label} reads `{stale.read.text}`, a copy of the first `{state}`"
            hint = f"read `{state}` inside the handler"
        else:
            message = f"{tool.label} reads `{state}` as it was on the first render"
            hint = f"add `{state}` to the list of dependencies, or read it through a ref"
        places = map(place_of, (stale.cause, hooks.changes(stale.state)[0]))
        yield RULE.diagnose(tool, stale.read, message, places, hint)


RULE = Rule("stale-state", "error", __doc__, check)
