"""The strict conversion: with JSDoc, formats and recursion. It refuses where `outline` gives up."""

from __future__ import annotations

import re

from edge_sync.infer.schema import (
    Path,
    Schema,
    Writer,
    any_of,
    distinct,
    is_absent,
    is_behaviour,
    keywords,
)
from edge_sync.infer.schema.identity import Identities
from edge_sync.infer.schema.refusals import refusal
from edge_sync.infer.types.values import (
    NUMERALS,
    UNDEFINED,
    Shape,
    Stated,
    Text,
    is_a,
    kind_of,
    notes,
)
from edge_sync.infer.values import (
    Choice,
    Const,
    Foreign,
    Items,
    Member,
    Primitive,
    Struct,
    Value,
    is_nothing,
    options,
)
from edge_sync.syntax import jsdoc
from edge_sync.syntax.code import Code

MAX_DEPTH = 30
MAX_PARTS = 10_000

# In a schema for a call, this key names what makes the real value from the one that JSON carries.
REVIVER = "x-reviver"
_CARRIED: dict[str, tuple[Schema, str]] = {
    "Date": ({"type": "string", "format": "date-time"}, "new Date"),
    "URL": ({"type": "string", "format": "uri"}, "new URL"),
    "RegExp": ({"type": "string", "format": "regex"}, "new RegExp"),
    "bigint": ({"type": "integer"}, "BigInt"),
}
_BOXED = {"String": "string", "Number": "number", "Boolean": "boolean", "Object": "object"}


def convert(value: Value, name: str, for_call: bool = False) -> Schema:
    """The type's own schema, or Inexpressible. `name` starts the path in that error.

    With `for_call` the data is to be passed to the app: see REVIVER.
    """
    writer = _ExactWriter(name, for_call)
    try:
        schema = writer.write(value, ())
    except RecursionError:
        raise refusal(value, None, name, "it nests too deeply") from None
    return schema | ({"$defs": writer.definitions} if writer.definitions else {})


