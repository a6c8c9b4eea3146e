"""Whether a record that was read from JSON holds the types that its class states."""

from __future__ import annotations

from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

_Record = TypeVar("_Record")
_fields = cache(get_type_hints)


def typed(record: _Record) -> _Record:
    """Raises TypeError where it does not. Pydantic takes too long to import for `check`."""
    if not _fits(record, type(record)):
        raise TypeError(f"not a {type(record).__name__}")
    return record


def _fits(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is dict:
        return isinstance(value, dict) and all(_fits(one, parts[1]) for one in value.values())
    if origin:  # a sequence
        return isinstance(value, list | tuple) and all(_fits(one, parts[0]) for one in value)
    if type(value) is hint and is_dataclass(hint):
        return all(_fits(getattr(value, name), part) for name, part in _fields(hint).items())
    return hint is Any or type(value) is hint
