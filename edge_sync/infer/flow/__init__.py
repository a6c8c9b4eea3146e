"""Following a value forwards, to learn which parts of it are read.

The evaluator goes from a use back to a value. This goes the other way: through variables,
patterns, callbacks and the app's functions. One walk serves a request in its handler, a reply or
an input in a tool, a page's query and an action's payload.
"""

from __future__ import annotations

from collections.abc import Sequence

from edge_sync.infer.flow.changes import adds_members
from edge_sync.infer.flow.events import Caller, Carried, Flow, Library, Path
from edge_sync.infer.flow.steps import step
from edge_sync.infer.flow.walk import Walk
from edge_sync.infer.values import Env
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import binding


def follow_parameter(parameter: Code, env: Env, library: Library | None = None) -> Flow:
    walk = Walk(step, library)
    walk.bind(Carried(parameter, env))
    return walk.finish()


def follow_expression(
    code: Code,
    env: Env,
    library: Library | None = None,
    callers: Sequence[Caller] = (),
    part: Path = (),
) -> Flow:
    """`callers` say where the functions around `code` return to, outermost first."""
    walk = Walk(step, library)
    walk.go(Carried(code, env, part, callers=tuple(callers)))
    return walk.finish()


def is_changed(name: Code, env: Env) -> bool:
    """Whether the object or the array in a variable may be given more than it was made with."""
    declared = binding(name)
    value = declared.parent.field("value") if declared else None
    return value is not None and any(map(adds_members, follow_expression(value, env).events))
