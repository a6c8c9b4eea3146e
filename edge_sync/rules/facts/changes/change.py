"""What changed in one operation or type."""

from __future__ import annotations

from typing import NamedTuple

from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.syntax.code import Code

_MANY_MEMBERS = 4


class Change(NamedTuple):
    name: str  # of the operation or the type
    site: Code  # where the tool uses it
    differences: list[Difference]  # `old` is the app then, and `new` the app now
    places: list[Place]  # in the app, other than those of the differences


def goes_through(used: int, members: int) -> bool:
    """Whether a tool handles an object member by member, as opposed to picking one from it."""
    return used >= _MANY_MEMBERS or 0 < members <= 2 * used
