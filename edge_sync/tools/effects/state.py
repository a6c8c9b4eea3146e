"""What a change to state in memory amounts to.

Code that only looks something up also sets state: a loading flag, a search box, a cache. It puts
a whole new value there. So a change tells only if it builds on what was there, or empties it.
"""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Effect
from edge_sync.infer import calls
from edge_sync.infer.evaluate import ACCESSES, NAMES
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.scopes import binding, declaration_of
from edge_sync.tools.effects.acts import Act

MUTATORS: dict[str, Effect] = {
    **dict.fromkeys("push unshift add set append fill sort reverse".split(), "writes"),
    **dict.fromkeys("pop shift splice delete clear".split(), "deletes"),
}
_DERIVED: dict[str, Effect] = {"filter": "deletes", "map": "writes", "concat": "writes"}
_REORDERS = ("sort", "reverse")
_BOXES = ("value", "current")
_FLAGS = ("true", "false")
_FORKS = ("if_statement", "ternary_expression", "switch_body")


def name_of(code: Code) -> str:
    """What state is called: `items` for `this.items`, `items.value`, `items()` and `items[id]`."""
    code = code.unwrapped()
    if code.kind == "member_expression" and code.children[-1].text not in _BOXES:
        return code.children[-1].text
    if code.kind in ACCESSES or code.kind == "call_expression":
        return name_of(code.children[0])
    return code.text if code.kind in NAMES else ""


def mutation(call: Code, method: str, receiver: Code) -> Act:
    is_telling = method in MUTATORS and method not in _REORDERS
    return Act(MUTATORS.get(method, "writes"), "state", call, is_telling, name_of(receiver))


def appended(site: Code) -> list[Code]:
    """The single entries that it adds to a list."""
    callee = calls.callee_of(site)
    if callee.kind == "member_expression" and callee.children[-1].text in ("push", "unshift"):
        items = calls.arguments_of(site)
    else:
        lists = [one for one in site.walk() if one.kind == "array" and one.child("spread_element")]
        items = [item for one in lists for item in one.children]
    return [item for item in items if item.kind != "spread_element"]


def assignment(write: Code) -> Act:
    target = write.children[0].unwrapped()
    name = name_of(target)
    if write.kind == "unary_expression":
        return Act("deletes", "state", write, True, name)
    if _is_an_items(target):
        return Act("writes", "state", write, True, name)
    return _new_value(write, write.field("right"), name)


def setting(call: Code) -> Act:
    """A call of a store's or a hook's setter."""
    callee = calls.callee_of(call).unwrapped()
    name = _paired_with(callee) or name_of(
        callee.children[0] if callee.kind in ACCESSES else callee
    )
    return _new_value(call, next(iter(calls.arguments_of(call)), None), name)


def only_sets(call: Code) -> bool:
    """The app's own hook may also keep the value in storage, as for a panel that stays open."""
    return bool(_paired_with(calls.callee_of(call))) and not setting(call).is_telling


def _paired_with(setter: Code) -> str:
    """`items`, for the second name in `[items, setItems]`."""
    declared = binding(setter) if setter.kind == "identifier" else None
    if declared and declared.parent.kind == "array_pattern":
        return declared.parent.children[0].text
    return ""


def reduction(case: Code) -> Iterator[Act]:
    """What the case of a reducer gives back is the new state."""
    for code in case.walk(skip=FUNCTIONS):
        if code.kind == "return_statement" and code.children:
            yield _new_value(code, code.children[0], "state")


def _new_value(site: Code, value: Code | None, name: str) -> Act:
    effect = _change(value, {name}) if value else None
    return Act(effect or "writes", "state", site, effect is not None, name)


def _change(value: Code, old: set[str]) -> Effect | None:
    """`old` are the names of the value that it replaces."""
    value = value.unwrapped()
    if value.kind in FUNCTIONS:
        old = old | {one.text.partition(":")[0] for one in calls.parameter_list(value)[:1]}
        found = [_change(one, old) for one in calls.return_expressions(value)]
    elif value.kind == "object":
        pairs = [one for one in value.children if one.kind == "pair"]
        found = [_change(one.children[-1], {one.children[0].key}) for one in pairs]
    else:
        found = [_change_of_list(value, old)]
    return next(filter(None, found), None)


def _change_of_list(value: Code, old: set[str]) -> Effect | None:
    if value.kind != "array":
        callee = calls.callee_of(value)
        is_of_old = callee.kind == "member_expression" and name_of(callee.children[0]) in old
        return _DERIVED.get(callee.children[-1].text) if is_of_old else None
    for item in value.children:
        if item.kind == "spread_element" and name_of(item.children[0]) in old:
            return "writes"
    return None if value.children else "deletes"


def _is_an_items(target: Code) -> bool:
    """Such as `todo.done`, where `todo` was looked up in a list."""
    owner = target.children[0].unwrapped() if target.kind in ACCESSES else None
    declared = binding(owner) if owner and owner.kind == "identifier" else None
    if declared:
        owner = declaration_of(declared).field("value")
    if owner is None:
        return False
    callee = calls.callee_of(owner.unwrapped())
    is_found = callee.kind == "member_expression" and callee.children[-1].text == "find"
    return is_found or callee.kind == "subscript_expression"


def settled(acts: list[Act]) -> list[Act]:
    """Less caches and flags that are put back. An entry that is added and removed does not tell."""
    by_target: dict[object, list[Act]] = {}
    for act in acts:
        by_target.setdefault(_target(act), []).append(act)
    kept = []
    for act in acts:
        same = by_target[_target(act)]
        if act.medium != "state" or not _is_a_flag_or_a_cache(same):
            is_undone = any(_undoes(act, one) for one in same)
            kept.append(act.replace(is_telling=False) if is_undone else act)
    return kept


def _is_a_flag_or_a_cache(acts: list[Act]) -> bool:
    given = {_given(act.code) for act in acts}
    return given.issuperset(_FLAGS) or any(act.fills_a_cache for act in acts)


def _target(act: Act) -> object:
    is_named = act.target and act.medium != "request"
    return (act.code.module, act.target) if is_named else act


def _given(site: Code) -> str:
    given = calls.arguments_of(site) if site.kind in CALLS else site.children[1:]
    return given[0].kind if given else ""


def _undoes(one: Act, other: Act) -> bool:
    if {one.effect, other.effect} != {"writes", "deletes"}:
        return False
    around = next(code for code in one.code.ancestors() if code.contains(other.code))
    return around.kind not in _FORKS  # or else only one of them runs, as in a toggle
