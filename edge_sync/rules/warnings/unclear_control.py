"""A form's control has no name, or nothing that tells an agent what it is for."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.report.text import count, some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.forms:
        if unnamed := [one for one in tool.controls.unnamed if not one.has("required")]:
            controls = count(len(unnamed), "control")
            message = f"{tool.label} has {controls} with no name, which agents are not offered"
            yield RULE.diagnose(tool, unnamed[0].opening, message, (), "give each a `name`")
        if bare := tool.undescribed:
            message = f"{tool.label} does not describe {some(list(bare))}"
            hint = "add `toolparamdescription`: to a control, or to the `<fieldset>` of a group"
            yield RULE.diagnose(tool, next(iter(bare.values())), message, (), hint)


RULE = Rule("unclear-control", "warning", __doc__, check)
