"""How much a piece of code matters to a user, by the most that it does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.values import Function, root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES, binding, references
from edge_sync.tools.effects import state
from edge_sync.tools.effects.acts import Act

NOTHING, READS_STATE, SETS_A_VIEW, LOOKS_UP, CHANGES_THE_BROWSER, CHANGES_THE_SERVER = range(6)
# Drawing, and the queue that analytics scripts read.
_INCIDENTAL = re.compile(
    rb"\.(?:classList|className|style|dataset|innerHTML|innerText|textContent|dataLayer)\b"
)


def of_act(act: Act) -> int:
    changed = act.code.raw.partition(b"(")[0].partition(b"=")[0]
    if act.medium == "page" or _INCIDENTAL.search(changed):
        return NOTHING
    if act.effect == "reads":
        return NOTHING if _reads_a_setting(act) else LOOKS_UP
    if act.medium in ("request", "database") or act.request:
        return CHANGES_THE_SERVER
    return CHANGES_THE_BROWSER if act.is_telling else SETS_A_VIEW


def _reads_a_setting(act: Act) -> bool:
    """One key of the browser's storage, as opposed to a query that is waited for."""
    reader = act.code.enclosing(FUNCTIONS)
    return act.medium == "storage" and bool(act.target) and not (reader and reader.has("async"))


def without_acts(definition: Code) -> int:
    if definitions.is_private(definition):
        return NOTHING
    if gives_a_result(definition):
        return READS_STATE if _gives_state(definition) else NOTHING
    # A method that gives nothing is called for an effect, though we cannot read which.
    return SETS_A_VIEW if definitions.is_member(definition) else NOTHING


def needs_a_callback(project: Project, definition: Code) -> bool:
    """No agent can give it a function."""
    code = definitions.function_in(definition)
    parameters = calls.function(code, root_env(project)).parameters if code else None
    return any(not one.optional and isinstance(one.type(), Function) for one in parameters or ())


def gives_a_result(definition: Code) -> bool:
    function = definitions.function_in(definition)
    return function is None or bool(calls.return_expressions(function))


def _gives_state(definition: Code) -> bool:
    """It hands out what its instance holds, or a variable that its module changes."""
    body = definitions.body_of(definition)
    if definition.parent.kind == "class_body":
        return body is None or b"this." in body.raw
    for code in body.walk() if body else ():
        name = binding(code) if code.kind == "identifier" else None
        if name and not name.enclosing(FUNCTIONS) and any(map(_is_changed, references(name))):
            return True
    return False


def _is_changed(use: Code) -> bool:
    holder = use.parent
    if holder.kind == "member_expression":
        return holder.children[-1].text in state.MUTATORS
    return holder.kind in WRITES and holder.children[0] is use


def acts_of_reducer(reducer: Code) -> Iterator[Act]:
    """What a reducer is handed is the state, whether it changes that or gives a new one."""
    yield Act("writes", "state", reducer, False)
    yield from state.reduction(definitions.body_of(reducer) or reducer)
    for code in reducer.walk():
        if code.kind == "assignment_expression":
            yield state.assignment(code)
        elif code.kind == "member_expression" and code.children[-1].text in state.MUTATORS:
            yield state.mutation(code, code.children[-1].text, code.children[0])
