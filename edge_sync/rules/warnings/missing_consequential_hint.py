"""A tool deletes, or has `destructiveHint`, and has no `consequentialHint`."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.remedies import Hinted
from edge_sync.infer.values import Struct
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import Tool, first_of
from edge_sync.tools.effects import doings_of_tool
from edge_sync.tools.effects.acts import Act
from edge_sync.tools.hints import place_for_hint

_HINTS = {"consequentialHint", "destructiveHint"}
_ASKS_THE_USER = ("confirm", "requestUserInteraction")
_DOUBT = "agents will then ask the user before each call"


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        hints, at = tool.annotations, tool.member("annotations", "name")
        if hints.get("destructiveHint") and not hints.get("consequentialHint"):
            message = f"{tool.label} has destructiveHint alone, which browsers drop"
            hint = "add `consequentialHint: true`"
            yield RULE.diagnose(tool, at, message, (), hint, _remedy(tool, facts), _DOUBT)
        elif _is_unjudged(tool) and (act := _deletion(tool)):
            message = f"{tool.label} {act.words}, and has no consequentialHint"
            hint = "add `consequentialHint: true`, or `false` if the user can easily undo it"
            yield RULE.diagnose(tool, at, message, act.places, hint, _remedy(tool, facts), _DOUBT)


def _remedy(tool: Tool, facts: Facts) -> Hinted | None:
    place = place_for_hint(tool, facts.index)
    return Hinted(place) if place else None


def _is_unjudged(tool: Tool) -> bool:
    """One that claims to be read-only has its own warning."""
    if _HINTS & tool.annotations.keys() or tool.annotations.get("readOnlyHint"):
        return False
    if any(map(_may_hide_a_hint, tool.structs)):
        return False
    return not any(use.call and use.member.name in _ASKS_THE_USER for use in tool.trace.uses)


def _may_hide_a_hint(descriptor: Struct) -> bool:
    member = first_of(descriptor, ("annotations",))
    if member is None:
        return bool(descriptor.code and descriptor.code.child("spread_element"))
    hints = member.load()
    return not isinstance(hints, Struct) or any(first_of(hints, (one,)) for one in _HINTS)


def _deletion(tool: Tool) -> Act | None:
    """Of records that last. To delete and then write in the same place is to replace."""
    acts = doings_of_tool(tool, is_brief=True).acts
    written = {act.medium for act in acts if act.effect == "writes"} - {"request"}
    for act in acts:
        is_of_records = act.medium not in ("state", *written) and not act.has_fixed_key
        if act.effect == "deletes" and act.is_telling and is_of_records:
            return act
    return None


RULE = Rule("missing-consequential-hint", "warning", __doc__, check)
