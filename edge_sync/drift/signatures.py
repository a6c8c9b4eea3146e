"""A tool's call no longer fits the function that it calls."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, Rearranged, drift, place
from edge_sync.source import calls, fit, symbols
from edge_sync.source.code import Code
from edge_sync.source.evaluate import evaluate
from edge_sync.source.kinds import is_typescript
from edge_sync.source.tokens import same_code
from edge_sync.source.trace import Use
from edge_sync.source.values import Function, Parameter, Struct, present
from edge_sync.tools.descriptor import Tool

Plan = list[int | dict[str, int] | None]


def app_calls(tool: Tool, context: Context) -> Iterator[tuple[Use, Function]]:
    """The tool's calls of app functions whose parameters are known."""
    for use in tool.trace.uses:
        callee = use.value if use.arguments is not None else None
        if isinstance(callee, Function) and callee.parameters is not None:
            declared = callee.code or use.member.code
            if callee.code is None or not (declared and context.surface.is_own(declared)):
                yield use, callee


def misfitting_calls(context: Context) -> Iterator[Drift]:
    for tool in context.surface.tools:
        for use, callee in app_calls(tool, context):
            if use.call is None or calls.has_spread(use.call):
                continue
            found = _since_written(tool, use, callee, context) or _by_types(
                tool, use, callee, context
            )
            if found:
                context.misfits.add(use.call)
                yield found


def _signature(use: Use, parameters: list[Parameter]) -> str:
    names = (p.name or f"{{ {', '.join(_keys(p))} }}" for p in parameters)
    return f"{use.member.name or use.site.text}({', '.join(names)})"


def _report(
    tool: Tool,
    use: Use,
    callee: Function,
    problem: str,
    hint: str = "",
    remedy: Rearranged | None = None,
) -> Drift:
    message = f"{tool.label} calls {_signature(use, callee.parameters or [])} {problem}"
    evidence = [place(callee.code)] if callee.code else []
    return drift("signature-mismatch", tool, use.site, message, evidence, hint, remedy)


def _by_types(tool: Tool, use: Use, callee: Function, context: Context) -> Drift | None:
    """What a compiler would refuse."""
    parameters, given = callee.parameters or [], len(use.arguments or ())
    if not callee.exact:
        return None
    lacking = [p for p in parameters[given:] if not p.optional and not fit.is_void(p.type())]
    if lacking:
        return _report(tool, use, callee, f"without {lacking[0].name or 'its options'}")
    takes_more = parameters and parameters[-1].rest
    if given > len(parameters) and not takes_more and is_typescript(use.site.file):
        return _report(tool, use, callee, f"with {given} arguments")
    for found in fit.compare(use, callee):
        if isinstance(found, fit.Misfit) and found.code not in context.lost:
            if found.kind == "value" and any(
                s.code is found.code for s in tool.trace.signals if s.kind == "action"
            ):
                message = f"{tool.label} dispatches {found.name}, which the app's action type lacks"
                evidence = [place(found.wanted.code)] if found.wanted.code else []
                return drift("missing-action", tool, found.code, message, evidence)
            problem = {
                "value": f"with {found.code.text}, which its type does not allow",
                "missing key": f"without {found.name}",
                "extra key": f"with {found.name}, which it does not take",
            }
            if found.kind != "extra key" or is_typescript(use.site.file):
                return _report(tool, use, callee, problem[found.kind])
    return None


def _since_written(tool: Tool, use: Use, callee: Function, context: Context) -> Drift | None:
    """What changed in the parameters since the call was written. It needs no types."""
    then = _callee_then(tool, use, callee, context)
    if then is None or then.parameters is None or use.call is None:
        return None
    before = then.parameters
    bodies = [f.code and symbols.body_of(f.code) for f in (then, callee)]
    intact = not bodies[0] or not bodies[1] or same_code(bodies[0], bodies[1])
    now, written = callee.parameters or [], calls.arguments_of(use.call)
    if any(p.rest for p in (*before, *now)):
        return None
    plan, new = _plan(before, now, len(written))
    taken = {i for step in plan for i in (step.values() if isinstance(step, dict) else [step])}
    dropped = [code for index, code in enumerate(written[: len(before)]) if index not in taken]
    dropped += _dropped_keys(plan, before, now, use)
    hint = f"it was {_signature(use, before)}"
    if plan != list(range(len(plan))) or dropped:
        if _already_follows(written, now, plan):
            return None
        inputs = tuple(
            name
            for code in dropped
            for name in fit.carried(evaluate(calls.value_of(code), use.env))
        )
        remedy = None if new else Rearranged(use.call, tuple(plan), tuple(dropped), inputs)
        found = _report(tool, use, callee, "with the arguments that it used to take", hint, remedy)
        summary = f"{_signature(use, before)} became {_signature(use, now)}"
        return found._replace(summary=summary, altered=() if intact else found.finding.evidence)
    lacking = [p for p in now[len(written) :] if p.name in new and not p.optional]
    if lacking and (callee.exact or _others_pass(callee, now.index(lacking[0]), use, context)):
        return _report(tool, use, callee, f"without {lacking[0].name}, which is new", hint)
    return None


