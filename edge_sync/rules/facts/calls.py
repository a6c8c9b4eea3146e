"""The tools' calls of app functions, and those that no longer fit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.history.successors.changed_parameters import ParameterChange, change_since_written
from edge_sync.infer import calls
from edge_sync.infer.values import Function
from edge_sync.rules.facts import Facts, fact
from edge_sync.tools.contracts.functions.calls import is_apart
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.arguments import is_required
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript


class BadCall(NamedTuple):
    tool: Tool
    use: Use
    callee: Function
    fault: ParameterChange | str  # what history shows, or the end of a sentence on their number


def app_calls(tool: Tool, facts: Facts) -> Iterator[tuple[Use, Function]]:
    """The tool's calls of app functions whose parameters are known."""
    for use in tool.trace.uses:
        callee = use.callee
        if callee is None or callee.parameters is None or use.is_handed_in:
            continue
        if callee.code is None or not facts.index.is_own(callee.code) or is_apart(use, callee):
            yield use, callee


@fact
def bad_calls(facts: Facts) -> Iterator[BadCall]:
    for tool in facts.index.tools:
        for use, callee in app_calls(tool, facts):
            if use.call is None or calls.has_spread(use.call):
                continue
            fault: ParameterChange | str | None = None
            if not _is_overloaded(use):
                fault = change_since_written(tool, use, callee, facts.history)
            if not fault and callee.exact:
                fault = _wrong_count(use, callee)
            if fault:
                yield BadCall(tool, use, callee, fault)


def _is_overloaded(use: Use) -> bool:
    return isinstance(use.value, Function) and use.value.parameters is None


def _wrong_count(use: Use, callee: Function) -> str | None:
    parameters, given = callee.parameters or [], len(use.arguments or ())
    if lacking := list(filter(is_required, parameters[given:])):
        return f"without {lacking[0].name or 'its options'}"
    takes_more = parameters and parameters[-1].rest
    if given > len(parameters) and not takes_more and is_typescript(use.site.file):
        return f"with {given} arguments"
    return None
