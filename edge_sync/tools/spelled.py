"""The texts in a tool that may be copies of the app's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from edge_sync.infer.calls import callee_of
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.events import Event
from edge_sync.infer.values import root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.conditions import is_equality
from edge_sync.tools.linking.handlers import sending_call

Kind = Literal["origin", "URL", "address", "name", "example", "text"]

_URL = re.compile(r"(https?://[\w-]++(?:\.[\w-]++)++)((?:/\.?[\w-]++(?:\.\w++)*+)*+)")
_MAILBOX = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++")
_PATH = re.compile(r"(?<=[ (])(?:/[a-z][\w-]*+)++(?![\w/{:<\[]|\.\w)")
_QUOTED = re.compile(r"""(?<!\w)(['"`])([^'"`\n]{3,60}+)\1(?!\w)""")
_LISTED = re.compile(r"\b(?:e\.g\.|such as|for example|one of)[,:]? ([^.;()\n]{3,200}+)", re.I)
_SEPARATOR = re.compile(r", (?:or |and )?| or | and ")
_CAPITALISED = re.compile(r"(?<![\w'-])[A-Z]\w++(?: [A-Z]\w++){0,3}+")
_SHORTEST = 3


class Spelled(NamedTuple):
    kind: Kind
    text: str
    code: Code


def spelled_by(tool: Tool) -> Iterator[Spelled]:
    pieces = dict.fromkeys((tool.code, *tool.trace.pieces, *tool.described.pieces))
    for piece in pieces:
        for code in piece.walk():
            if code.kind == "string_fragment" and len(code.raw) >= _SHORTEST:
                yield from _in_string(code)


def _in_string(fragment: Code) -> Iterator[Spelled]:
    text = fragment.text
    for match in _URL.finditer(text):
        yield Spelled("origin", match[1], fragment)
        if match[2]:
            yield Spelled("URL", match[0], fragment)
    yield from (Spelled("address", one, fragment) for one in _MAILBOX.findall(text))
    if definitions.symbol(fragment).lower().endswith(("description", "title")):
        yield from (Spelled("URL", one, fragment) for one in _PATH.findall(text))
        yield from (Spelled("example", one, fragment) for one in _examples(text))
        yield from (Spelled("name", one, fragment) for one in _names(text))
    elif fragment.parent.string == text and "\n" not in text and _must_match(fragment.parent):
        yield Spelled("text", text, fragment)
    else:  # words for the agent may quote a label
        labels = (match[2] for match in _QUOTED.finditer(text) if match[2][0].isupper())
        yield from (Spelled("text", one, fragment) for one in labels)


def _examples(prose: str) -> list[str]:
    found = [match[2] for match in _QUOTED.finditer(prose)]
    for listed in _LISTED.findall(prose):
        found += _SEPARATOR.split(listed)
    return [one.strip() for one in found if len(one) >= _SHORTEST]


def _names(prose: str) -> Iterator[str]:
    """A sentence's first word has a capital whatever it is."""
    for match in _CAPITALISED.finditer(prose):
        first, _, rest = match[0].partition(" ")
        opens = prose[max(match.start() - 3, 0) : match.start()].strip()[-1:] in ("", ".", "!", "?")
        if rest or not opens or not first[1:].islower():
            yield match[0]
        if rest:
            yield from (rest, *rest.split()) if opens else match[0].split()


def is_only_for_the_agent(one: Spelled, project: Project) -> bool:
    """Whether the functions that are handed a text do no more than put it in the result."""
    if one.kind != "text" or not sending_call(one.code):
        return False
    events = follow_expression(one.code.parent, root_env(project)).events
    return bool(events) and all(map(_gives_back, events))


def _gives_back(event: Event) -> bool:
    call = event.code.parent.parent
    if event.kind == "escape":
        return call.kind == "call_expression" and callee_of(call).text == "JSON.stringify"
    return event.kind in ("return", "type", "await", "spread")


def _must_match(string: Code) -> bool:
    """Whether it is compared with a value, or handed on. Words for the agent match nothing."""
    around = string.parent
    if is_equality(around):
        return not any(side.has("typeof") for side in around.children)
    if around.kind == "switch_case":
        return True
    call = sending_call(string)
    if call is None or call.kind == "new_expression" or around.kind == "binary_expression":
        return False
    # The descriptor itself is handed to a call, and its keywords are not the app's.
    is_described = definitions.symbol(string) in ("type", "name", "required", "format", "method")
    return not is_described and callee_of(call).text.partition(".")[0] not in GLOBALS
