"""React's server actions, which the browser may import and call."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.json_value import COMPUTED, as_json
from edge_sync.infer.values import Function, Unknown, as_function
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.calling import Call, Subject, holds_server_actions, plain_call
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import references
from edge_sync.workspace.file_kinds import is_typescript

_WITH_STATE = ("useActionState", "useFormState")
_STATE = re.compile(r"_?prev(?:ious)?_?state", re.I)
# In Next.js, the router follows a redirect, and the caller of the action sees it as an error.
_REDIRECTS = re.compile(rb"\b(?:permanentR|r)edirect\(")
_PAST_A_REDIRECT = (
    '.catch((error) => /^NEXT_REDIRECT/.test(error?.digest) ? "Done." : Promise.reject(error))'
)


def _runs(subject: Subject) -> Call | None:
    function, access = _handler(subject) or subject.function, subject.access
    if not function or not access or not function.code or function.parameters is None:
        return None
    call = plain_call(access, function).replace(fixed=dict(_state(subject, function)))
    if not holds_server_actions(subject.definition.module):
        return call if call.fixed else None
    if _REDIRECTS.search(function.code.raw):
        return call.replace(expression=call.expression + _PAST_A_REDIRECT, gives_data=True)
    return call


def _handler(subject: Subject) -> Function | None:
    """A generic wrapper that checks the input takes what the function that it was given does."""
    made, outer = subject.definition.field("value"), subject.function
    taken = (outer.parameters or []) if outer else []
    if not made or len(taken) != 1 or not isinstance(taken[0].type(), Unknown):
        return None
    inner = as_function(evaluate(next(reversed(calls.arguments_of(made)), None), subject.env))
    return inner if inner and len(inner.parameters or ()) == 1 else None


def _state(subject: Subject, function: Function) -> Iterator[tuple[int, str]]:
    """The position of the previous state, with the state that the app starts from."""
    assert function.code
    nothing = "undefined as never" if is_typescript(function.code.file) else "undefined"
    for index, parameter in enumerate(function.parameters or ()):
        if _STATE.fullmatch(parameter.name):
            yield index, nothing
    for mention in calls.mentions(function.code, subject.env):
        for index, hook in _hooks_given(mention, 0):
            first = as_json(evaluate(next(iter(calls.arguments_of(hook)[1:]), None), subject.env))
            try:
                yield index, nothing if first is COMPUTED else _literal(first)
            except TypeError:  # a part of it is computed
                yield index, nothing


def _literal(value: object) -> str:
    if not isinstance(value, dict) or not value:
        return json.dumps(value)
    keys = (key if key.isidentifier() else json.dumps(key) for key in value)
    return f"{{ {', '.join(map('{}: {}'.format, keys, map(_literal, value.values())))} }}"


def _hooks_given(action: Code, bound: int) -> Iterator[tuple[int, Code]]:
    """The hooks that get the action, each with how many arguments were bound to it before."""
    around = action.wrapped().parent
    if (
        around.kind == "arguments"
        and written_names(calls.callee_of(around.parent))[-1] in _WITH_STATE
    ):
        yield bound, around.parent
    elif around.text.endswith(".bind") and (binding := calls.call_of(around)):
        count, name = bound + len(calls.arguments_of(binding)) - 1, binding.parent.field("name")
        for use in references(name) if name else [binding]:
            yield from _hooks_given(use, count)


PLUGIN = Plugin(runs=_runs)
