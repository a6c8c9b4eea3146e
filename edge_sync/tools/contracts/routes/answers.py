"""One run of a handler or of middleware: which calls refuse, answer or validate."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.guards.demands import Demands, both
from edge_sync.infer.guards.membership import constants
from edge_sync.infer.guards.scene import ANSWER, UNDEFINED, Frame, Outcome, Subject
from edge_sync.infer.objects import element
from edge_sync.infer.values import UNKNOWN, Const, Items, Struct, Value, is_nothing, options
from edge_sync.plugins.callees import look_up
from edge_sync.plugins.sending import CallSite
from edge_sync.routing.serving import METHOD, NEXT, Answer
from edge_sync.syntax.code import CALLS, Code
from edge_sync.tools.contracts.routes.parts import Part
from edge_sync.tools.contracts.routes.usage import Check, Usage
from edge_sync.tools.contracts.routes.validation import PASSED

FIRST_REFUSAL = 400


class Handling:
    """The `Scene` of `infer.guards` for a request."""

    def __init__(self, usage: Usage, method: str) -> None:
        self.usage, self.method = usage, method.upper()
        self.seen: dict[tuple[Code, Frame], Answer] = {}  # also the refusals
        self._entered = {way for _, way in usage.parts}

    def subject(self, code: Code, frame: Frame) -> Subject | None:
        part = self._part(code, frame)
        if part and (found := self._as_subject(part, code, frame)):
            return found
        return Subject((), ANSWER) if code.kind in CALLS and self.answer(code, frame) else None

    def _as_subject(self, part: Part, code: Code, frame: Frame) -> Subject | None:
        if part.name == METHOD and self.method:
            return Subject((), self.method)
        if not part.is_lost and len(part.path) == 1:
            return Subject(part.path, UNDEFINED)
        if part.is_keyed and _is_given(part.path[-1], code, frame):
            return Subject(part.path, None)
        return None

    def is_given_data(self, call: Code, frame: Frame) -> bool:
        return (*frame.calls, call) in self._entered

    def asserts(self, call: Code, frame: Frame) -> bool:
        if call.parent.kind != "expression_statement":
            return False
        return bool(look_up(self.usage.spelling.assertions, calls.callee_of(call), frame.env))

    def outcomes(self, call: Code, frame: Frame) -> list[Outcome] | None:
        if checks := self.usage.checks.get((call, frame.calls)):
            return [Outcome("onward", self._demands([one for one in checks if one.throws]))]
        if _may_give_an_error(call) and self.passes_errors_on(calls.callee_of(call), frame):
            return []
        answer = self.answer(call, frame)
        return (
            None if answer is None or answer.act == "builds" else self._after(answer, call, frame)
        )

    def _after(self, answer: Answer, call: Code, frame: Frame) -> list[Outcome] | None:
        if refuses(answer, call, frame) or self._bars_method(answer, call, frame):
            return []
        return [Outcome("answer", {}, call, frame)] if answer.act == "sends" else None

    def _bars_method(self, answer: Answer, call: Code, frame: Frame) -> bool:
        given = CallSite(call, frame.env).argument(1) if answer.act == "limits" else UNKNOWN
        allowed = constants(options(element(given) if isinstance(given, Items) else given))
        return bool(allowed) and self.method not in (*allowed, "", "HEAD")

    def passed(self, call: Code, frame: Frame, member: str, is_true: bool) -> Demands:
        checks = self.usage.checks.get((call, frame.calls), [])
        return self._demands([c for c in checks if not c.throws and PASSED.get(member) == is_true])

    def passes_errors_on(self, code: Code, frame: Frame) -> bool:
        part = self._part(code, frame)
        return part is not None and part.name == NEXT

    def answer(self, call: Code, frame: Frame) -> Answer | None:
        is_call = call.kind in CALLS
        target = calls.callee_of(call).unwrapped() if is_call else call.children[0]
        found = self._of_method(target, "" if is_call else "=", frame)
        if not found and is_call:
            match = look_up(self.usage.spelling.answers, target, frame.env)
            found = match.entry if match else None
        if found:
            self.seen[call, frame] = found
        return found

    def _of_method(self, target: Code, ending: str, frame: Frame) -> Answer | None:
        """Such methods can be chained, as in `status(201).json(…)`."""
        if target.kind != "member_expression":
            return None
        owner = target.children[0].unwrapped()
        while owner.kind in CALLS and calls.callee_of(owner).kind == "member_expression":
            owner = calls.callee_of(owner).children[0].unwrapped()
        part = self._part(owner, frame)
        name = target.children[-1].text + ending
        return self.usage.spelling.answers.get((part.name, name)) if part and part.name else None

    def _part(self, code: Code, frame: Frame) -> Part | None:
        """An inner function also sees the variables of the calls around it."""
        for length in range(len(frame.calls), -1, -1):
            if found := self.usage.parts.get((code, frame.calls[:length])):
                return next(iter(found)) if len(found) == 1 else None
        return None

    def _demands(self, checks: list[Check]) -> Demands:
        found: Demands = {}
        for fields, path, _ in checks:
            known = dict(fields.known)
            if path in known and path in self.usage.defaulted:
                known[path] = known[path].replace(required=None)
            found = both(found, known)
        return found


def _may_give_an_error(call: Code) -> bool:
    given = calls.arguments_of(call)
    return bool(given) and given[0].string is None


def _is_given(key: str, code: Code, frame: Frame) -> bool:
    """Whether this is the very call that reads the key, and no variable that holds its result."""
    if code.kind not in CALLS or calls.callee_of(code).kind != "member_expression":
        return False
    given = [evaluate(one, frame.env) for one in calls.arguments_of(code)]
    return len(given) == 1 and isinstance(given[0], Const) and given[0].value == key


def refuses(answer: Answer, call: Code, frame: Frame) -> bool:
    each = _given_statuses(answer, call, frame)
    if not each:
        return answer.act == "refuses"
    known = [one.value for one in each if isinstance(one, Const) and isinstance(one.value, int)]
    if known:  # as in `error.status ?? 500`
        return min(known) >= FIRST_REFUSAL
    is_caught = any(code.enclosing(("catch_clause",)) for code in (call, *frame.calls))
    return is_caught and not all(map(is_nothing, each))


def statuses_of(answer: Answer, call: Code, frame: Frame) -> list[object]:
    """With None for one that is not known."""
    each = _given_statuses(answer, call, frame)
    return [one.value if isinstance(one, Const) else None for one in each]


def _given_statuses(answer: Answer, call: Code, frame: Frame) -> list[Value]:
    given = calls.arguments_of(call) if call.kind in CALLS else call.children[1:]
    if answer.status is None or answer.status >= len(given):
        return []
    return _statuses(evaluate(given[answer.status], frame.env))


def _statuses(value: Value) -> list[Value]:
    found: list[Value] = []
    for one in options(value):
        if not isinstance(one, Struct):
            found.append(Const(200) if is_nothing(one) else one)
        else:
            found += (
                options(one.members["status"].load()) if "status" in one.members else [Const(200)]
            )
    return found
