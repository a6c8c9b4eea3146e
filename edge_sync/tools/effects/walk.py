"""Going through all that a piece of code runs, and noting what it does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from edge_sync.infer import calls, foreign
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate
from edge_sync.infer.values import (
    Class,
    Env,
    Foreign,
    Function,
    Lazy,
    Value,
    options,
    present,
    root_env,
)
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.sending import Send
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.globals import HARMLESS, HARMLESS_METHODS
from edge_sync.syntax.project import Project
from edge_sync.tools.effects import requests, state, storage
from edge_sync.tools.effects.acts import Act, Doings, Frame
from edge_sync.tools.effects.branches import steps
from edge_sync.tools.effects.caches import is_for_a_cache
from edge_sync.tools.effects.incidental import is_incidental
from edge_sync.tools.effects.libraries import Known, known_effect, storing_verbs
from edge_sync.tools.effects.lifetime import is_outer_variable, outlives
from edge_sync.tools.linking.clients import is_awaited
from edge_sync.tools.linking.senders import known_sends

_BRANCHES = ("switch_case", "if_statement")  # of a reducer
_MAX_DEPTH = 8
_MAX_ENTERED = 120


def doings_of(project: Project, code: Code) -> Doings:
    known = project.once(_doings)
    if code not in known:
        known[code] = Doings([], False)  # for a handler that requests itself
        walk = Walk()
        walk.start(code, root_env(project))
        known[code] = walk.finish()
    return known[code]


def _doings(project: Project) -> dict[Code, Doings]:
    return {}


class Walk:
    """`linked` gives the app's code behind calls that the evaluator cannot follow.

    A brief walk looks for deletions at a fraction of the cost. It leaves out assignments and,
    outside the file that it starts in, most calls that nobody waits for.
    """

    def __init__(self, linked: Mapping[Code, Code] | None = None, is_brief: bool = False) -> None:
        self.acts: list[Act] = []
        self.is_complete = not is_brief
        self._linked, self._is_brief = linked or {}, is_brief
        self._entered: set[object] = set()

    def start(self, code: Code, env: Env, arguments: Sequence[Lazy] = ()) -> None:
        if code.kind in _BRANCHES:
            self.acts += state.reduction(code)
            self.run(Frame(code, env))
            return
        code = (code.field("value") or code).unwrapped() if code.kind not in FUNCTIONS else code
        given = [code, *calls.arguments_of(code)]  # a wrapper may stand around the function
        for one in given:
            for function in _bodies(evaluate(one, env)):
                assert function.code
                inner = calls.entered(function, arguments) if arguments else function.env
                self.run(Frame(function.code, inner))
                return
        self.is_complete = False

    def finish(self) -> Doings:
        return Doings(state.settled(list(dict.fromkeys(self.acts))), self.is_complete)

    def run(self, frame: Frame) -> None:
        if frame.code.is_damaged:
            self.is_complete = False
        for site, is_sure in steps(frame.code, frame.env):
            here = frame if is_sure else frame.replace(is_sure=False)
            if site.kind not in CALLS:
                self._write(site, here)
            elif not self._is_brief or _is_to_the_point(site, here):
                self._call(site, here)

    def note(self, act: Act, frame: Frame) -> None:
        if act.effect == "writes" and is_for_a_cache(act.request or act.code, frame):
            act = act.replace(is_telling=False, fills_a_cache=True)
        elif act.is_telling and is_incidental(act, frame):
            act = act.replace(is_incidental=True)
        self.acts.append(act if frame.is_sure else act.replace(is_telling=False))

    def _call(self, call: Code, frame: Frame) -> None:
        callee = present(evaluate(calls.callee_of(call), frame.env))
        if functions := list(_bodies(callee)):
            # Of several, as from a table, only one runs.
            is_sure = frame.is_sure and len(functions) == 1 and not state.only_sets(call)
            for function in functions:
                self._enter(function, call, frame.replace(is_sure=is_sure))
            return
        if not self._outside(call, callee, frame):
            self.is_complete = False
        self._follow_link(call, frame)
        self._callbacks(call, frame)

    def _enter(
        self, function: Function, call: Code, frame: Frame, is_callback: bool = False
    ) -> None:
        assert function.code
        stack = [one.code for one in frame.stack()]
        key = function.code, call, frame.call
        if function.code in stack or key in self._entered:
            return
        if len(stack) > _MAX_DEPTH or len(self._entered) > _MAX_ENTERED:
            self.is_complete = False
            return
        self._entered.add(key)
        env = function.env
        if not is_callback and function.parameters:
            env = calls.entered(function, calls.given(call, frame.env))
        self.run(Frame(function.code, env, frame, call, frame.is_sure, is_callback))

    def _callbacks(self, call: Code, frame: Frame) -> None:
        if written_names(calls.callee_of(call))[-1] in ("catch", "addEventListener"):
            frame = frame.replace(is_sure=False)
        for given in calls.arguments_of(call):
            if given.kind in FUNCTIONS or given.kind in NAMES:
                for function in _bodies(evaluate(given, frame.env)):
                    self._enter(function, call, frame, is_callback=True)

    def _follow_link(self, call: Code, frame: Frame) -> None:
        code = self._linked.get(call)
        if code and code.kind in _BRANCHES:
            for act in doings_of(frame.env.project, code).acts:
                self.note(act, frame)
        elif code and (body := definitions.function_in(code)):
            self._enter(calls.function(body, frame.env.root), call, frame)

    def _outside(self, call: Code, callee: Value, frame: Frame) -> bool:
        """Note a call of something that is not the app's code, and say whether it is known."""
        known = known_effect(call, frame.env)
        if known and known.effect != "follows":
            self._library(call, known, frame)
            return True
        sends = known_sends(call, frame.env)
        if sends and self._send(sends[0], call, frame):
            return True
        mutated = _mutated(call, frame)
        if mutated is not None:
            return self._mutation(call, mutated, frame)
        if isinstance(callee, Function) and callee.code is None:  # a hook's dispatch or setter
            self.note(state.setting(call), frame)
        return bool(known) or _is_harmless(call, callee, frame)

    def _library(self, call: Code, known: Known, frame: Frame) -> None:
        effect, medium = known
        if medium == "state" and effect == "writes":
            self.note(state.setting(call), frame)
        elif (
            effect != "harmless" and effect != "follows" and (effect, medium) != ("reads", "state")
        ):
            self.note(storage.keyed(Act(effect, medium, call), frame.env), frame)

    def _send(self, sends: list[Send], site: Code, frame: Frame) -> bool:
        """Whether these say all that it does."""
        for send in sends:
            if send.kind == "page":
                self.note(Act("navigates", "page", site), frame)
            elif send.kind == "request":
                read = partial(doings_of, frame.env.project)
                acts, is_complete = requests.of_request(send, site, frame, read)
                self.is_complete &= is_complete
                for act in acts:
                    self.note(act, frame)
            elif send.kind == "action":
                self.note(Act("writes", "state", site, False), frame)
        return bool(sends) and all(send.kind in ("page", "request", "selector") for send in sends)

    def _mutation(self, call: Code, receiver: Code, frame: Frame) -> bool:
        method = written_names(calls.callee_of(call))[-1]
        is_kept = None if self._is_brief else outlives(receiver, frame)
        if is_kept:
            act = state.mutation(call, method, receiver)
            self.note(act.replace(is_telling=False) if _is_waiting(call, frame) else act, frame)
        return is_kept is not None

    def _write(self, write: Code, frame: Frame) -> None:
        if self._is_brief:
            return
        target = write.children[0].unwrapped()
        is_member = target.kind in ACCESSES
        if (is_member or target.text == "location") and self._platform_write(write, target, frame):
            return
        if is_member:
            is_kept = outlives(target.children[0], frame)
        else:
            names = [one for one in target.walk() if one.is_name]
            is_kept = any(is_outer_variable(name, frame) for name in names)
        if is_kept:
            self.note(state.assignment(write), frame)
        self.is_complete &= is_kept is not None

    def _platform_write(self, write: Code, target: Code, frame: Frame) -> bool:
        value = write.children[-1]
        if value.kind in FUNCTIONS and written_names(target)[-1] == "onsuccess":
            self._enter(calls.function(value, frame.env), write, frame, is_callback=True)
        known = known_effect(target, frame.env)
        if known and known.effect == "writes":
            self.note(Act("writes", known.medium, write), frame)
            return True
        sends = known_sends(write, frame.env)
        return bool(sends and self._send(sends[0], write, frame))


