"""How the arguments of an old call map to a function's new parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from edge_sync.frozen import Frozen
from edge_sync.infer.values import Parameter, Struct, present
from edge_sync.syntax import signatures

if TYPE_CHECKING:
    from edge_sync.history.same_behaviour import Moves

# The old argument that a parameter takes, those that it gathers by key, or nothing.
Source = int | dict[str, int] | None


class Plan(Frozen):
    sources: list[Source]  # one for each parameter
    new: list[str]  # the parameters and keys that no old argument is for

    def for_call(self, given: int) -> list[Source]:
        """The sources for a call that passes only the first `given` arguments."""
        kept: list[Source] = []
        for source in self.sources:
            if isinstance(source, dict):
                kept.append({key: index for key, index in source.items() if index < given})
            else:
                kept.append(source if source is not None and source < given else None)
        while kept and kept[-1] in (None, {}):
            kept.pop()
        return kept

    def makes(self, moves: Moves) -> bool:
        """Whether it hands each value to where the body now takes it from."""
        for (old, old_key), (new, key) in moves.items():
            source = self.sources[new]
            if isinstance(source, dict) and not old_key:
                source, key = source.get(key), ""
            if (source, key) != (old, old_key):
                return False
        return True


def keys_of(parameter: Parameter) -> list[str]:
    """The names in a parameter that is an object."""
    declared = present(parameter.type())
    if isinstance(declared, Struct) and declared.closed:
        return list(declared.members)
    return signatures.pattern_keys(parameter.code) if parameter.code else []


def taken(sources: list[Source]) -> set[int]:
    found: set[int] = set()
    for source in sources:
        if source is not None:
            found.update(source.values() if isinstance(source, dict) else [source])
    return found


def by_use(before: list[Parameter], now: list[Parameter], moves: Moves) -> Plan | None:
    """From what the body does with each position. None if no change to a call can do it."""
    named = by_names(before, now)
    if named.makes(moves) and not named.new:
        return named
    plan = Plan([None] * len(now), [])
    for (old, old_key), (new, key) in moves.items():
        gathered = plan.sources[new]
        if old_key == key:
            plan.sources[new] = old
        else:
            plan.sources[new] = {**(gathered if isinstance(gathered, dict) else {}), key: old}
    _place_unread(plan, before, now)
    return plan if plan.makes(moves) else None


def _place_unread(plan: Plan, before: list[Parameter], now: list[Parameter]) -> None:
    """A parameter that the body never reads goes by its name, or else by its position."""
    for index, parameter in enumerate(now):
        if plan.sources[index] is not None:
            continue
        spare = [old for old in range(len(before)) if old not in taken(plan.sources)]
        same = [old for old in spare if _label(before[old]) == _label(parameter)]
        if same or index in spare:
            plan.sources[index] = same[0] if same else index
        else:
            plan.new.append(_label(parameter))


def by_names(before: list[Parameter], now: list[Parameter]) -> Plan:
    """A guess, for where the body cannot tell."""
    plan = Plan([], [])
    for index, parameter in enumerate(now):
        source = _named_source(index, before, now)
        plan.sources.append(source)
        if isinstance(source, dict):
            plan.new.extend(key for key in keys_of(parameter) if key not in source)
        elif source is None:
            plan.new.append(_label(parameter))
        elif _label(before[source]) != _label(parameter) and plan.sources != [*range(index + 1)]:
            plan.new.append(_label(parameter))  # renamed, or new, amid others that moved
    return plan


def _named_source(index: int, before: list[Parameter], now: list[Parameter]) -> Source:
    old = {_label(parameter): position for position, parameter in enumerate(before)}
    kept, same = set(map(_label, now)), old.get(_label(now[index]))
    gathered = {key: old[key] for key in keys_of(now[index]) if key in old.keys() - kept}
    if same is not None and (not gathered or keys_of(before[same])):
        return same
    if index >= len(before):
        return gathered or None
    if gathered and not keys_of(before[index]):
        return gathered
    is_renamed = _label(before[index]) not in kept and len(before) <= len(now)
    return index if is_renamed else None


def _label(parameter: Parameter) -> str:
    # An underscore marks a parameter that is no longer read, and is still the same parameter.
    return parameter.name.lstrip("_") or "{}"
