"""A contract. Each part is unknown, known, or known to be complete."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from edge_sync.frozen import Frozen
from edge_sync.report.results import Place

# An input's starts with its channel: argument, path, query, body or payload. `*` is any item.
Path = tuple[str, ...]
Effect = Literal["reads", "writes", "deletes", "navigates"]

NO_METHOD = "none"  # of an endpoint that answers every request by saying that it is gone

# The keyword for how a body or a reply is encoded, and its values.
MEDIA = "contentMediaType"
AS_JSON, AS_FORM = "application/json", "multipart/form-data"
AS_TEXT, AS_NOTHING = "text/plain", "none"


class Field(Frozen):
    # JSON Schema keywords, less those that hold other fields. `const` is written as an `enum`.
    schema: Mapping[str, Any] = {}
    required: bool | None = None  # on the side that sends or returns it: always there
    place: Place | None = None
    places: Mapping[str, Place] = {}  # of single keywords
    complete: bool = False  # a keyword that `schema` lacks is known not to apply
    variants: tuple[Mapping[Path, Field], ...] = ()  # of a union: each one's members, from here

    def place_of(self, keyword: str) -> Place | None:
        return self.places.get(keyword, self.place)


class Fields(Frozen):
    known: Mapping[Path, Field] = {}
    complete: frozenset[Path] = frozenset()  # the paths whose members are all in `known`
    passed_on: frozenset[Path] = frozenset()  # of a result: what its reader hands on whole

    def __or__(self, other: Fields) -> Fields:
        known = {**self.known, **other.known}
        return Fields(known, self.complete | other.complete, self.passed_on | other.passed_on)

    def lacks(self, path: Path) -> bool:
        """Only a complete side proves an absence."""
        return path not in self.known and path[:-1] in self.complete


class Effects(Frozen):
    known: Mapping[Effect, Place | None] = {}
    complete: bool = False


class Address(Frozen):
    name: str = ""  # a symbol, a route or an action type; empty where it is not known
    method: str = ""  # of a request, in upper case
    place: Place | None = None

    def __str__(self) -> str:
        return f"{self.method} {self.name}".strip()


class Contract(Frozen):
    address: Address = Address()
    inputs: Fields = Fields()
    result: Fields = Fields()  # the result itself is at the empty path
    effects: Effects = Effects()