class _ExactWriter(Writer):
    def __init__(self, name: str, for_call: bool) -> None:
        super().__init__(MAX_DEPTH, MAX_PARTS)
        self.name, self.for_call = name, for_call
        self.identities = Identities()
        self.definitions: dict[str, Schema] = {}
        self.references: dict[int, str] = {}
        self.under_way: list[int] = []
        self.hoisted: tuple[Code | Stated, ...] = ()  # notes that the union being written has taken

    def refuse(self, value: Value, path: Path, reason: str = "") -> Schema:
        members = [step for step in path if isinstance(step, Member) and step.code]
        steps = (step if isinstance(step, str) else f".{step.name}" for step in path)
        where = (self.name + "".join(steps)).lstrip(".")
        raise refusal(value, members[-1].code if members else None, where, reason)

    def write(self, value: Value, path: Path) -> Schema:
        shared, outer = _shared_notes(value), self.hoisted
        self.hoisted = tuple(shared) if isinstance(value, Choice) else ()
        try:
            schema = self.once(value, path)
        finally:
            self.hoisted = outer
        for note in shared:
            if note not in outer:
                schema = keywords.with_note(schema, note)
        return schema

    def once(self, value: Value, path: Path) -> Schema:
        """A type that holds itself is written once and referred to."""
        if not isinstance(value, Struct | Items | Choice):
            return super().write(value, path)
        key = self.identities.of(value)
        if key in self.under_way and key not in self.references:
            self.references[key] = "#" if key == self.under_way[0] else self.reference(value)
        if key not in self.references:
            self.under_way.append(key)
            schema = super().write(value, path)
            self.under_way.pop()
            if self.references.get(key, "#") == "#":
                return schema
            self.definitions[self.references[key].rpartition("/")[2]] = schema
        return {"$ref": self.references[key]}

    def reference(self, value: Value) -> str:
        around = [value.code, *value.code.ancestors()] if value.code else []
        named = (code.field("name") for code in around if code.kind.endswith("declaration"))
        name = re.sub(r"\W", "_", next((n.text for n in named if n), "Type"), flags=re.A)
        while f"#/$defs/{name}" in self.references.values():
            name += "_"
        return f"#/$defs/{name}"

    def joined(self, parts: list[Schema], literals: list[Const]) -> Schema:
        parts = [*parts, *_literal_schemas(literals)]
        bare = [part for part in parts if part.keys() == {"type"} and isinstance(part["type"], str)]
        kinds = list(dict.fromkeys(part["type"] for part in bare))
        if len(kinds) > 1:
            parts = [{"type": kinds}, *(part for part in parts if part not in bare)]
        return any_of(parts)

    def scalar(self, value: Primitive) -> Schema:
        pattern = {"pattern": f"^{value.pattern()}$"} if isinstance(value, Text) else {}
        return super().scalar(value) | pattern

    def other(self, value: Value, path: Path) -> Schema:
        if is_a(value, "object"):
            return {"type": "object"}
        # The evaluator also says "any" of an expression that it cannot work out.
        is_written = value.code and value.code.kind == "predefined_type"
        if is_a(value, "unknown") or (is_a(value, "any") and is_written):
            return {}
        if isinstance(value, Primitive) or (isinstance(value, Foreign) and not value.package):
            return self.built_in(value, path)
        return self.refuse(value, path)

    def built_in(self, value: Primitive | Foreign, path: Path) -> Schema:
        if value.name in _BOXED:
            return {"type": _BOXED[value.name]}
        if value.name in _CARRIED:
            return self.carried(*_CARRIED[value.name])
        if value.name in ("Set", "ReadonlySet") and isinstance(value, Foreign) and value.types:
            items = self.write(value.types[0](), (*path, "[]"))
            return self.carried({"type": "array", "items": items, "uniqueItems": True}, "new Set")
        return self.refuse(value, path)

    def carried(self, schema: Schema, reviver: str) -> Schema:
        return schema | ({REVIVER: reviver} if self.for_call else {})

    def record(self, shape: Shape, path: Path) -> Schema:
        if shape.unread:
            self.refuse(shape.unread, path)
        if self.for_call and any(map(is_behaviour, shape.members.values())):
            self.refuse(shape, path, "JSON cannot carry an instance of a class")
        schema = super().record(shape, path)
        return {key: part for key, part in schema.items() if key != "required" or part}

    def is_object(self, shape: Shape) -> bool:
        return True

    def takes(self, member: Member) -> bool:
        hidden = member.optional and jsdoc.doc_of(member.code).has("hidden", "ignore", "internal")
        return super().takes(member) and not hidden

    def may_be_absent(self, value: Value) -> bool:
        return is_a(value, *UNDEFINED)

    def member(self, member: Member, value: Value, path: Path) -> Schema:
        if all(map(is_absent, options(value))) and (member.optional or not is_a(value, "never")):
            return {"not": {}}
        return keywords.documented(self.write(value, path), jsdoc.doc_of(member.code))

    def others(self, shape: Shape, rest: Value, path: Path) -> Schema:
        values: Schema = {"not": {}} if is_absent(rest) else self.write(rest, (*path, "[key]"))
        if isinstance(shape.key, Text):
            pattern = shape.key.pattern()
        elif is_a(shape.key, "number"):
            pattern = NUMERALS["number"]
        else:
            return {} if values == {} else {"additionalProperties": values}
        return {"patternProperties": {f"^{pattern}$": values}}


def _shared_notes(value: Value) -> list[Code | Stated]:
    present = [one for one in options(value) if not is_nothing(one)] or [value]
    return [note for note in notes(present[0]) if all(note in notes(one) for one in present)]


def _literal_schemas(literals: list[Const]) -> list[Schema]:
    values, kinds = distinct(literals), list(dict.fromkeys(map(kind_of, literals)))
    if not {"string", "number"} & set(kinds) and (True in values) == (False in values):
        return [{"type": kind} for kind in kinds]
    listed = {"enum": values} if len(values) > 1 else {"const": values[0]}
    return [{"type": kinds if len(kinds) > 1 else kinds[0], **listed}]
