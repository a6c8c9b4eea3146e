"""Browsers would reject the tool."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import ownership
from edge_sync.syntax.definitions import place_of
from edge_sync.tools import find_objects
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.shapes.direct import rejections
from edge_sync.tools.validity import name_problem


def check(facts: Facts) -> Iterator[Diagnosis]:
    first: dict[tuple[object, str], Tool] = {}
    for tool in facts.index.tools:
        if tool.name is not None and (problem := name_problem(tool.name)):
            yield RULE.diagnose(tool, tool.member("name"), problem)
        for key, reason in _rejections(tool, facts).items():
            message = f"{tool.label} {reason}, so browsers reject it"
            yield RULE.diagnose(tool, tool.member(key), message)
        if tool.name and (scope := _registered_with(tool, facts)):
            other = first.setdefault((scope, tool.name), tool)
            if other is not tool:
                message = f"{tool.name} is registered twice, and browsers reject the second"
                yield RULE.diagnose(tool, tool.member("name"), message, [place_of(other.site)])


def _rejections(tool: Tool, facts: Facts) -> dict[str, str]:
    found = dict(rejections(tool.direct, facts.project)) if tool.direct else {}
    if tool.lacks_description:
        found["description"] = "has no description"
    return found


def _registered_with(tool: Tool, facts: Facts) -> object:
    """What the tool is always registered together with. One name may serve on different pages."""
    if tool.is_form:
        return next(form.page for form in facts.index.forms if form is tool)
    registrar = facts.index.registrar_of(tool)
    if registrar and len(facts.index.tools_in[tool.file]) == 1:
        return registrar.path if registrar.lists_together(tool) else None
    return find_objects.list_around(ownership.entry_of(tool.site), "unregister")


RULE = Rule("invalid-descriptor", "error", __doc__, check)
