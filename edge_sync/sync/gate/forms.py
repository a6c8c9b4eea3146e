"""Checks on an edit to a form."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.edit.tool_attributes import without_tool_attributes
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.syntax.markup import forms_in, symbol_of
from edge_sync.tools.forms.controls import kind_of
from edge_sync.tools.forms.tool import FormTool


def edits_only_attributes(proposal: Proposal, path: str) -> bool:
    sides = proposal.before.index.project, proposal.after.index.project
    old, new = (without_tool_attributes(side, path) for side in sides)
    return old == new and bool(forms_in(sides[0], path))


def widened_forms(proposal: Proposal) -> Iterator[Refusal]:
    for old, new in proposal.tools:
        if not isinstance(new, FormTool):
            continue
        was = old if isinstance(old, FormTool) and _number(old) == _number(new) else None
        if _autosubmit(new) > _autosubmit(was):
            reason = f"{new.label} gains toolautosubmit, so nobody would confirm an agent's call"
            yield Refusal.at(new.form.attributes["toolautosubmit"].code, reason)
        for name in sorted(_hidden_inputs(new) - (_hidden_inputs(was) if was else set())):
            control = new.controls.by_name[name][0].opening
            yield Refusal.at(control, f"{new.label} lets agents set the hidden control {name}")
        symbol = symbol_of(new.form, _number(new))
        if not was and proposal.before.facts.history.withheld.holds(new.file, symbol):
            yield Refusal.at(
                new.site, f"{new.label} exposes {new.file}:{symbol}, which is withheld"
            )


def _autosubmit(tool: FormTool | None) -> int:
    """0 for never, 1 where the app decides at run time, and 2 for always."""
    if tool is None or not tool.submits_itself:
        return 0
    return 2 if tool.form.attributes["toolautosubmit"].is_literal else 1


def _number(tool: FormTool) -> int:
    """A name may pass from one form to another, which keep their places."""
    return forms_in(tool.project, tool.file).index(tool.form) + 1


def _hidden_inputs(tool: FormTool) -> set[str]:
    names = (name for (name,) in tool.schema.fields)
    return {name for name in names if kind_of(tool.controls.usable(name)[0]) == "hidden"}
