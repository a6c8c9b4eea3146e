"""Whether one type extends another, as a conditional type asks. None means that we cannot tell."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator

from edge_sync.infer.types.values import (
    ANY,
    UNDEFINED,
    ArrayType,
    Branded,
    Placeholder,
    Shape,
    Text,
    as_array,
    as_shape,
    cases,
    defined,
    is_a,
    kind_of,
    union,
)
from edge_sync.infer.values import (
    Choice,
    Const,
    Foreign,
    Function,
    Items,
    Member,
    Primitive,
    Struct,
    Value,
    is_nothing,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS, GLOBALS

_MAX_DEPTH = 12
_MAX_STEPS = 5000

Inferred = dict[Code | None, list[Value]]

_MAX_SPLITS = 1_000_000  # ways to share a string among the holes of a template type


def assignable(source: Value, target: Value, inferred: Inferred | None = None) -> bool | None:
    """`inferred` receives what each `infer` of the target stood against."""
    return _Comparison({} if inferred is None else inferred).fits(source, target)


class _Comparison:
    def __init__(self, inferred: Inferred) -> None:
        self.inferred, self.steps = inferred, 0
        self.under_way: set[tuple[Value, Value]] = set()

    def fits(self, source: Value, target: Value) -> bool | None:
        if isinstance(target, Placeholder):
            self.inferred.setdefault(target.code, []).append(source)
            return True
        if source is target or is_a(target, *ANY) or is_a(source, "never"):
            return True
        if is_a(source, "any"):
            return not is_a(target, "never")
        if (source, target) in self.under_way:  # recursive types fit unless something else fails
            return True
        if len(self.under_way) > _MAX_DEPTH or self.steps > _MAX_STEPS:
            return None
        self.steps += not isinstance(source, Const)
        self.under_way.add((source, target))
        try:
            return self._compare(source, target)
        finally:
            self.under_way.discard((source, target))

    def _compare(self, source: Value, target: Value) -> bool | None:
        if isinstance(source, Choice) or is_a(source, "boolean"):
            return _all(self.fits(one, target) for one in cases(source))
        if isinstance(target, Choice):
            return _any(self.fits(source, one) for one in target.options)
        if not _is_known(source) or not _is_known(target):
            return None
        if isinstance(target, Const | Primitive):
            return self._scalar(source, target)
        return self._object(source, target)

    def _scalar(self, source: Value, target: Const | Primitive) -> bool | None:
        if isinstance(target, Text):
            return self._text(source, target)
        if isinstance(target, Primitive):
            return _primitive(source, target)
        if not isinstance(source, Const):
            return False
        return kind_of(source) == kind_of(target) and source.value == target.value

    def _object(self, source: Value, target: Value) -> bool | None:
        if is_nothing(source) or is_a(source, "unknown"):
            return False
        if isinstance(target, Struct):
            return _all(self._members(source, as_shape(target)))
        if isinstance(source, Struct) and as_shape(source).unread:
            return None
        if isinstance(source, Items) and isinstance(target, Items):
            return _all(self._items(as_array(source), as_array(target)))
        return self._built_in(source, target)

    def _built_in(self, source: Value, target: Value) -> bool | None:
        if isinstance(target, Foreign) and target.name == "Object":
            return True
        if isinstance(source, Foreign) and isinstance(target, Foreign):
            if source.name != target.name:
                return False if {source.name, target.name} & {"Date", "Function"} else None
            pairs = zip(source.types, target.types, strict=False)
            return _all(self.fits(given(), wanted()) for given, wanted in pairs)
        return isinstance(source, Function) and _takes_any_function(target)

    def _text(self, source: Value, target: Text) -> bool | None:
        if not isinstance(source, Const) or not isinstance(source.value, str):
            return None if isinstance(source, Text) else False
        gaps = [part for part in target.parts if isinstance(part, Placeholder)]
        holes = sum(not isinstance(part, str) for part in target.parts)
        if math.comb(len(source.value) + holes, max(holes - 1, 0)) > _MAX_SPLITS:
            return None
        pattern = target.pattern(r"[\s\S]*?").replace(r"([\s\S]*?)(", r"([\s\S])(")
        if not (match := re.fullmatch(pattern, source.value)):
            return False
        return _all(map(self.fits, map(Const, match.groups()), gaps))

    def _members(self, source: Value, target: Shape) -> Iterator[bool | None]:
        if target.unread:
            yield None
        if not isinstance(source, Struct):
            yield _object_like(source, target)
            return
        given = as_shape(source)
        for name, wanted in target.members.items():
            yield self._member(given, given.members.get(name), wanted)
        if target.rest:
            yield from self._others(given, target.rest())
        elif given.members and target.members and not given.unread:
            yield not given.members.keys().isdisjoint(target.members)

    def _member(self, given: Shape, one: Member | None, wanted: Member) -> bool | None:
        if one is None:
            return None if given.unread else wanted.optional
        if wanted.optional:
            return self.fits(defined(one.load), wanted.load())
        return not one.optional and self.fits(one.load(), wanted.load())

    def _others(self, given: Shape, wanted: Value) -> Iterator[bool | None]:
        for one in given.members.values():
            yield self.fits(one.load(), wanted)
        if given.rest:
            yield self.fits(given.rest(), wanted)
        # An interface has no implicit index signature, and an alias has.
        named = given.code and given.code.kind != "object_type" and not given.rest
        if given.unread or (named and not is_a(wanted, "any")):
            yield None

    def _items(self, source: ArrayType, target: ArrayType) -> Iterator[bool | None]:
        yield source.least >= target.least and (target.readonly or not source.readonly)
        count = len(target.known)
        if not target.rest:
            yield not source.rest and len(source.known) <= count
        for index, wanted in enumerate(target.known):
            if given := source.known[index] if index < len(source.known) else source.rest:
                yield self.fits(given(), wanted())
        if target.rest:
            yield self._later_items(source, count, target.rest())

    def _later_items(self, source: ArrayType, start: int, wanted: Value) -> bool | None:
        others = ArrayType(source.known[start:], source.rest, None, max(0, source.least - start))
        if isinstance(wanted, Placeholder) and _is_spread(wanted):
            return self.fits(others, wanted)
        loads = [*others.known, *filter(None, [others.rest])]
        return self.fits(union(load() for load in loads), wanted)


def _takes_any_function(target: Value) -> bool | None:
    if not isinstance(target, Function):
        return getattr(target, "name", "") == "Function"
    text = target.code.text if target.code else ""
    takes_all = re.search(r"\(\s*\.\.\.[^()]*\)\s*=>\s*(any|unknown)$", text)
    return True if takes_all and "infer" not in text else None


def _is_spread(placeholder: Placeholder) -> bool:
    return bool(placeholder.code and placeholder.code.parent.kind == "rest_type")


def _is_known(value: Value) -> bool:
    if isinstance(value, Foreign):
        return not value.package and value.name in GLOBALS
    return isinstance(value, Const | Primitive | Struct | Items | Function)


def _primitive(source: Value, target: Primitive) -> bool | None:
    if target.name == "object":
        return is_a(source, "object") or not isinstance(source, Const | Primitive)
    if isinstance(source, Const):
        fits = kind_of(source) == target.name
    else:
        fits = is_a(source, *(UNDEFINED if target.name in UNDEFINED else (target.name,)))
    if isinstance(source, Struct) and as_shape(source).unread:
        return None
    return None if fits and isinstance(target, Branded) else fits


def _object_like(source: Value, target: Shape) -> bool | None:
    """Whether a string, an array or the like has the members of an object type."""
    if not target.members and not target.rest:
        return True
    if isinstance(source, Branded | Foreign) or is_a(source, "object"):
        return None
    if target.rest:
        return False if isinstance(source, Const | Primitive) else None
    return None if target.members.keys() & (BUILT_IN_METHODS | {"length"}) else False


def _all(answers: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def _any(answers: Iterable[bool | None]) -> bool | None:
    refuted = _all(None if answer is None else not answer for answer in answers)
    return None if refuted is None else not refuted
