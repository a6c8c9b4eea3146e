"""What a validator asks of data, in the same form for every library."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from edge_sync.frozen import Frozen
from edge_sync.infer.values import Foreign, Lazy, Member, Struct, Value, unknown
from edge_sync.syntax.code import Code


class Keyword(Frozen):
    value: Any
    code: Code | None  # where it is stated


class Predicate(Frozen):
    load: Lazy  # a function of the app's
    complaint: str = ""  # the call by which it refuses; without one, it returns whether it accepts


class Rules(Frozen):
    # A JSON type, "tuple", "record", "enum", "union", "intersection", "unknown" for any data,
    # or one of "undefined", "never", "bigint", "Date" and "Set". Empty where we cannot tell.
    kind: str = ""
    code: Code | None = None
    keywords: Mapping[str, Keyword] = {}  # JSON Schema's
    members: Mapping[str, Member] = {}  # each loads a validator
    complete: bool = True  # whether `members` are all that it names
    parts: Sequence[Lazy] = ()  # items, options, a record's key and value, or an object's others
    values: Sequence[Lazy] = ()  # of an enum
    optional: bool = False
    nullable: bool = False
    filled: bool = False  # it puts a value in the place of a missing one
    refuses_nothing: bool = False  # it also puts one in the place of a wrong one
    coerced: bool = False  # it also takes what converts to `kind`
    transformed: bool = False  # it gives something other than it takes
    to_number: bool = False  # which is the number that it spells, so later bounds hold for it
    respells: bool = False  # it gives the text in another case or form
    predicates: Sequence[Predicate] = ()
    places: Mapping[str, Code | None] = {}  # of "required", "nullable"

    @property
    def is_required(self) -> bool:
        return not (self.optional or self.filled)

    def stating(self, name: str, value: object, code: Code | None) -> Rules:
        return self.replace(keywords={**self.keywords, name: Keyword(value, code)})


Builder = Callable[[Foreign], Rules]
Modifier = Callable[[Rules, Foreign], Rules]


class ValidatorLibrary(Frozen):
    builders: Mapping[str, Builder]  # `string()`, `object({…})`
    modifiers: Mapping[str, Modifier]  # called as `schema.name(…)` or as `name(schema, …)`
    parsers: Mapping[str, str]  # each with the member of its result that holds the data, if any
    input_types: tuple[str, ...]  # the generic types for what a validator takes
    output_types: tuple[str, ...]  # and for what it gives
    shape: str  # the member of an object's validator that holds its members' validators
    converters: tuple[str, ...] = ()  # to JSON Schema
    # The functions that take a message, each with the number of arguments before that.
    # None for one that only describes.
    worded: Mapping[str, int | None] = {}


class Validator(Foreign):
    """The result of a call that builds a validator."""

    def __init__(self, made: Foreign, library: ValidatorLibrary, read: Callable[[], Rules]) -> None:
        super().__init__(made.name, made.package, made.owner, made.arguments, made.types, made.code)
        self.library, self._read = library, read

    @staticmethod
    def of(rules: Rules) -> Validator:
        """One that no call builds by itself, such as the items of `string().array()`."""
        library = ValidatorLibrary({}, {}, {}, (), (), "")
        return Validator(Foreign("", code=rules.code), library, lambda: rules)

    @cached_property
    def rules(self) -> Rules:
        # A validator that is made from itself is unknown, and no endless loop.
        read, self._read = self._read, partial(Rules, code=self.code)
        return read()

    def shape(self) -> Value:
        rules = self.rules
        rest = None if rules.complete and rules.kind == "object" else unknown
        return Struct(dict(rules.members), rest is None, rules.code, rest)


def rules_of(value: Value) -> Rules:
    return value.rules if isinstance(value, Validator) else Rules(code=value.code)
