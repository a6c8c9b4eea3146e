"""A value that a tool sends, as fields, with the input and the key behind each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer.guards.membership import is_assigned
from edge_sync.infer.passed import less_empty_fallback
from edge_sync.infer.types.values import kind_of
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Foreign,
    Input,
    Items,
    Primitive,
    Struct,
    Value,
    either,
    is_left_out,
    is_nothing,
    is_spelled_out,
    options,
)
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code
from edge_sync.tools.contracts.checks import Checks
from edge_sync.tools.contracts.entries import Entry, entries_of
from edge_sync.tools.contracts.exchange import Origin
from edge_sync.tools.contracts.offered import field_at, fields_around
from edge_sync.tools.descriptor import Tool

_MAX_DEPTH = 6
_MAX_VARIABLES = 4  # between an input and a value that is worked out from it
_NOT_PLAIN = FUNCTIONS | {"await_expression", "object"}
_MANY_KEYS = STRINGS | {"binary_expression"}  # an address
_AS_TEXT = ("String", "encodeURIComponent")
_MADE_BY = {
    **dict.fromkeys("Number parseInt Math.min Math.max Math.round Math.floor".split(), "number"),
    "String": "string",
}


class Sent(NamedTuple):
    fields: Fields
    origins: dict[Path, Origin]


def sent_fields(
    tool: Tool, values: dict[Path, Value], way: Sequence[Code], after: Sequence[Code] = ()
) -> Sent:
    """`values` are by root, such as `("body",)`, and `way` holds the calls that send them.

    A field is not required only where the schema lets the agent leave it out and nothing steps in.
    A root that is `undefined` has no field, and certainly no members.
    `after` is the code that runs once a value has been handed over.
    """
    reader = _Reader(tool, way, after)
    for root, value in values.items():
        reader.read(root, Entry("", value, value.code or way[-1]))
        if is_nothing(value) and not isinstance(value, Const):
            reader.complete.add(root)
    return Sent(Fields(reader.known, frozenset(reader.complete)), reader.origins)


class _Reader:
    def __init__(self, tool: Tool, way: Sequence[Code], after: Sequence[Code]) -> None:
        self.tool, self.way, self.after = tool, way, after
        self.known: dict[Path, Field] = {}
        self.complete: set[Path] = set()
        self.origins: dict[Path, Origin] = {}

    @cached_property
    def checks(self) -> Checks:
        return Checks(self.tool, self.way)

    def read(self, path: Path, entry: Entry) -> None:
        entry = entry.replace(value=_as_converted(self._as_kept(entry.value)))
        each = less_empty_fallback(list(filterfalse(_is_absent, options(entry.value))))
        if not each:
            return
        if len(each) < len(options(entry.value)):
            entry = entry.replace(is_certain=False)
        given = next((one for one in each if isinstance(one, Input)), None)
        self.origins[path] = self._origin(given, entry)
        if given and all(one is given or is_spelled_out(one) for one in each):
            self._input(path, given, entry, has_fallback=len(each) > 1)
        else:
            self._plain(path, each, entry)

    def _as_kept(self, value: Value) -> Value:
        """What a field of the app's state starts with need not be what it holds now."""
        holder = value.code.wrapped().parent if isinstance(value, Const) and value.code else None
        senders = [call.enclosing(FUNCTIONS) for call in self.way]
        if not holder or holder.enclosing(FUNCTIONS) in senders or self.tool.site.contains(holder):
            return value
        return UNKNOWN if is_assigned(holder, self.tool.made.env.project) else value

    def _plain(self, path: Path, each: list[Value], entry: Entry) -> None:
        if not all(map(is_spelled_out, each)):  # a declared type may be wider than what is sent
            self.known[path] = field_at(entry.site, _one_type(list(map(self._as_offered, each))))
        else:
            self.known[path] = field_at(entry.site, _keywords(each), entry.is_certain or None)
        only = each[0]
        if len(each) > 1 or len(path) > _MAX_DEPTH:
            return
        if isinstance(only, Struct):
            self._object(path, only)
        elif isinstance(only, Items) and (item := _only_item(only)):
            self.read((*path, "*"), Entry("*", item, entry.site, is_certain=False))

    def _as_offered(self, value: Value) -> Value:
        """For an input among other values, only its type."""
        if not isinstance(value, Input) or value.cast or self._may_be_replaced(value):
            return value
        field = fields_around(value, self.tool).known.get(value.path, Field())
        kind = field.schema.get("type")
        return Primitive(kind.replace("integer", "number")) if isinstance(kind, str) else value

    def _object(self, path: Path, value: Struct) -> None:
        entries, is_complete = entries_of(value, self.tool, self.after)
        for entry in entries:
            self.read((*path, entry.name), entry)
        if is_complete:
            self.complete.add(path)

    def _input(self, path: Path, one: Input, entry: Entry, has_fallback: bool) -> None:
        offered = fields_around(one, self.tool)
        field = offered.known.get(one.path)
        if field is None or self._may_be_replaced(one):
            self.known[path] = field_at(entry.site, _one_type(options(entry.value)))
            return
        field = field.replace(required=self._presence(field, one, entry, has_fallback))
        field = self._past_checks(field, one, entry) if one.path else field
        if has_fallback or not entry.is_certain or self.checks.ensure(one.path, entry.site):
            field = _without_blanks(field)
        self.known[path] = _cast(field, one.cast)
        if not one.cast:
            self._parts(path, one, entry, offered)

    def _past_checks(self, field: Field, one: Input, entry: Entry) -> Field:
        kept = self.checks.let_through(one.path, field.schema, entry.site)
        return (
            field
            if kept is None
            else Field(kept, field.required or None, field.place, field.places)
        )

    def _may_be_replaced(self, one: Input) -> bool:
        return any(self.checks.changes(one.path[:n]) for n in range(len(one.path) + 1))

    def _parts(self, path: Path, one: Input, entry: Entry, offered: Fields) -> None:
        for inner in offered.known:
            if inner and inner[:-1] == one.path and inner[-1] not in one.without:
                self.read((*path, inner[-1]), Entry(inner[-1], one.part(inner[-1]), entry.site))
        if one.path in offered.complete:
            self.complete.add(path)

    def _presence(self, field: Field, one: Input, entry: Entry, has_fallback: bool) -> bool | None:
        if has_fallback or field.required:
            return entry.is_certain or None
        if field.required is None or one.cast or self.checks.ensure(one.path, entry.site):
            return None
        return False

    def _origin(self, given: Input | None, entry: Entry) -> Origin:
        if given is None:
            return Origin(self._source(entry), entry.key, is_derived=True)
        fallbacks = (one.value for one in options(entry.value) if isinstance(one, Const))
        return Origin(
            given.path,
            entry.key,
            tuple(fallbacks),
            False,
            given.checked,
            len(options(entry.value)) > 1,
        )

    def _source(self, entry: Entry) -> Path | None:
        """The input that a value is worked out from, as in `Math.min(limit, 50)`."""
        for one in _given(entry.value):
            if isinstance(one, Input):
                return one.path
        return self._source_in(_computed_at(entry), _MAX_VARIABLES)

    def _source_in(self, places: list[Code], depth: int) -> Path | None:
        variables = []
        inside = {code for place in places for code in place.walk()} if depth else set()
        for use in self.tool.trace.uses if inside else ():
            if use.site not in inside or use.call:
                continue
            if isinstance(use.value, Input) and use.value.path:
                return use.value.path
            variables += _plain_variable(use.member.code)
        return self._source_in(variables, depth - 1) if variables else None


