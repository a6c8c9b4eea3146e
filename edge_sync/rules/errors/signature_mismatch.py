"""A tool's call or request does not fit the function, endpoint or page that gets it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.successors.argument_plans import keys_of
from edge_sync.history.successors.changed_parameters import ParameterChange
from edge_sync.infer.values import Parameter
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.calls import BadCall, bad_calls
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import place_of


def check(facts: Facts) -> Iterator[Diagnosis]:
    yield from RULE.diagnose_faults(facts)
    yield from map(_diagnose, bad_calls(facts))


def _diagnose(bad: BadCall) -> Diagnosis:
    tool, use, callee, fault = bad
    name = use.member.name or use.site.text
    message = f"{tool.label} calls {name} {_problem(fault)}"
    now = _signature(name, callee.parameters or [])
    evidence = (place_of(callee.code),) if callee.code else ()
    if not isinstance(fault, ParameterChange):
        return RULE.diagnose(tool, use.site, message, evidence, f"it is {now}")
    hint = f"{_signature(name, fault.before)} became {now}"
    return RULE.diagnose(tool, use.site, message, evidence, hint, fault.remedy, fault.doubt)


def _problem(fault: ParameterChange | str) -> str:
    if isinstance(fault, str):
        return fault
    if fault.lacking:
        return f"without {fault.lacking}, which is new"
    return "with the arguments that it used to take"


def _signature(name: str, parameters: list[Parameter]) -> str:
    names = (p.name or f"{{ {', '.join(keys_of(p))} }}" for p in parameters)
    return f"{name}({', '.join(names)})"


RULE = Rule("signature-mismatch", "error", __doc__, check, ("code-changed",))
