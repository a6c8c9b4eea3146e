"""What one handler, middleware or page does with the request: what it reads, checks and loses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from edge_sync.contract.model import MEDIA, Field, Fields, Path
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow.changes import adds_members
from edge_sync.infer.flow.events import Carried, Event, Flow, Library
from edge_sync.infer.foreign import export_of
from edge_sync.infer.types import read_type
from edge_sync.infer.values import Env, Foreign
from edge_sync.routing.serving import ANY_PART, BODY, FORM, OTHER, PATH, STREAM
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.tools.contracts.routes.parts import Part, Spelling
from edge_sync.tools.contracts.routes.validation import (
    Parser,
    checked_fields,
    parser_called,
    parser_given,
)

Site = tuple[Code, tuple[Code, ...]]  # a piece of code, and the calls by which we got there

_ONLY_LOOK = ("console.", "Array.isArray", "Boolean")
_LOSING = ("escape", "return", "use")


class Check(NamedTuple):
    fields: Fields
    path: Path
    throws: bool


class Usage:
    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.read: dict[Path, Field] = {}
        self.lost: set[Path] = set()  # anything below these may be read
        self.written: set[Path] = set()
        self.filled: set[Path] = set()  # given members that we cannot name
        self.defaulted: set[Path] = set()
        self.parts: dict[Site, set[Part | None]] = {}  # None for what may be something else
        self.checks: dict[Site, list[Check]] = {}
        self.keyed: set[str] = set()  # functions that read the key of a query that they are given
        self.decoders: dict[str, Code] = {}  # the members by which it gets at the body
        self.is_form = False
        self.changes_reply = False

    def follow(self, start: str, walk: Callable[[Library], Flow]) -> None:
        """`walk` follows an expression or a parameter, which is the part `start`."""
        flow = walk(partial(self._library, start))
        for one in flow.carried:
            part = self.spelling.part(start, one.path)
            is_plain = one.is_certain and not one.inside
            self.parts.setdefault(_site(one.code, one), set()).add(part if is_plain else None)
        for event in sorted(flow.events, key=lambda one: one.code.start):
            self._note(start, event)
        for event in flow.of("read"):
            self._note_decoder(start, event.path, event.code)
        for event in flow.of("type"):
            self._note_type(self.spelling.part(start, event.path), event)

    def absorb(self, other: Usage) -> None:
        self.read = other.read | self.read
        self.lost |= other.lost
        self.written |= other.written
        self.defaulted |= other.defaulted
        self.keyed |= other.keyed
        self.decoders |= other.decoders
        self.is_form |= other.is_form

    def take(self, fields: Fields, path: Path) -> None:
        """Note the members that a validator names. It drops the others, or hands them on."""
        self.read |= {at: _unchecked(field) for at, field in fields.known.items()}
        for at in (path, *fields.known):
            is_list = "array" in fields.known.get(at, Field()).schema.get("type", ())
            if at not in fields.complete and not is_list:
                self.lost.add(at)

    def _note(self, start: str, event: Event) -> None:
        part = self.spelling.part(start, event.path)
        self.is_form |= part.name == FORM
        if event.kind == "escape" and adds_members(event):
            self.filled |= self.spelling.held_by(part)
        if event.kind == "write":
            self._note_write(self.spelling.part(start, event.path[:-1]), part, event.path[-1])
        elif part.is_lost or event.kind in _LOSING:
            self.lost |= self.spelling.held_by(part)
        elif event.kind == "default":
            self.defaulted.add(part.path)
        if part.path and event.kind == "read" and not _is_built_in(event, part):
            self.read.setdefault(part.path, Field(place=place_of(event.code)))

    def _note_decoder(self, start: str, way: Path, code: Code) -> None:
        if not self.spelling.part(start, way[:-1]).path:
            whole, taken = (
                self.spelling.held_by(self.spelling.part(start, w)) for w in (way[:-1], way)
            )
            if taken == {(BODY,)} != whole:
                self.decoders[way[-2] if way[-1].startswith("(") else way[-1]] = code

    def with_media_type(self, body: Field | None) -> Field | None:
        """Where all of the code reads the body in one way, which takes only one media type."""
        if len(self.decoders) != 1 or (PATH,) in self.lost:
            return None
        ((name, code),) = self.decoders.items()
        if name not in self.spelling.decoders:
            return None
        body, media_type = body or Field(place=place_of(code)), self.spelling.decoders[name]
        places = {**body.places, MEDIA: place_of(code)}
        return body.replace(schema={**body.schema, MEDIA: media_type}, places=places)

    @property
    def may_stream(self) -> bool:
        """Itself, or by code that it hands the whole request or response to."""
        names = {part.name for parts in self.parts.values() for part in parts if part}
        return STREAM in names or (PATH,) in self.lost

    def _note_write(self, owner: Part, part: Part, name: str) -> None:
        self.written |= self.spelling.held_by(part)
        self.changes_reply |= (owner.name, name) in self.spelling.answers

    def _note_type(self, part: Part, event: Event) -> None:
        """Nothing enforces a type. It only names what code that we cannot follow may read."""
        if part.path in self.lost:
            declared = declared_fields(read_type(event.code, event.env), part.path)
            self.read = {at: _unchecked(one) for at, one in declared.known.items()} | self.read

    def _library(self, start: str, call: Code, one: Carried) -> Path | Literal[True] | None:
        name, part = _name_of(call, one.env), self.spelling.part(start, one.path)
        if name.startswith(_ONLY_LOOK) or part.name == OTHER:
            return True
        if part.path and not part.is_lost and (parser := parser_called(call, one.env)):
            self._check(parser, call, one, part.path)
            return True
        given = calls.arguments_of(call)
        step = f"{name}({',' * given.index(one.code)}_)"
        if step in self.spelling.steps.get(ANY_PART, {}):
            return True
        if one.inside or step not in self.spelling.steps.get(part.name, {}):
            return None
        return self._read_by(call, one, start, (*one.path, step))

    def _read_by(
        self, call: Code, one: Carried, start: str, way: Path
    ) -> Path | Literal[True] | None:
        given = calls.arguments_of(call)
        checked = self.spelling.part(start, way).path
        if not checked or len(given) < 2 or given[-1].unwrapped().kind in ("object", "string"):
            return way
        parser = parser_given(evaluate(given[-1], one.env))  # the library validates as it reads
        if parser:
            self._check(parser, call, one, checked)
        return True if parser else None

    def _check(self, parser: Parser, call: Code, one: Carried, path: Path) -> None:
        fields = checked_fields(parser.validator, one.inside, path)
        self.take(fields, path)
        if one.is_certain:
            check = Check(fields, path, not parser.holder)
            self.checks.setdefault(_site(call, one), []).append(check)


def _site(code: Code, one: Carried) -> Site:
    return code, tuple(caller.call for caller in one.callers)


def _unchecked(field: Field) -> Field:
    return field.replace(schema={}, required=None, places={}, complete=False)


def _is_built_in(event: Event, part: Part) -> bool:
    """A method of the data, or its length, is nothing that a caller sends."""
    is_member = event.path[-1] == part.path[-1]
    is_length = part.path[-1] == "length" and len(part.path) > 2
    return is_member and (is_length or calls.call_of(event.code) is not None)


def _name_of(call: Code, env: Env) -> str:
    """As its library exports it, whatever the file calls it."""
    callee = calls.callee_of(call)
    value = evaluate(callee, env)
    return export_of(value, env)[1] if isinstance(value, Foreign) else callee.text
