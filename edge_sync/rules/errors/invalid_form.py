"""A form lacks an attribute without which agents cannot find it, or can never submit it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule


def check(facts: Facts) -> Iterator[Diagnosis]:
    if not facts.index.form_files:
        return
    from edge_sync.syntax.markup import forms_in  # few apps have a form that is a tool
    from edge_sync.tools.forms.tool import lacks

    for path in facts.index.form_files:
        for form in forms_in(facts.project, path):
            described = form.attributes.get("tooldescription")
            if described and lacks(form, "toolname", facts.project):
                message = "a form has tooldescription and no toolname, so it is no tool"
                yield RULE.diagnose(None, described.code, message)
    for tool in facts.index.forms:
        for control in tool.controls.unnamed:
            if control.has("required"):
                message = f"{tool.label} requires a control that has no name"
                hint = "give it a `name`, or agents cannot fill it in"
                yield RULE.diagnose(tool, control.opening, message, (), hint)


RULE = Rule("invalid-form", "error", __doc__, check)
