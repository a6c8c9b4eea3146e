"""A tool goes only with its operation, and keeps its hints for as long as it stays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from edge_sync.history.remedies import Obsolete
from edge_sync.rules.rule import Diagnosis
from edge_sync.sync.gate.flow.operations import Operation, calls_of, offered_by, work_of
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.tools.descriptor import Tool

_WARNING_HINTS = ("consequentialHint", "untrustedContentHint")


def removed_tools(proposal: Proposal) -> Iterator[Refusal]:
    succeeded = {old for old, _ in proposal.lineage}
    for tool in proposal.removed:
        if tool not in succeeded and (why := _reason_to_keep(tool, proposal)):
            yield Refusal.at(tool.site, f"removes {tool.label}, {why}; only a person may do that")


def _reason_to_keep(tool: Tool, proposal: Proposal) -> str | None:
    found = [one for one in proposal.before.diagnoses if one.tool is tool]
    is_obsolete = any(isinstance(one.remedy, Obsolete) for one in found)
    if is_obsolete or tool.is_stub or _has_twin(tool, proposal):
        return None
    missing = list(filter(_is_missing, found))
    if any(one.remedy for one in missing):
        return "whose operation was renamed or moved"
    return _loss(tool, proposal, bool(missing))


def _is_missing(one: Diagnosis) -> bool:
    return one.finding.severity == "error" and one.finding.rule.startswith("missing-")


def _loss(tool: Tool, proposal: Proposal, is_broken: bool) -> str | None:
    # Once a part of it is gone, the rest may be a helper that it shared with any other tool.
    left = _left_behind(tool, proposal.after.index.tools if is_broken else proposal.heirs)
    if kept := sorted(left & {(link.place.file, link.place.symbol) for link in tool.links}):
        return f"and the app still has {kept[0][1]} in {kept[0][0]}"
    if is_broken or (work_of(tool) and not left):
        return None
    return "whose operation is not known to be gone"


def _left_behind(tool: Tool, others: Iterable[Tool]) -> set[Operation]:
    return work_of(tool).difference(*map(offered_by, others))


def _has_twin(tool: Tool, proposal: Proposal) -> bool:
    """Whether a tool that stays makes the very same calls."""
    calls = calls_of(tool)
    return bool(calls) and any(calls <= calls_of(other) for other in proposal.after.index.tools)


def dropped_hints(proposal: Proposal) -> Iterator[Refusal]:
    for old, new in proposal.lineage:
        for hint in _WARNING_HINTS:
            was, now = (tool.annotations.get(hint, False) for tool in (old, new))
            # A value that is computed may be true, and may stay so.
            if was is not False and now is not True and (was is True or now is False):
                yield Refusal.at(new.member("annotations"), f"{new.label} drops {hint}")
