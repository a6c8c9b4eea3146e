"""How the arguments of an old call map to a function's new parameters."""

from __future__ import annotations

from edge_sync.infer.values import Parameter, Struct, present
from edge_sync.syntax import signatures
from edge_sync.syntax.code import Code
from edge_sync.tools.linking.trace import Use

# For each parameter: the old argument that it takes, those that it gathers by key, or nothing.
Plan = list[int | dict[str, int] | None]


def keys_of(parameter: Parameter) -> list[str]:
    """The names in a parameter that is an object."""
    declared = present(parameter.type())
    if isinstance(declared, Struct) and declared.closed:
        return list(declared.members)
    return signatures.pattern_keys(parameter.code) if parameter.code else []


def plan_for(before: list[Parameter], now: list[Parameter], given: int) -> tuple[Plan, list[str]]:
    """Which old argument each parameter takes, and the names of the parameters that are new."""
    old = {_label(p): index for index, p in enumerate(before)}
    kept = {_label(p) for p in now}
    plan: Plan = []
    new = []
    for index, parameter in enumerate(now):
        keys = keys_of(parameter)
        gathered = {key: old[key] for key in keys if key in old and key not in kept}
        at_place = before[index] if index < len(before) else None
        if _label(parameter) in old and not (
            gathered and not keys_of(before[old[_label(parameter)]])
        ):
            plan.append(old[_label(parameter)])
        elif gathered and not (at_place and keys_of(at_place)):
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


def dropped_keys(plan: Plan, before: list[Parameter], now: list[Parameter], use: Use) -> list[Code]:
    """Entries of an object argument that its parameter has lost, where it has gained none."""
    found = []
    for parameter, source in zip(now, plan, strict=False):
        if isinstance(source, int) and use.arguments and use.call:
            old, new = set(keys_of(before[source])), set(keys_of(parameter))
            given = use.arguments[source]()
            if new and new < old and isinstance(given, Struct):
                entries = (
                    given.members[key].code for key in sorted(old - new) if key in given.members
                )
                found += [entry for entry in entries if entry and use.call.contains(entry)]
    return found


def already_follows(written: list[Code], now: list[Parameter], plan: Plan) -> bool:
    """Whether the tool was changed ahead of the app, going by the names of its arguments."""
    names = _names(written)
    wanted = [parameter.name.lower() for parameter in now]
    as_is = sum(a == b for a, b in zip(names, wanted, strict=False))
    moved = sum(isinstance(s, int) and names[s] == w for s, w in zip(plan, wanted, strict=False))
    return as_is > moved


def only_names_changed(before: list[Parameter], now: list[Parameter]) -> bool:
    """Whether the names moved and their types, which differ, did not."""
    old, new = (
        [signatures.type_text(p.code) if p.code else "" for p in ps] for ps in (before, now)
    )
    by_name = {p.name: kind for p, kind in zip(before, old, strict=True)}
    return old == new and any(by_name.get(p.name, k) != k for p, k in zip(now, new, strict=True))


def fits_by_name(written: list[Code], now: list[Parameter]) -> bool:
    """Whether each argument is called as its parameter is, which makes its history moot."""
    return _names(written) == [parameter.name.lower() for parameter in now]


def _names(written: list[Code]) -> list[str]:
    return [code.unwrapped().text.rpartition(".")[2].lower() for code in written]
