"""The tools' calls of app functions, and those that no longer fit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.history.successors.changed_parameters import ParameterChange, change_since_written
from edge_sync.infer import calls
from edge_sync.infer.values import Function
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.lost_strings import lost_strings
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import arguments
from edge_sync.tools.linking.arguments import Misfit, is_required
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript


class BadCall(NamedTuple):
    tool: Tool
    use: Use
    callee: Function
    # What history shows, what the types show, or the end of a sentence on the number of arguments.
    fault: ParameterChange | Misfit | str

    @property
    def unknown_action(self) -> Misfit | None:
        """The fault, if it is an action type that the app's type lacks."""
        fault = self.fault
        if not isinstance(fault, Misfit) or fault.kind != "value":
            return None
        sent = (m.code for m in self.tool.trace.messages if m.kind == "action")
        return fault if fault.code in sent else None


def app_calls(tool: Tool, facts: Facts) -> Iterator[tuple[Use, Function]]:
    """The tool's calls of app functions whose parameters are known."""
    for use in tool.trace.uses:
        callee = use.value if use.arguments is not None else None
        if not isinstance(callee, Function) or callee.parameters is None or use.is_handed_in:
            continue
        if callee.code is None or not facts.index.is_own(callee.code):
            yield use, callee


@fact
def bad_calls(facts: Facts) -> Iterator[BadCall]:
    for tool in facts.index.tools:
        for use, callee in app_calls(tool, facts):
            if use.call is None or calls.has_spread(use.call):
                continue
            fault: ParameterChange | Misfit | str | None
            fault = change_since_written(tool, use, callee, facts.history)
            if not fault and callee.exact:
                fault = _wrong_count(use, callee) or _wrong_type(use, callee, facts)
            if fault:
                yield BadCall(tool, use, callee, fault)


def _wrong_count(use: Use, callee: Function) -> str | None:
    parameters, given = callee.parameters or [], len(use.arguments or ())
    if lacking := list(filter(is_required, parameters[given:])):
        return f"without {lacking[0].name or 'its options'}"
    takes_more = parameters and parameters[-1].rest
    if given > len(parameters) and not takes_more and is_typescript(use.site.file):
        return f"with {given} arguments"
    return None


def _wrong_type(use: Use, callee: Function, facts: Facts) -> Misfit | None:
    for found in arguments.compare(use, callee):
        if not isinstance(found, Misfit):
            continue
        if any(lost.message.code is found.code for lost in lost_strings(facts)):
            continue  # history explains it better
        if found.kind != "extra key" or is_typescript(use.site.file):
            return found
    return None
