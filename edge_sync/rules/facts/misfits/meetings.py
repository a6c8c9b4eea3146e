"""Where a tool brings two things together: a value and a parameter, a variable or another value."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

from edge_sync.infer import calls, types
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.objects import element
from edge_sync.infer.types.values import fits_other_sorts
from edge_sync.infer.values import (
    Const,
    Env,
    Function,
    Parameter,
    Value,
    is_nothing,
    options,
    present,
)
from edge_sync.rules.facts.misfits.absence import stated_absence
from edge_sync.rules.facts.misfits.precautions import allows_for_none, is_cast
from edge_sync.rules.facts.misfits.sorts import sorts_given, sorts_of, worded
from edge_sync.rules.facts.misfits.verdict import Verdict, named, written_at
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript


def to_take_the_arguments(use: Use, tool: Tool) -> Verdict | None:
    callee = use.callee
    if not use.call or not callee or not callee.exact or calls.has_spread(use.call):
        return None
    verdicts = []
    for code, parameter in zip(calls.arguments_of(use.call), _in_turn(callee), strict=False):
        wanted = element(parameter.type()) if parameter.rest else parameter.type()
        verdicts.append(
            _fit(code, wanted, parameter.optional, f"gives {use.site.text}", use.env, tool)
        )
    return max(filter(None, verdicts), key=lambda one: bool(one.said), default=None)


def _in_turn(callee: Function) -> Iterator[Parameter]:
    for parameter in callee.parameters or ():
        yield from repeat(parameter) if parameter.rest else [parameter]


def to_take_the_value(use: Use, tool: Tool) -> Verdict | None:
    write, declared = use.expression.parent, use.member.code
    if not use.is_written or use.is_set or not declared or not is_typescript(declared.file):
        return None
    if _is_read_only(declared) and not is_cast(use.site.parent.children[0]):
        return Verdict("read-only", (declared,), f"sets {use.site.text}, which is now read-only")
    lead, wanted = f"sets {use.site.text} to", _declared_type(use, declared)
    verdict = (
        _fit(write.children[-1], wanted, True, lead, use.env, tool) if write.has("=") else None
    )
    return verdict or Verdict("writable")


def _declared_type(use: Use, declared: Code) -> Value:
    """A variable with no type may be given anything."""
    return use.member.load() if use.receiver else types.read_type(declared.field("type"), use.env)


def to_fit_its_variable(use: Use, tool: Tool) -> Verdict | None:
    code = (use.call or use.expression).wrapped()
    written = code.parent.field("type") if code.parent.kind == "variable_declarator" else None
    if written is None or code is not code.parent.field("value"):
        return None
    lead = f"sets {code.parent.children[0].text} to"
    return _fit(code, types.read_type(written, use.env), False, lead, use.env, tool)


def _is_read_only(declared: Code) -> bool:
    name = declared.field("name")
    if not name or not declared.has("get"):
        return declared.has("readonly")
    namesakes = name.module.names(name.text, declared.parent)
    return not any(one.parent.has("set") for one in namesakes)


def _fit(
    code: Code, wanted: Value, is_optional: bool, lead: str, env: Env, tool: Tool
) -> Verdict | None:
    sorts = sorts_of(wanted, env)
    given = sorts_given(code, env, tool) if sorts else set()
    if not given:
        return None
    verdict = Verdict(" or ".join(sorted(sorts)), given=" or ".join(sorted(given)))
    if given.isdisjoint(sorts) and not any(map(fits_other_sorts, options(wanted))):
        places = written_at(wanted), written_at(evaluate(code, env))
        said = f"{lead} {worded(given)}, where {worded(sorts)} is needed"
        return verdict.replace(places=places, said=said)
    is_needed = not is_optional and not any(map(is_nothing, options(wanted)))
    stated = stated_absence(code, env) if is_needed else None
    if stated and not allows_for_none(code, tool):
        said = f"{lead} {named(code)}, which may now be missing"
        return verdict.replace(places=(stated,), said=said, given="optional")
    return verdict


def to_be_comparable(use: Use, tool: Tool) -> Verdict | None:
    """With `===`, which is never true of two sorts, or of a text that the type does not list."""
    code = (use.call or use.expression).wrapped()
    around = code.parent
    if not (around.has("===") or around.has("!==")) or is_cast(code):
        return None
    other = around.children[-1 if around.children[0] is code else 0]
    value = present(evaluate(code, use.env))
    if other.string and (listed := _listed(value)):
        said = f'compares {named(code)} with "{other.string}", which it can no longer be'
        state = " or ".join(map(str, listed))
        return Verdict(state, (written_at(value),), "" if other.string in listed else said)
    return _by_sorts(code, other, use.env, tool)


def _by_sorts(code: Code, other: Code, env: Env, tool: Tool) -> Verdict | None:
    place = written_at(evaluate(code, env))
    sorts = sorts_given(code, env, tool) if place else set()
    given = sorts_given(other, env, tool) if sorts else set()
    if not given:
        return None
    said = f"compares {worded(given)} with {named(code)}, which is now {worded(sorts)}"
    return Verdict(" or ".join(sorted(sorts)), (place,), said if given.isdisjoint(sorts) else "")


def _listed(value: Value) -> list[object]:
    """All that it can be, if its type lists that."""
    found: list[object] = []
    for one in options(value):
        if not isinstance(one, Const) or not one.code or one.code.parent.kind != "literal_type":
            return []
        found.append(one.value)
    return found
