"""The ways through a function, each with what the data must be like to take it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.guards import conditions, membership
from edge_sync.infer.guards import sources as origin
from edge_sync.infer.guards.demands import Demands, both, either
from edge_sync.infer.guards.scene import Frame, Outcome, Scene
from edge_sync.infer.values import Items, as_function, text_of
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, Code, per_piece

_MAX_CALLS = 5  # inside one another
_MAX_ROUNDS = 24
_MAX_STEPS = 20_000
_GOES_ON = Outcome("onward", {})
_SETTLES = ("Promise.allSettled", "Promise.any")  # one rejection does not make these reject
_LOOPS = "for_statement for_in_statement while_statement do_statement labeled_statement".split()


class Paths:
    """A way that throws is left out, as is one that the scene says is a refusal."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self._steps = scene, 0
        self._barred: set[Code] = set()
        self._entered: dict[tuple[Code, Frame], list[Outcome] | None] = {}

    def has_time(self) -> bool:
        self._steps += 1
        return self._steps < _MAX_STEPS

    def through(self, frame: Frame) -> list[Outcome]:
        """Each is a `return`, with no code if nothing is returned, or an `answer`."""
        body = frame.function.field("body")
        if body is None or body.is_damaged:
            return [Outcome("return", {})]
        if body.kind != "statement_block":
            return _ended(self.run(body, frame), Outcome("return", {}, body, frame))
        return _ended(self.run(body, frame), Outcome("return", {}))

    def into(self, call: Code, frame: Frame) -> list[Outcome] | None:
        """None unless it is a call of a function of the app's that we can enter."""
        if (call, frame) not in self._entered:
            inner = _frame_of(call, frame) if self.has_time() else None
            self._entered[call, frame] = self.through(inner) if inner else None
        return self._entered[call, frame]

    def run(self, code: Code | None, frame: Frame) -> list[Outcome]:
        if code in self._barred:
            return []
        if code is None or (not self._barred and _only_goes_on(code)):
            return [_GOES_ON]
        return _RUNS.get(code.kind, _parts)(self, code, frame)

    def without(self, barred: list[Code], pieces: list[Code], frame: Frame) -> list[Outcome]:
        """The ways through `pieces` on which none of `barred` runs."""
        before, self._barred = self._barred, {*self._barred, *barred}
        found = self.in_turn(pieces, frame)
        self._barred = before
        return found

    def in_turn(self, pieces: Iterable[Code], frame: Frame) -> list[Outcome]:
        found = [_GOES_ON]
        for piece in pieces:
            if not self._barred and _only_goes_on(piece):
                continue
            found = _then(found, self.run(piece, frame))
            if not _goes_on(found):
                break
        return found


@per_piece
def _only_goes_on(code: Code) -> bool:
    """Most of a function is names and data, with no call, branch or way out."""
    return not any(one.kind in _RUNS for one in code.walk())


def _frame_of(call: Code, frame: Frame) -> Frame | None:
    if len(frame.calls) >= _MAX_CALLS or call in frame.calls or call.kind != "call_expression":
        return None
    callee = as_function(evaluate(calls.callee_of(call), frame.env))
    if not callee or not callee.code or not callee.code.field("body"):
        return None
    env = calls.entered(callee, calls.given(call, frame.env))
    return Frame(callee.code, env, (*frame.calls, call), frame)


def _goes_on(outcomes: list[Outcome]) -> bool:
    return any(one.kind == "onward" for one in outcomes)


def _under(demands: Demands, outcomes: list[Outcome]) -> list[Outcome]:
    if not demands:
        return [] if demands is None else outcomes
    return [one.replace(demands=both(demands, one.demands)) for one in outcomes]


def _then(first: list[Outcome], second: list[Outcome]) -> list[Outcome]:
    going_on = either(one.demands for one in first if one.kind == "onward")
    return [one for one in first if one.kind != "onward"] + _under(going_on, second)


def _ended(outcomes: list[Outcome], end: Outcome) -> list[Outcome]:
    return _then(outcomes, [end])


def _going_on(outcomes: list[Outcome], kind: str) -> list[Outcome]:
    return [Outcome("onward", one.demands) if one.kind == kind else one for one in outcomes]