def _callee_then(tool: Tool, use: Use, callee: Function, context: Context) -> Function | None:
    history = context.history
    if not history.head or not callee.code or not use.call:
        return None
    call = use.call
    commit = history.written_at(call)
    if commit is None or history.is_unchanged_since(callee.code.file, commit):
        return None
    if not any(_keys(p) for p in callee.parameters or ()) and history.reads_same(
        symbols.header(callee.code), commit
    ):
        return None
    old = history.past(commit).tool(tool)
    for one in old.trace.uses if old else ():
        if one.call and same_code(one.call, call) and isinstance(then := one.value, Function):
            return then
    return None


def _keys(parameter: Parameter) -> list[str]:
    """The names in a parameter that is an object."""
    declared = present(parameter.type())
    if isinstance(declared, Struct) and declared.closed:
        return list(declared.members)
    return symbols.pattern_keys(parameter.code) if parameter.code else []


def _plan(before: list[Parameter], now: list[Parameter], given: int) -> tuple[Plan, list[str]]:
    """Which old argument each parameter takes, and the names of the parameters that are new."""
    old = {_label(p): index for index, p in enumerate(before)}
    kept = {_label(p) for p in now}
    plan: Plan = []
    new = []
    for index, parameter in enumerate(now):
        keys = _keys(parameter)
        gathered = {key: old[key] for key in keys if key in old and key not in kept}
        at_place = before[index] if index < len(before) else None
        if _label(parameter) in old and not (
            gathered and not _keys(before[old[_label(parameter)]])
        ):
            plan.append(old[_label(parameter)])
        elif gathered and not (at_place and _keys(at_place)):
            plan.append({key: source for key, source in gathered.items() if source < given})
            new += [key for key in keys if key not in gathered]
        elif at_place and _label(at_place) not in kept and len(before) <= len(now):
            plan.append(index)  # renamed
            new += [_label(parameter)] if plan != list(range(len(plan))) else []
        else:
            plan.append(None)
            new.append(_label(parameter))
    plan = [None if isinstance(step, int) and step >= given else step for step in plan]
    while plan and plan[-1] in (None, {}):
        plan.pop()
    return plan, new


def _label(parameter: Parameter) -> str:
    # An underscore marks a parameter that is no longer read, and is still the same parameter.
    return parameter.name.lstrip("_") or "{}"


def _dropped_keys(
    plan: Plan, before: list[Parameter], now: list[Parameter], use: Use
) -> list[Code]:
    """Entries of an object argument that its parameter has lost, where it has gained none."""
    found = []
    for parameter, source in zip(now, plan, strict=False):
        if isinstance(source, int) and use.arguments and use.call:
            old, new = set(_keys(before[source])), set(_keys(parameter))
            given = use.arguments[source]()
            if new and new < old and isinstance(given, Struct):
                entries = (
                    given.members[key].code for key in sorted(old - new) if key in given.members
                )
                found += [entry for entry in entries if entry and use.call.contains(entry)]
    return found


def _already_follows(written: list[Code], now: list[Parameter], plan: Plan) -> bool:
    """Whether the tool was changed ahead of the app, going by the names of its arguments."""
    names = [code.unwrapped().text.rpartition(".")[2].lower() for code in written]
    wanted = [parameter.name.lower() for parameter in now]
    as_is = sum(a == b for a, b in zip(names, wanted, strict=False))
    moved = sum(isinstance(s, int) and names[s] == w for s, w in zip(plan, wanted, strict=False))
    return as_is > moved


def _others_pass(callee: Function, index: int, use: Use, context: Context) -> bool:
    """Plain JavaScript marks no parameter as required, but the app's own calls show it."""
    found = calls.callers(callee.code, context.project.env) if callee.code else []
    others = [call for call in found if not context.surface.is_own(call)]
    return bool(others) and all(len(calls.arguments_of(call)) > index for call in others)