def _as_converted(value: Value) -> Value:
    """`${qty}` and `String(limit ?? 20)` still hold the input, as text."""
    text, *defaults = options(value)
    if isinstance(text, Const) and text.value == HOLE and text.holes:
        given, *others = options(text.holes[0])
    elif isinstance(value, Foreign) and not value.package and value.name in _AS_TEXT:
        given, *others = options(value.argument(0))
    else:
        return value
    if not isinstance(given, Input) or given.checked or len(defaults) > len(others):
        return value
    return either([Input(given.path, True, "string"), *others])


def _plain_variable(declaration: Code | None) -> list[Code]:
    """What it is given, unless that is fetched or looked up."""
    given = declaration and declaration.kind == "variable_declarator" and declaration.field("value")
    if not given or any(code.kind in _NOT_PLAIN for code in given.walk()):
        return []
    return [given]


def _given(value: Value) -> Iterator[Value]:
    for one in options(value):
        for load in (one.arguments or ()) if isinstance(one, Foreign) else ():
            yield from options(load())


def _computed_at(entry: Entry) -> list[Code]:
    each = options(entry.value)
    if not entry.name or any(isinstance(one, Struct) for one in each):
        return []
    places = [one.code for one in each if one.code is not entry.site]
    if entry.site and entry.site.kind not in _MANY_KEYS:
        places.append(entry.site)
    return [place for place in places if place]


