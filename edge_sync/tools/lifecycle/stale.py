"""State that a handler reads as it was at first, however it changes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.ownership import is_dependency
from edge_sync.syntax.scopes import (
    assignments,
    binding,
    declaration_of,
    declared_names,
    is_top_level,
    references,
)
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.lifecycle.hooks import Hooks, first_value, hook_call

_MAX_DEPTH = 3
_MEANT_TO_STAY = re.compile(r"initial|default|original|start|first|base|saved", re.I)
_INERT = frozenset(("type_annotation", "type_arguments", "type_query"))


class StaleRead(Frozen):
    read: Code
    state: Code  # its declaration
    cause: Code  # the hook that runs once, or the variable that holds a copy
    is_a_copy: bool = False


def stale_reads(tool: Tool, hooks: Hooks) -> Iterator[StaleRead]:
    pending = [(code, _frozen_by(code, hooks)) for code in _handlers(tool)]
    seen = set(tool.handlers)
    for piece, frozen in pending:
        for read, name in _reads(piece):
            if frozen and _is_of_one_render(read, name, frozen, hooks):
                yield StaleRead(read, name, frozen)
            elif state := _copied(name, tool, hooks):
                yield StaleRead(read, state, name, is_a_copy=True)
            elif (inner := _behind(name, frozen, hooks)) and inner not in seen:
                seen.add(inner)
                pending.append((inner, frozen or _run_once_around(inner, hooks)))


def _handlers(tool: Tool) -> list[Code]:
    """With the functions that its factory is given, and that it calls."""
    found = list(tool.handlers)
    if tool.site is not tool.code and tool.site.kind in CALLS:
        called = {use.value.code for use in tool.trace.uses if use.arguments is not None}
        given = (one for one in tool.site.walk(skip=FUNCTIONS) if one.kind in FUNCTIONS)
        found += [one for one in given if one in called]
    return found


def _reads(piece: Code) -> Iterator[tuple[Code, Code]]:
    """The names from outside `piece`, with their declarations."""
    for code in piece.walk(skip=_INERT):
        name = binding(code) if code.kind in NAMES else None
        if name and not piece.contains(name):
            yield code, name


def _is_of_one_render(read: Code, name: Code, frozen: Code, hooks: Hooks) -> bool:
    around = read.wrapped().parent
    is_a_fallback = (around.has("??") or around.has("||")) and around.children[-1].contains(read)
    if is_a_fallback or frozen.contains(name) or hooks.made_by(name) != "pair":
        return False
    statement = read.enclosing(("expression_statement",))
    is_logged = statement is not None and statement.raw.startswith(b"console.")
    return not is_logged and bool(hooks.changes(name))


def _behind(name: Code, frozen: Code | None, hooks: Hooks) -> Code | None:
    """The function or the value that a name of the same render stands for."""
    holder, value = declaration_of(name), first_value(name)
    if (is_top_level(name) and name.module.is_all_script) or assignments(name):
        return None
    if holder.kind == "function_declaration":
        return holder
    if value is None or value.kind in FUNCTIONS:
        return value
    if hooks.role(value) == "memo":
        return _memoised(value, frozen, hooks)
    return value if frozen and _is_plainly_derived(name, value, frozen) else None


def _memoised(call: Code, frozen: Code | None, hooks: Hooks) -> Code | None:
    """Not a value that is made once, which may be a store that only starts from the state."""
    is_a_callback = calls.callee_of(call).text.endswith("Callback")
    if is_a_callback or (frozen and not hooks.runs_once(call)):
        return next(iter(calls.arguments_of(call)), None)
    return None


def _is_plainly_derived(name: Code, value: Code, frozen: Code) -> bool:
    """What a function makes of state may be kept up to date in ways that we do not see."""
    return not frozen.contains(name) and not any(map(_is_a_functions_result, value.walk()))


def _is_a_functions_result(code: Code) -> bool:
    if code.kind not in CALLS:
        return False
    callee = calls.callee_of(code)
    return callee.kind != "member_expression" or callee.children[-1].text.startswith("use")


def _run_once_around(code: Code, hooks: Hooks) -> Code | None:
    for function in (code, *code.ancestors()):
        call = hook_call(function) if function.kind in FUNCTIONS else None
        if call and hooks.runs_once(call) and hooks.role(call) in ("effect", "memo"):
            return call
    return None


def _frozen_by(code: Code, hooks: Hooks, depth: int = 0) -> Code | None:
    """The hook that runs once, if `code` is in it or is used by nothing else."""
    if call := _run_once_around(code, hooks):
        return call
    names = _holders(code, hooks) if depth < _MAX_DEPTH else []
    uses = [use for name in names for use in references(name) if not is_dependency(use)]
    found = [_frozen_by(use, hooks, depth + 1) for use in uses]
    return found[0] if found and all(found) else None


def _holders(code: Code, hooks: Hooks) -> list[Code]:
    """The local names that hold `code`, unless each render also hands it to some function."""
    is_handed_on = False
    for outer in code.ancestors():
        if outer.kind in FUNCTIONS:
            is_handed_on = False
        elif outer.kind in CALLS and hooks.role(outer) != "memo":
            is_handed_on = True
        if outer.kind in ("variable_declarator", "function_declaration"):
            names = [name for name in declared_names(outer) if not is_top_level(name)]
            return [] if is_handed_on else names
    return []


def _copied(name: Code, tool: Tool, hooks: Hooks) -> Code | None:
    """The reactive state of which `name` holds the first value, for this tool alone."""
    value = first_value(name)
    if value is None or name.parent.kind != "variable_declarator":
        return None
    state = _state_in(value, hooks)
    if state is None or _may_be_meant(name, state, tool):
        return None
    return (
        state if _is_taken_once(name, state, hooks) and _changes_later(name, state, hooks) else None
    )


def _changes_later(copy: Code, state: Code, hooks: Hooks) -> bool:
    """Not where the copy may be taken after the only change, as when something was loaded."""
    scope = copy.enclosing(FUNCTIONS) or copy.module.root
    if b"await " in copy.module.data[scope.start : copy.start]:
        return False
    for change in hooks.changes(state):
        function = change.enclosing(FUNCTIONS)
        if change is state or change.start > copy.start or function not in (None, scope):
            return True
    return False


def _state_in(value: Code, hooks: Hooks) -> Code | None:
    is_boxed = value.kind == "member_expression" and value.children[-1].text == "value"
    source = value.children[0] if is_boxed else value
    state = binding(source) if source.kind == "identifier" else None
    return state if state and hooks.made_by(state) == ("box" if is_boxed else "variable") else None


def _may_be_meant(name: Code, state: Code, tool: Tool) -> bool:
    """A tool that also touches the state itself may compare it with the copy, or put that back."""
    if _MEANT_TO_STAY.search(name.text) or any(map(tool.site.contains, references(state))):
        return True
    return bool(assignments(name)) or not all(map(tool.site.contains, references(name)))


def _is_taken_once(name: Code, state: Code, hooks: Hooks) -> bool:
    function = name.enclosing(FUNCTIONS)
    if function is None or function is state.enclosing(FUNCTIONS):
        return True
    return hooks.role(hook_call(function)) == "mount"