def _parts(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    return paths.in_turn(code.children, frame)


def _branch(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    test = code.children[0]
    branches = {True: code.field("consequence"), False: code.field("alternative")}
    return _fork(paths, test, branches, frame)


def _binary(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    if not any(map(code.has, ("&&", "||", "??"))):
        return _parts(paths, code, frame)
    later = paths.run(code.children[-1], frame)
    return _then(paths.run(code.children[0], frame), [_GOES_ON, *later])


def _fork(
    paths: Paths, test: Code, branches: dict[bool, Code | None], frame: Frame
) -> list[Outcome]:
    found = []
    for truth, branch in branches.items():
        demands = conditions.shown(paths, test, truth, frame)
        found += _under(demands, paths.run(branch, frame)) if demands is not None else []
    return _then(paths.run(test, frame), found)


def _switch(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    tested, cases = code.children[0], code.children[-1].children
    labels = [label for case in cases if (label := case.field("value"))]
    unmatched = conditions.among(paths, tested, labels, False, frame)
    found: list[Outcome] = []
    for case in cases:
        label = case.field("value")
        matched = conditions.among(paths, tested, [label], True, frame) if label else unmatched
        found += _under(matched, [_GOES_ON])  # beside what falls through from the case above
        if _goes_on(found):
            found = _then(found, paths.in_turn(case.children[bool(label) :], frame))
    if len(labels) == len(cases):
        found += _under(unmatched, [_GOES_ON])
    return _going_on(found, "break")


def _loop(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    """It may run no times, so only its ways out count, and what it demands of each item."""
    if rounds := _rounds(code, frame):
        found = [_GOES_ON]
        for one in rounds:
            found = _then(found, _going_on(paths.run(code.field("body"), one), "break"))
        return found
    inside = paths.run(code.field("body"), frame)
    ways_out = [one for one in inside if one.kind in ("return", "answer")]
    passing = either(one.demands for one in inside if one.kind in ("onward", "break"))
    return [Outcome("onward", _of_each_item(paths, code, passing, frame)), *ways_out]


def _rounds(loop: Code, frame: Frame) -> list[Frame]:
    """One for each name of `for (const name of ["a", "b"])`."""
    listed = membership.fixed(loop.children[1], frame) if loop.has("of") else None
    if not isinstance(listed, Items) or listed.rest or len(listed.known) > _MAX_ROUNDS:
        return []
    if _may_break(loop) or not all(text_of(load()) for load in listed.known):
        return []
    return [frame.replace(env=frame.env.inner({loop: load})) for load in listed.known]


def _may_break(loop: Code) -> bool:
    return any(code.kind == "break_statement" for code in loop.walk())


def _of_each_item(paths: Paths, loop: Code, passing: Demands, frame: Frame) -> Demands:
    if not passing or not loop.has("of") or _may_break(loop):
        return {}
    item = origin.item_path(paths, loop, frame)
    return {path: field for path, field in passing.items() if item and path[: len(item)] == item}


def _try(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    """Anything may throw, so the handler knows nothing of the checks in the block."""
    found = paths.run(code.field("body"), frame)
    if handler := code.field("handler"):
        found = [*found, *paths.run(handler.field("body"), frame)]
    last = paths.run(code.field("finalizer"), frame)
    return found + [one for one in last if one.kind == "return"]


def _return(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    returned = next(iter(code.children), None)
    return _ended(paths.run(returned, frame), Outcome("return", {}, returned, frame))


def _throw(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    return _then(_parts(paths, code, frame), [])


def rejection_handlers(call: Code) -> list[Code]:
    """The callback of `catch` or `then` that is given a failure, or what takes it in itself."""
    callee, given = calls.callee_of(call), calls.arguments_of(call)
    if callee.text in _SETTLES:
        return [callee]
    if callee.text.endswith(".then"):
        return given[1:2]
    return given[:1] if callee.text.endswith(".catch") else []


def _call(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    before, given = _parts(paths, code, frame), calls.arguments_of(code)
    if not all(paths.scene.passes_errors_on(one, frame) for one in rejection_handlers(code)):
        return [*before, _GOES_ON]
    if given and paths.scene.asserts(code, frame):
        return _then(before, _under(conditions.shown(paths, given[0], True, frame), [_GOES_ON]))
    own = paths.scene.outcomes(code, frame)
    if own is None and _may_refuse(paths, code, frame):
        inside = paths.into(code, frame)
        own = None if inside is None else _going_on(inside, "return")
    return before if own is None else _then(before, own)


def _may_refuse(paths: Paths, call: Code, frame: Frame) -> bool:
    """A helper that checks is given the data, or is called only for what it does."""
    is_statement = call.wrapped().parent.kind == "expression_statement"
    return paths.scene.is_given_data(call, frame) or (is_statement and len(frame.calls) < 2)


def _assignment(paths: Paths, code: Code, frame: Frame) -> list[Outcome]:
    own = paths.scene.outcomes(code, frame)
    return _then(_parts(paths, code, frame), [_GOES_ON] if own is None else own)


_RUNS: dict[str, Callable[[Paths, Code, Frame], list[Outcome]]] = {
    **dict.fromkeys(FUNCTIONS | CLASSES, lambda *_: [_GOES_ON]),
    **dict.fromkeys(("break_statement", "continue_statement"), lambda *_: [Outcome("break", {})]),
    **dict.fromkeys(("if_statement", "ternary_expression"), _branch),
    **dict.fromkeys(_LOOPS, _loop),
    **dict.fromkeys(CALLS, _call),
    "assignment_expression": _assignment,
    "binary_expression": _binary,
    "switch_statement": _switch,
    "try_statement": _try,
    "return_statement": _return,
    "throw_statement": _throw,
}
