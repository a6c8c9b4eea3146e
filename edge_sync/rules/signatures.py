"""A tool's call no longer fits the function that it calls."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.changed_parameters import (
    already_follows,
    dropped_keys,
    fits_by_name,
    keys_of,
    only_names_changed,
    plan_for,
)
from edge_sync.infer import calls
from edge_sync.infer.values import Function, Parameter
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rearranged, diagnose, place
from edge_sync.syntax import definitions, signatures
from edge_sync.syntax.tokens import same_code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import arguments
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript


def app_calls(tool: Tool, facts: Facts) -> Iterator[tuple[Use, Function]]:
    """The tool's calls of app functions whose parameters are known."""
    for use in tool.trace.uses:
        callee = use.value if use.arguments is not None else None
        if isinstance(callee, Function) and callee.parameters is not None and not use.is_handed_in:
            declared = callee.code or use.member.code
            if callee.code is None or not (declared and facts.index.is_own(declared)):
                yield use, callee


def misfitting_calls(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        for use, callee in app_calls(tool, facts):
            if use.call is None or calls.has_spread(use.call):
                continue
            found = _since_written(tool, use, callee, facts) or _by_types(tool, use, callee, facts)
            if found:
                facts.misfits.add(use.call)
                yield found


def _signature(use: Use, parameters: list[Parameter]) -> str:
    names = (p.name or f"{{ {', '.join(keys_of(p))} }}" for p in parameters)
    return f"{use.member.name or use.site.text}({', '.join(names)})"


def _report(
    tool: Tool,
    use: Use,
    callee: Function,
    problem: str,
    hint: str = "",
    remedy: Rearranged | None = None,
) -> Diagnosis:
    message = f"{tool.label} calls {use.member.name or use.site.text} {problem}"
    hint = hint or f"it is {_signature(use, callee.parameters or [])}"
    evidence = [place(callee.code)] if callee.code else []
    return diagnose("signature-mismatch", tool, use.site, message, evidence, hint, remedy)


def _by_types(tool: Tool, use: Use, callee: Function, facts: Facts) -> Diagnosis | None:
    """What a compiler would refuse."""
    parameters, given = callee.parameters or [], len(use.arguments or ())
    if not callee.exact:
        return None
    lacking = [p for p in parameters[given:] if _is_required(p)]
    if lacking:
        return _report(tool, use, callee, f"without {lacking[0].name or 'its options'}")
    takes_more = parameters and parameters[-1].rest
    if given > len(parameters) and not takes_more and is_typescript(use.site.file):
        return _report(tool, use, callee, f"with {given} arguments")
    for found in arguments.compare(use, callee):
        if isinstance(found, arguments.Misfit) and found.code not in facts.lost:
            if found.kind == "value" and any(
                s.code is found.code for s in tool.trace.messages if s.kind == "action"
            ):
                message = f"{tool.label} dispatches {found.name}, which the app's action type lacks"
                evidence = [place(found.wanted.code)] if found.wanted.code else []
                return diagnose("missing-action", tool, found.code, message, evidence)
            problem = {
                "value": f"with {found.code.text}, which its type does not allow",
                "missing key": f"without {found.name}",
                "extra key": f"with {found.name}, which it does not take",
            }
            if found.kind != "extra key" or is_typescript(use.site.file):
                return _report(tool, use, callee, problem[found.kind])
    return None


def _since_written(tool: Tool, use: Use, callee: Function, facts: Facts) -> Diagnosis | None:
    """What changed in the parameters since the call was written. It needs no types."""
    then = _callee_then(tool, use, callee, facts)
    if then is None or then.parameters is None or use.call is None:
        return None
    before = then.parameters
    bodies = [f.code and definitions.body_of(f.code) for f in (then, callee)]
    intact = not bodies[0] or not bodies[1] or same_code(bodies[0], bodies[1])
    now, written = callee.parameters or [], calls.arguments_of(use.call)
    takes_more = bodies[1] and bodies[1].module.names("arguments", bodies[1])
    if takes_more or any(p.rest for p in (*before, *now)) or only_names_changed(before, now):
        return None
    plan, new = plan_for(before, now, len(written))
    taken = {i for step in plan for i in (step.values() if isinstance(step, dict) else [step])}
    dropped = [code for index, code in enumerate(written[: len(before)]) if index not in taken]
    dropped += dropped_keys(plan, before, now, use)
    hint = f"{_signature(use, before)} became {_signature(use, now)}"
    if plan != list(range(len(plan))) or dropped:
        if already_follows(written, now, plan):
            return None
        reads = (one for one in tool.trace.uses if any(code.contains(one.site) for code in dropped))
        inputs = tuple(
            dict.fromkeys(name for one in reads for name in arguments.carried(one.value))
        )
        remedy = None if new else Rearranged(use.call, tuple(plan), tuple(dropped), inputs)
        found = _report(tool, use, callee, "with the arguments that it used to take", hint, remedy)
        return found._replace(altered=() if intact else found.finding.evidence)
    lacking = [p for p in now[len(written) :] if p.name in new and _is_required(p)]
    if lacking and (callee.exact or _others_pass(callee, now.index(lacking[0]), use, facts)):
        return _report(tool, use, callee, f"without {lacking[0].name}, which is new", hint)
    return None


def _callee_then(tool: Tool, use: Use, callee: Function, facts: Facts) -> Function | None:
    history = facts.history
    if not history.head or not callee.code or not use.call:
        return None
    call = use.call
    if fits_by_name(calls.arguments_of(call), callee.parameters or []):
        return None
    commit = history.written_at(call)
    if commit is None or history.is_unchanged_since(callee.code.file, commit):
        return None
    if not any(keys_of(p) for p in callee.parameters or ()) and history.reads_same(
        signatures.header(callee.code), commit
    ):
        return None
    old = history.snapshot(commit).tool(tool)
    for one in old.trace.uses if old else ():
        if one.call and same_code(one.call, call) and isinstance(then := one.value, Function):
            # Someone may have followed the change by what the arguments hold, not by the call.
            return then if arguments.provenance(one) == arguments.provenance(use) else None
    return None


def _others_pass(callee: Function, index: int, use: Use, facts: Facts) -> bool:
    """Plain JavaScript marks no parameter as required, but the app's own calls show it."""
    found = calls.callers(callee.code, facts.project.env) if callee.code else []
    others = [call for call in found if not facts.index.is_own(call)]
    return bool(others) and all(len(calls.arguments_of(call)) > index for call in others)


def _is_required(parameter: Parameter) -> bool:
    return not parameter.optional and not arguments.is_void(parameter.type())