def _is_to_the_point(call: Code, frame: Frame) -> bool:
    *_, first = frame.stack()
    if not frame.is_sure or call.module is first.code.module or is_awaited(call):
        return frame.is_sure
    return written_names(calls.callee_of(call))[-1] in frame.env.project.once(storing_verbs)


def _bodies(value: Value) -> Iterator[Function]:
    for one in options(value):
        if isinstance(one, Class):
            yield from _constructor(one)
        elif isinstance(one, Function) and one.code and one.code.field("body"):
            yield one


def _constructor(made: Class) -> Iterator[Function]:
    for code in made.declaration.children[-1].children:
        if code.kind in FUNCTIONS and definitions.symbol(code) == "constructor":
            yield calls.function(code, made.env)


def _mutated(call: Code, frame: Frame) -> Code | None:
    """The array, the map or the object that a call of JavaScript's own changes."""
    callee = calls.callee_of(call).unwrapped()
    if callee.text == "Object.assign":
        return next(iter(calls.arguments_of(call)), None)
    if callee.kind != "member_expression" or callee.children[-1].text not in state.MUTATORS:
        return None
    for one in options(evaluate(callee.children[0], frame.env)):
        if isinstance(one, Foreign) and one.package and not one.store:
            return None
    return callee.children[0]


def _is_waiting(call: Code, frame: Frame) -> bool:
    """Whether it only lists a listener, or the means to settle a promise."""
    if frame.is_callback and frame.call and calls.callee_of(frame.call).text == "Promise":
        return True
    return any(isinstance(evaluate(one, frame.env), Function) for one in calls.arguments_of(call))


def _is_harmless(call: Code, callee: Value, frame: Frame) -> bool:
    name = written_names(calls.callee_of(call))[-1]
    if isinstance(callee, Foreign) and callee.package:
        return name == "json" or foreign.is_validation(callee, frame.env)
    if isinstance(callee, Class) or (isinstance(callee, Foreign) and callee.root.name in HARMLESS):
        return True
    return name in HARMLESS_METHODS and calls.callee_of(call).kind in ACCESSES
