"""Telling that a type has come round again."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from edge_sync.infer.types.values import Text, as_array, notes
from edge_sync.infer.values import Choice, Const, Env, Items, Member, Primitive, Struct


class Identities:
    """Numbers types so that two readings of one type get the same number.

    Each `Tree<T>` inside `Tree<T>` is a new value, so a type is known by what its members would
    read: the same code, with type parameters that stand for the same types.
    """

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[int, tuple[object, int]] = {}  # holds each object, so ids stay its own

    def of(self, thing: object) -> int:
        if id(thing) not in self._known:
            self._known[id(thing)] = thing, self._number(id(thing))  # should it contain itself
            self._known[id(thing)] = thing, self._number(self._parts(thing))
        return self._known[id(thing)][1]

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _parts(self, thing: object) -> Hashable:
        if isinstance(thing, Const):
            return Const, repr(thing.value)
        if isinstance(thing, Primitive) and not isinstance(thing, Text):
            return Primitive, thing.name, notes(thing)
        if isinstance(thing, Choice):
            return frozenset(map(self.of, thing.options))
        if isinstance(thing, Items):
            return Items, as_array(thing).least, *map(self.of, (thing.rest, *thing.known))
        if isinstance(thing, Struct):
            return Struct, thing.code, *map(self.of, (thing.rest, *thing.members.values()))
        return self._source(thing)

    def _source(self, thing: object) -> Hashable:
        """For what a value is read from."""
        if isinstance(thing, Member):
            return thing.name, thing.optional, self.of(thing.load)
        if isinstance(thing, partial):
            return thing.func, *map(self.of, thing.args)
        if isinstance(thing, Env):
            bound = ((code, self.of(load())) for code, load in thing.bound.items())
            return Env, self.of(thing.outer), *bound
        return id(thing)
