"""What a function is there to do: all that it waits for, and the little that it calls besides.

That is enough to rank it, and costs a fraction of all its effects, which decide its safety level.
"""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Function, Unknown, root_env
from edge_sync.plugins.callees import written_names
from edge_sync.rules.operations.sites import is_plain
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import assignments, binding, is_top_level
from edge_sync.tools.effects.acts import Act, Doings, Frame
from edge_sync.tools.effects.walk import Walk
from edge_sync.tools.linking.clients import is_awaited

_MAX_ASIDE = 10  # functions that are entered though nothing waits for them
_MAX_DEPTH_ASIDE = 3
_MAX_WAITED_FOR = 24


def glance_at(project: Project, code: Code) -> Doings:
    return project.once_for(_glanced, project, code)


def _glanced(project: Project, code: Code) -> Doings:
    walk = _Glance()
    walk.start(code, root_env(project))
    return walk.finish()


class _Glance(Walk):
    def __init__(self) -> None:
        super().__init__()
        self._left = {True: _MAX_WAITED_FOR, False: _MAX_ASIDE}

    def _call(self, call: Code, frame: Frame) -> None:
        if is_plain(call):
            self._callbacks(call, frame)
        else:
            super()._call(call, frame)

    def _mutation(self, call: Code, receiver: Code, frame: Frame) -> bool:
        """A canvas has `clear` and `add` too, so these count only on what we know."""
        is_vague = written_names(calls.callee_of(call))[-1] in ("add", "set", "clear", "append")
        if is_vague and isinstance(evaluate(receiver, frame.env), Unknown):
            return False
        return super()._mutation(call, receiver, frame)

    def note(self, act: Act, frame: Frame) -> None:
        if act.effect != "reads" and any(_sets_up_once(one.code) for one in frame.stack()):
            return
        if act.medium != "request" or not _is_sent_on_the_side(frame):
            super().note(act, frame)

    def _enter(
        self, function: Function, call: Code, frame: Frame, is_callback: bool = False
    ) -> None:
        if not is_callback:
            way = [call, *_calls_to(frame)]
            is_waited_for = all(map(is_awaited, way))
            is_too_far = not is_waited_for and len(way) > _MAX_DEPTH_ASIDE
            if is_too_far or not self._left[is_waited_for]:
                return
            self._left[is_waited_for] -= 1
        super()._enter(function, call, frame, is_callback)


def _calls_to(frame: Frame) -> list[Code]:
    return [one.call for one in frame.stack() if one.call and not one.is_callback]


def _is_sent_on_the_side(frame: Frame) -> bool:
    """As a beacon is, or a renewal that a getter starts."""
    way, (*_, first) = _calls_to(frame), frame.stack()
    if all(map(is_awaited, way)):
        return False
    is_getter = not first.code.has("async") and bool(calls.return_expressions(first.code))
    return is_getter or sum(not is_awaited(call) for call in way) > 1


def _sets_up_once(function: Code) -> bool:
    """It takes nothing, and keeps what it gives for the next time, as with a client or a token."""
    if function.kind not in FUNCTIONS or calls.parameter_list(function):
        return False
    given = (one.unwrapped() for one in calls.return_expressions(function))
    kept = filter(None, (binding(one) for one in given if one.kind == "identifier"))
    return any(is_top_level(one) and _is_set_if_missing(one, function) for one in kept)


def _is_set_if_missing(variable: Code, function: Code) -> bool:
    tests = (one.children[0] for one in function.walk() if one.kind == "if_statement")
    is_tested = any(test.raw.strip(b"(!)") == variable.raw for test in tests)
    return is_tested and any(map(function.contains, assignments(variable)))