def _is_absent(value: Value) -> bool:
    return is_left_out(value) or (is_nothing(value) and not isinstance(value, Const))


def _only_item(value: Items) -> Value | None:
    """The one item of an array literal, or the literal that `map` makes of each item."""
    if is_spelled_out(value):
        return value.known[0]() if len(value.known) == 1 else None
    item = value.rest() if value.rest and not value.known else None
    return item if isinstance(item, Struct) and is_spelled_out(item) else None


def _one_type(each: list[Value]) -> dict[str, Any]:
    """Of a union, a test may have ruled some out. Of a single type, nothing else can be left."""
    kinds = {_type_of(one) for one in each if not is_nothing(one)}
    return {"type": kinds.pop()} if len(kinds) == 1 and None not in kinds else {}


def _type_of(value: Value) -> str | None:
    if isinstance(value, Input):
        return (
            _one_type(options(value.declared())).get("type")
            if value.declared
            else value.cast or None
        )
    if isinstance(value, Foreign) and value.arguments and not value.package:
        return _MADE_BY.get(".".join(one.name for one in value.chain[::-1]))
    if isinstance(value, Const):
        return kind_of(value)
    if isinstance(value, Primitive) and value.name in ("string", "number", "boolean"):
        return value.name
    return "array" if isinstance(value, Items) else None


def _keywords(each: list[Value]) -> dict[str, Any]:
    # Of a table's values or a function's results, this tool may reach only some.
    if len(each) > 1 and not all(map(_is_a_branch, each)):
        return _one_type(each)
    values = [one.value for one in each if isinstance(one, Const)]
    if not values:
        return {"type": "object" if isinstance(each[0], Struct) else "array"}
    return {"type": "string"} if any(HOLE in str(one) for one in values) else {"enum": values}


def _is_a_branch(value: Value) -> bool:
    around = value.code.wrapped().parent.kind if value.code else ""
    return isinstance(value, Const) and around == "ternary_expression"


def _without_blanks(field: Field) -> Field:
    """Less the values that a fallback replaces, or a condition keeps back."""
    schema = dict(field.schema)
    for keyword, blanks in (("type", ["null"]), ("enum", [None, "", 0])):
        if isinstance(schema.get(keyword), list):
            schema[keyword] = [one for one in schema[keyword] if one not in blanks]
    for keyword in ("minimum", "minLength"):
        if schema.get(keyword) == 0:
            del schema[keyword]
    return field.replace(schema=schema, complete=field.complete and schema == field.schema)


def _cast(field: Field, cast: str) -> Field:
    kind = field.schema.get("type")
    if cast in ("", kind) or (kind, cast) == ("integer", "number"):
        return field
    # The bounds of a number still hold for what reads it back from a string.
    bounds = {k: v for k, v in field.schema.items() if k.lower().endswith(("minimum", "maximum"))}
    is_bounded = bounds and cast == "string"
    return field.replace(schema=bounds if is_bounded else {"type": cast}, complete=False)
