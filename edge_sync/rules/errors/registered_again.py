"""A tool is registered again and never taken back, so browsers reject all but the first."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.lifecycle.hooks import Hooks
from edge_sync.tools.lifecycle.repeats import repeat_of
from edge_sync.tools.shapes.direct import direct_calls

_HINT = "pass `{ signal }` to `registerTool`, and abort it before the next registration"


def check(facts: Facts) -> Iterator[Diagnosis]:
    hooks, direct = Hooks(facts.project), facts.project.once(direct_calls)
    for tool in facts.index.script_tools:
        for call, _ in direct.get(tool.code, ()) if tool.name else ():
            if repeat := repeat_of(tool, call, hooks):
                message = f"{tool.name} is registered {repeat.when}, and never taken back"
                at = call if call.file == tool.file else tool.member("name")
                places = map(place_of, (call, repeat.evidence))
                yield RULE.diagnose(tool, at, message, places, _HINT)
                break


RULE = Rule("registered-again", "error", __doc__, check)
