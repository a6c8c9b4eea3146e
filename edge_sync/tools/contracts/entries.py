"""The members that an object has by the time that it is sent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from edge_sync.frozen import Frozen
from edge_sync.infer import calls, objects
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.changes import Assignment, assigned_members
from edge_sync.infer.flow.events import Flow
from edge_sync.infer.values import (
    UNKNOWN,
    Const,
    Env,
    Input,
    Member,
    Merged,
    Struct,
    Value,
    either,
    is_nothing,
    options,
)
from edge_sync.syntax.code import CALLS, FUNCTIONS, STRINGS, Code
from edge_sync.tools.contracts.offered import fields_around
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.senders import may_change_first

_BUILDERS = STRINGS | {"call_expression", "binary_expression"}
_MAX_SPREADS = 8  # inside one another


class Entry(Frozen):
    name: str
    value: Value
    site: Code | None  # the entry, assignment or call that adds it
    key: Code | None = None
    is_certain: bool = True  # False where it is added on some paths only


def entries_of(value: Struct, tool: Tool, after: Sequence[Code]) -> tuple[list[Entry], bool]:
    """With whether those are all. What happens in the code of `after` comes too late to count."""
    gathered = _Gathered(tool, after)
    gathered.add_object(value, True, 0)
    if "toJSON" in gathered.entries:  # which gives what is sent in its place
        return [], False
    return list(gathered.entries.values()), gathered.is_complete


class _Gathered:
    def __init__(self, tool: Tool, after: Sequence[Code]) -> None:
        self.tool, self.after = tool, after
        self.entries: dict[str, Entry] = {}
        self.is_complete = True

    def add(self, entry: Entry) -> None:
        earlier = self.entries.get(entry.name)
        if earlier and not (entry.is_certain and isinstance(entry.value, Const | Struct)):
            entry = earlier.replace(value=either([earlier.value, entry.value]))
        self.entries[entry.name] = entry

    def add_object(self, value: Struct, is_certain: bool, depth: int) -> None:
        if value.env and value.code and value.code.kind == "object":
            self._add_literal(value.code, value.env, is_certain, depth)
            return
        if isinstance(value, Merged):
            for part in value.parts:
                self._spread(part, value.code, is_certain, depth + 1)
            return
        if not _is_built(value):  # a value of a type may have more members, and lack some
            self._lose_track()
            return
        self.is_complete &= value.closed
        for one in value.members.values():
            self.add(_of_member(one, is_certain))

    def _add_literal(self, literal: Code, env: Env, is_certain: bool, depth: int) -> None:
        self.is_complete &= not literal.is_damaged and not _is_kept(literal)
        for code in literal.children:
            key = code.field("key") or code.field("name") or code
            if code.kind == "spread_element":
                self._spread(evaluate(code.children[0], env), code, is_certain, depth + 1)
            elif (name := objects.key_of(key, env)) is None:
                self._lose_track()
            else:
                self.add(
                    Entry(name, evaluate(code.field("value") or code, env), code, key, is_certain)
                )
        self._add_later(literal, env)

    def _spread(self, value: Value, site: Code | None, is_certain: bool, depth: int) -> None:
        is_certain = is_certain and len(options(value)) == 1
        for one in options(value):
            if isinstance(one, Struct) and depth < _MAX_SPREADS:
                self.add_object(one, is_certain, depth)
            elif isinstance(one, Input) and not one.cast:
                self._spread_input(one, site, is_certain)
            elif not is_nothing(one):
                self._lose_track()

    def _spread_input(self, whole: Input, site: Code | None, is_certain: bool) -> None:
        offered = fields_around(whole, self.tool)
        if whole.checked and whole.path not in offered.complete:
            self._lose_track()
        self.is_complete &= whole.path in offered.complete
        for path in offered.known:
            if path and path[:-1] == whole.path and path[-1] not in whole.without:
                self.add(Entry(path[-1], whole.part(path[-1]), site, None, is_certain))

    def _lose_track(self) -> None:
        """Members that we do not know may be added, or replace those so far."""
        self.is_complete = False
        for name, entry in self.entries.items():
            self.entries[name] = entry.replace(value=either([entry.value, UNKNOWN]))

    def _add_later(self, literal: Code, env: Env) -> None:
        if any(code.kind in CALLS and code.contains(literal) for code in self.after):
            return
        events = follow_expression(literal, env).events
        flow = Flow([one for one in events if not any(c.contains(one.code) for c in self.after)])
        writes = assigned_members(flow)
        if flow.of("return"):  # and the caller may go on with it
            writes += self._writes_to(literal)
        for one in writes:
            if one.name is None:
                self._lose_track()
            else:
                self.add(Entry(one.name, one.load(), one.code, one.key, is_certain=False))
        self._undo(flow)

    def _undo(self, flow: Flow) -> None:
        for event in filter(may_change_first, flow.events):
            self._lose_track()
            if event.code.parent.has("delete"):
                self.entries.pop(".".join(event.path), None)

    def _writes_to(self, literal: Code) -> Iterator[Assignment]:
        for use in self.tool.trace.uses:
            if use.is_written and use.receiver and use.receiver.code is literal:
                yield Assignment(use.site, use.env)


def _is_kept(literal: Code) -> bool:
    """In a field, which any method may add to; or empty, to be filled in later."""
    holder = literal.wrapped().parent
    is_a_field = holder.kind == "public_field_definition" or holder.raw.startswith(b"this.")
    return is_a_field or not (literal.children or literal.enclosing(FUNCTIONS))


def _is_built(value: Struct) -> bool:
    """As a query or a form is, from an address, a constructor and calls."""
    return value.code is not None and value.code.kind in _BUILDERS


def _of_member(one: Member, is_certain: bool) -> Entry:
    """Such as `set("page", 2)` adds, or `?page=2` spells."""
    code = one.code
    key = next(iter(calls.arguments_of(code)), code) if code else None
    key = key and (key.field("key") or key)
    is_key = key is not None and (key.kind in STRINGS or key.is_name)
    return Entry(
        one.name, one.load(), code, key if is_key else None, is_certain and not one.optional
    )
