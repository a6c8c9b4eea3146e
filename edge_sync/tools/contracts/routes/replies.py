"""The ways in which a handler ends well, and the body of its reply."""

from __future__ import annotations

import re

from edge_sync.contract.merge import any_of
from edge_sync.contract.model import AS_NOTHING, AS_TEXT, MEDIA, Field, Fields, Path
from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES, evaluate, resolve
from edge_sync.infer.flow import is_changed
from edge_sync.infer.guards.demands import Demands, both
from edge_sync.infer.guards.paths import Paths
from edge_sync.infer.guards.scene import ANSWER, Frame, Outcome
from edge_sync.infer.guards.sources import Source, as_given, sources
from edge_sync.infer.values import Const, Items, Struct
from edge_sync.routing.serving import Answer
from edge_sync.syntax.code import CALLS, STRINGS, Code
from edge_sync.syntax.definitions import is_exported, place_of
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.tools.contracts.routes.answers import FIRST_REFUSAL, Handling, refuses
from edge_sync.workspace.file_kinds import is_typescript

_WORDS = re.compile(r"(?!.(?:true|false|null).$).[A-Za-z]")  # in quotes


class Ending(Frozen):
    demands: Demands
    is_answer: bool  # else it returns, which for middleware is to go on
    body: Fields = Fields()


def endings(scene: Handling, frame: Frame, returns_data: bool) -> list[Ending]:
    paths, found = Paths(scene), []
    for outcome in paths.through(frame):
        if outcome.code is None or outcome.frame is None:
            found.append(Ending(outcome.demands, False))
        elif outcome.kind == "answer":
            answer = scene.seen[outcome.code, outcome.frame]
            found.append(Ending(outcome.demands, True, _body(answer, outcome.code, outcome.frame)))
        else:
            found += _returned(paths, scene, outcome, returns_data)
    return found


def _returned(paths: Paths, scene: Handling, outcome: Outcome, is_data: bool) -> list[Ending]:
    assert outcome.code and outcome.frame
    each = sources(paths, outcome.code, outcome.frame)
    if each and not any(_is_a_reply(one, is_data) for one in each):
        body = _data(outcome.code, outcome.frame) if is_data else Fields()
        return [Ending(outcome.demands, False, body)]
    found = []
    for one in each:
        found += _ending(scene, one, both(outcome.demands, one.demands), is_data)
    return found


def _is_a_reply(one: Source, is_data: bool) -> bool:
    return bool(one.subject and one.subject.value is ANSWER) or _is_spelled(one, is_data)


def _is_spelled(one: Source, is_data: bool) -> bool:
    is_object = not is_data and one.code is not None and one.code.kind == "object"
    return is_object and bool(one.code and b"statusCode" in one.code.raw)


def _spelled(one: Source, demands: Demands) -> list[Ending]:
    """A serverless function may return `{ statusCode, body }`."""
    assert one.code
    entries = {(c.field("key") or c).key: c.field("value") or c for c in one.code.children}
    status = evaluate(entries.get("statusCode"), one.frame.env)
    if (
        isinstance(status, Const)
        and isinstance(status.value, int)
        and status.value >= FIRST_REFUSAL
    ):
        return []
    return [Ending(demands, True, _as_sent(entries.get("body"), True, one.frame))]


def _ending(scene: Handling, one: Source, demands: Demands, is_data: bool) -> list[Ending]:
    if _is_spelled(one, is_data):
        return _spelled(one, demands)
    answer = scene.seen.get((one.code, one.frame)) if one.code else None
    if not one.code or not answer:
        # A helper gives a reply or else a plain value, which is then not what is returned here.
        return [Ending(demands, False)] if is_data or not one.subject else []
    if refuses(answer, one.code, one.frame):
        return []
    return [Ending(demands, True, _body(answer, one.code, one.frame))]


def _body(answer: Answer, call: Code, frame: Frame) -> Fields:
    given = calls.arguments_of(call)
    if answer.body is None:
        return _not_json(AS_NOTHING, call) if answer.status is not None else Fields()
    if answer.body >= len(given):
        return _not_json(AS_NOTHING, call)
    if answer.is_text or answer.keeps_text:
        code = as_given(given[answer.body], frame)[0]
        if code.kind in ("null", "undefined"):
            return _not_json(AS_NOTHING, call)
        if code.kind in STRINGS and _WORDS.match(code.text):
            return _not_json(AS_TEXT, call)
    return _as_sent(given[answer.body], answer.is_text, frame)


def _not_json(media_type: str, call: Code) -> Fields:
    has_no_members: list[Path] = [()] if media_type == AS_NOTHING else []
    return Fields({(): Field({MEDIA: media_type}, place=place_of(call))}, frozenset(has_no_members))


def _as_sent(written: Code | None, is_text: bool, frame: Frame) -> Fields:
    if written is None:
        return Fields()
    code, frame = as_given(written, frame)
    if code.kind in CALLS and calls.callee_of(code).text == "JSON.stringify":
        data, *rest = calls.arguments_of(code) or [code]
        is_plain = is_text and all(one.kind == "null" for one in rest[:1])
        return _data(*as_given(data, frame)) if is_plain else Fields()
    return Fields() if is_text else _data(code, frame)


def _data(code: Code, frame: Frame) -> Fields:
    fields = declared_fields(evaluate(code, frame.env), code=code)
    if any(path[-1:] == ("toJSON",) for path in fields.known):
        return Fields()
    # A value that is written in the code is only today's, or the first of many.
    known = {path: _of_any_value(field) for path, field in fields.known.items()}
    return Fields(known, _left_complete(fields.complete, code, frame))


def _left_complete(complete: frozenset[Path], code: Code, frame: Frame) -> frozenset[Path]:
    """A list that is added to may have other items, and an object any member."""
    changed = [evaluate(one, frame.env) for one in code.walk() if _is_added_to(one, frame)]
    if not all(isinstance(one, Items) for one in changed):
        return frozenset()
    return frozenset(path for path in complete if not changed or "*" not in path)


def _is_added_to(code: Code, frame: Frame) -> bool:
    if not code.is_name or calls.call_of(code):
        return False
    return is_changed(code, frame.env) or _is_open_to_other_files(code, frame)


def _is_open_to_other_files(name: Code, frame: Frame) -> bool:
    """With no compiler to object, any of them can add to an object that is exported."""
    found = resolve(name, frame.env) if name.kind in NAMES else None
    if not found or not found.code or is_typescript(found.code.file):
        return False
    return is_exported(found.code) and isinstance(found.load(), Struct | Items)


def _of_any_value(field: Field) -> Field:
    schema = {keyword: value for keyword, value in field.schema.items() if keyword == "type"}
    return field.replace(schema={} if schema.get("type") == "null" else schema, complete=False)


def reply(bodies: list[Fields], scenes: list[Handling]) -> Fields:
    """With the members of refusals, which a caller reads from the same variable."""
    found = any_of(bodies) if bodies else Fields()
    if () not in found.complete:
        return found
    also: dict[Path, Field] = {}
    for scene in scenes:
        for (call, frame), answer in scene.seen.items():
            for path, field in _body(answer, call, frame).known.items():
                if len(path) == 1 and path not in found.known:
                    also[path] = Field(required=False, place=field.place)
    return found | Fields(also)
