"""The one comparison of two contracts. Unknown is never a difference."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from edge_sync.contract.keywords import changes
from edge_sync.contract.model import Address, Contract, Effects, Field, Fields, Path
from edge_sync.report.difference import Difference

_Part = Literal["input", "result"]
_PRESENCE = {True: "required", False: "optional", None: "present"}


def diff(old: Contract, new: Contract) -> list[Difference]:
    """A difference is breaking if a caller that keeps to `old` can fail against `new`.

    So `old` is a tool's side and `new` the app's, or `old` is the earlier of two versions.
    """
    return [
        *_of_addresses(old.address, new.address),
        *_of_fields("input", old.inputs, new.inputs),
        *_of_fields("result", old.result, new.result),
        *_of_effects(old.effects, new.effects),
    ]


def _of_addresses(old: Address, new: Address) -> Iterator[Difference]:
    for keyword, was, now in (("name", old.name, new.name), ("method", old.method, new.method)):
        if was and now and was != now:
            yield Difference("address", (), keyword, was, now, True, (old.place, new.place))


def _of_fields(part: _Part, old: Fields, new: Fields) -> Iterator[Difference]:
    for path in {**old.known, **new.known}:
        was, now = old.known.get(path), new.known.get(path)
        if was and now:
            yield from _of_field(part, path, was, now)
        elif path[-1:] == ("*",):
            continue
        elif was and new.lacks(path):
            yield _lost(part, path, was, new.known.get(path[:-1], Field()))
        elif now and old.lacks(path):
            breaking = now.required if part == "input" else False
            places = old.known.get(path[:-1], Field()).place, now.place
            yield Difference(part, path, "field", None, _PRESENCE[now.required], breaking, places)


def _lost(part: _Part, path: Path, was: Field, parent: Field) -> Difference:
    # An input that is merely ignored fails nothing, though it may have been the point of the call.
    is_refused = part == "result" or parent.schema.get("additionalProperties") is False
    places = was.place, parent.place
    return Difference(
        part, path, "field", _PRESENCE[was.required], None, is_refused or None, places
    )


def _of_field(part: _Part, path: Path, was: Field, now: Field) -> Iterator[Difference]:
    # Inputs go from the old side to the new, and results the other way.
    giver, taker = (was, now) if part == "input" else (now, was)
    if None not in (was.required, now.required) and was.required != now.required:
        places = was.place_of("required"), now.place_of("required")
        yield Difference(part, path, "required", was.required, now.required, taker.required, places)
    for keyword, narrows in changes(giver, taker):
        values = _stated(was, keyword), _stated(now, keyword)
        places = was.place_of(keyword), now.place_of(keyword)
        yield Difference(part, path, keyword, *values, narrows, places)


def _stated(field: Field, keyword: str) -> object:
    """What a field says on a keyword: in its other form, or by listing its values, if need be."""
    twins = {"maximum": "exclusiveMaximum", "minimum": "exclusiveMinimum"}
    twin = (twins | {other: one for one, other in twins.items()}).get(keyword)
    is_constraint = keyword == "type" or keyword.startswith(("min", "max", "exclusive"))
    for name in (keyword, twin, "enum" if is_constraint else None):
        if name and name in field.schema:
            return field.schema[name]
    return None


def _of_effects(old: Effects, new: Effects) -> Iterator[Difference]:
    for effect, place in new.known.items():
        if old.complete and effect not in old.known:
            yield Difference("effect", (), effect, False, True, None, (None, place))
    for effect, place in old.known.items():
        if new.complete and effect not in new.known:
            yield Difference("effect", (), effect, True, False, None, (place, None))
