"""How a tool encodes the body that it gives to `fetch`, and how it decodes the reply."""

from __future__ import annotations

import re
from itertools import takewhile

from edge_sync.contract.model import AS_FORM, AS_JSON, MEDIA, Field, Fields, Path
from edge_sync.infer.calls import call_of, callee_of
from edge_sync.infer.flow.events import Event, Flow
from edge_sync.infer.values import Input, Merged, Struct, Value
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.contracts.passing import around_in_function
from edge_sync.tools.contracts.result_reads import after_success
from edge_sync.tools.guards.conditions import Term, conditions_on

_FETCH = re.compile(r"(?:(?:window|globalThis)\.)?fetch")  # other clients adapt to what they get
_FAILED = re.compile(r"\w++\.status (?:===?|>=?) [345]\d\d")


def with_body_media(sent: Fields, body: Value, calls: tuple[Code, ...]) -> Fields:
    if not _is_fetch(calls[-1]) or not any(
        len(path) > 1 and path[0] == "body" for path in sent.known
    ):
        return sent
    makes_json = any(b"JSON.stringify" in (one.enclosing(FUNCTIONS) or one).raw for one in calls)
    if isinstance(body, Merged):
        return sent if makes_json else _stating(sent, ("body",), AS_FORM, calls[-1])
    is_json = makes_json and isinstance(body, Struct | Input)
    return _stating(sent, ("body",), AS_JSON, calls[-1]) if is_json else sent


def with_reply_media(read: Fields, reply: Flow, call: Code) -> Fields:
    """JSON, if it parses every good reply as that."""
    if not _is_fetch(call) or any(map(_asks_about_the_body, reply.events)):
        return read
    for event in after_success(reply):
        if event.path == ("json",) and _must_succeed(event, call):
            return _stating(read, (), AS_JSON, event.code)
    return read


def _is_fetch(call: Code) -> bool:
    return bool(_FETCH.fullmatch(callee_of(call).text))


def _asks_about_the_body(event: Event) -> bool:
    return event.path[:1] in (("headers",), ("body",), ("clone",))


def _must_succeed(parsing: Event, request: Code) -> bool:
    """It runs for every good reply, and has no `catch` of its own."""
    way = _way_to(parsing, request)
    if not way or any(_is_caught(code, request) for code in (*way, request)):
        return False
    terms = {term for code in way for term in _terms_before(code)} - set(_terms_before(request))
    return all(map(_is_of_success, terms))


def _way_to(parsing: Event, request: Code) -> list[Code]:
    """The call of `json`, and those of the helpers around it. None if it is put off for later."""
    function = request.enclosing(FUNCTIONS)
    helpers = list(takewhile(lambda one: one.function is not function, parsing.callers[::-1]))
    if parsing.code.enclosing(FUNCTIONS) not in (function, *(one.function for one in helpers)):
        return []
    return [call_of(parsing.code) or parsing.code, *(one.call for one in helpers)]


def _terms_before(code: Code) -> list[Term]:
    return [term for condition in conditions_on(code) for term in condition]


def _is_caught(code: Code, request: Code) -> bool:
    """A `try` around the request too takes a good reply for a failure."""
    for around in around_in_function(code):
        if around.kind == "member_expression" and around.children[-1].text == "catch":
            return True
        if around.kind == "try_statement" and not around.contains(request):
            return True
    return False


def _is_of_success(term: Term) -> bool:
    if term.code.text.endswith(".ok"):
        return term.truth
    return not term.truth and bool(_FAILED.fullmatch(term.code.text))


def _stating(fields: Fields, path: Path, media_type: str, code: Code) -> Fields:
    field = fields.known.get(path, Field())
    schema, places = {**field.schema, MEDIA: media_type}, {**field.places, MEDIA: place_of(code)}
    return fields | Fields({path: field.replace(schema=schema, places=places)})
