"""What the data must be like for a condition to come out true, or false."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.guards import membership, questions
from edge_sync.infer.guards import sources as origin
from edge_sync.infer.guards.demands import ABSENT, Demands, both, either
from edge_sync.infer.guards.membership import Question, constants, fixed
from edge_sync.infer.guards.scene import UNDEFINED, Frame
from edge_sync.syntax.code import Code

if TYPE_CHECKING:
    from edge_sync.infer.guards.paths import Paths

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_EQUAL = {"===": True, "==": True, "!==": False, "!=": False}
_TYPE_TESTS = {"Array.isArray": "array", "Number.isInteger": "integer",
               "Number.isSafeInteger": "integer", "Number.isFinite": "number"}  # fmt: skip


def shown(paths: Paths, code: Code, truth: bool, frame: Frame) -> Demands:
    code = code.unwrapped()
    if code.kind == "unary_expression" and code.has("!"):
        return shown(paths, code.children[0], not truth, frame)
    if test := membership.test_of(code, frame):
        return _ask(paths, *test, truth, frame)
    if code.kind == "binary_expression" and not code.has("??"):
        return _binary(paths, code, truth, frame)
    if code.kind == "call_expression" and (test := _type_test(code)):
        return _ask(paths, *test, truth, frame)
    found = origin.sources(paths, code, frame)
    return either(both(one.demands, _truth(paths, one, code, truth)) for one in found)


def _truth(paths: Paths, one: origin.Source, site: Code, truth: bool) -> Demands:
    if one.subject:
        return questions.is_truthy(one.subject, truth, site)
    if one.code and len(one.steps) == 1:
        return paths.scene.passed(one.code, one.frame, one.steps[0], truth)
    if one.code and one.code is not site and not one.steps and paths.has_time():
        return shown(paths, one.code, truth, one.frame)
    return {}


def _ask(paths: Paths, code: Code, question: Question, truth: bool, frame: Frame) -> Demands:
    found = []
    for one in origin.sources(paths, code, frame):
        found.append(both(one.demands, question(one.subject, truth, code) if one.subject else {}))
    return either(found)


def nullish(paths: Paths, code: Code, truth: bool, frame: Frame) -> Demands:
    return _ask(paths, code, partial(questions.is_among, [None, UNDEFINED]), truth, frame)


def among(paths: Paths, code: Code, labels: list[Code], truth: bool, frame: Frame) -> Demands:
    values = constants([evaluate(label, frame.env) for label in labels])
    return _ask(paths, code, partial(questions.is_among, values), truth, frame) if values else {}


def left_out(found: list[origin.Source], steps: origin.Steps) -> Demands:
    """When a default takes the place of `found`, from which `steps` were then taken."""
    subject = found[0].subject if len(found) == 1 else None
    is_whole_field = subject and subject.path and subject.steps == steps
    return {subject.path: ABSENT} if subject and is_whole_field else {}


def _type_test(call: Code) -> tuple[Code, Question] | None:
    name, given = _TYPE_TESTS.get(calls.callee_of(call).text), calls.arguments_of(call)
    return (given[0], partial(questions.has_type, name)) if name and len(given) == 1 else None


def _binary(paths: Paths, code: Code, truth: bool, frame: Frame) -> Demands:
    left, right = code.children[0], code.children[-1]
    operator = code.module.data[left.end : right.start].decode(errors="replace").strip()
    if operator in ("&&", "||"):
        sides = [shown(paths, side, truth, frame) for side in (left, right)]
        return both(*sides) if truth == (operator == "&&") else either(sides)
    if operator == "instanceof" and right.text.endswith("Response"):
        return _ask(paths, left, questions.is_answer, truth, frame)
    if operator == "in" and left.string:
        return _has_member(paths, right, left, truth, frame)
    if values := constants([fixed(right, frame)]):
        return _compared(paths, left, operator, values[0], truth, frame)
    if values := constants([fixed(left, frame)]):
        return _compared(paths, right, _MIRRORED.get(operator, operator), values[0], truth, frame)
    return {}


def _has_member(paths: Paths, holder: Code, key: Code, truth: bool, frame: Frame) -> Demands:
    found = []
    for one in origin.sources(paths, holder, frame, (key.key,)):
        asked = questions.is_among([UNDEFINED], one.subject, not truth, key) if one.subject else {}
        found.append(both(one.demands, asked))
    return either(found)


def _compared(
    paths: Paths, code: Code, operator: str, value: object, truth: bool, frame: Frame
) -> Demands:
    code = code.unwrapped()
    if operator in _MIRRORED and isinstance(value, int | float):
        return _ask(paths, code, partial(questions.is_beyond, operator, value), truth, frame)
    if operator not in _EQUAL:
        return {}
    return _equal(paths, code, value, len(operator) == 2, truth == _EQUAL[operator], frame)


def _equal(
    paths: Paths, code: Code, value: object, is_loose: bool, truth: bool, frame: Frame
) -> Demands:
    if code.kind == "unary_expression" and code.has("typeof"):
        return _ask(paths, code.children[0], partial(questions.has_type, value), truth, frame)
    if is_loose and value in (None, UNDEFINED):
        return nullish(paths, code, truth, frame)
    if isinstance(value, bool) and not any(s.subject for s in origin.sources(paths, code, frame)):
        return shown(paths, code, truth == value, frame)
    if is_loose and not isinstance(value, str):  # which also converts
        return {}
    return _ask(paths, code, partial(questions.is_among, [value]), truth, frame)
