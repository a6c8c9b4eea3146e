"""What a tool must do to follow a change in the app. Each kind has a module in `repair/`."""

from __future__ import annotations

from typing import NamedTuple

from edge_sync.syntax.code import Code


class Renamed(NamedTuple):
    site: Code  # the name in an import, a pattern or a member access
    name: str
    file: str | None  # the file to import it from; None for a member
    others: tuple[Code, ...] = ()  # where else the tool spells the same member

    @property
    def sites(self) -> tuple[Code, ...]:
        return self.site, *self.others


class Respelled(NamedTuple):
    string: Code
    parts: tuple[tuple[str, str], ...]  # old and new


class Rearranged(NamedTuple):
    call: Code
    # For each parameter, the old argument that it takes, or those that it gathers by key.
    arguments: tuple[int | dict[str, int] | None, ...]
    dropped: tuple[Code, ...]  # arguments, or entries of an object argument, that nothing takes
    inputs: tuple[str, ...]  # the inputs that they carried


class Relisted(NamedTuple):
    enum: Code
    old: tuple[str | float, ...]
    new: tuple[str | float, ...]


class Rewritten(NamedTuple):
    texts: tuple[tuple[Code, str], ...]  # keys, a method or a bound, each with its new text


class Obsolete(NamedTuple):
    operations: tuple[str, ...]


class Unregistered(NamedTuple):
    file: str


class Unlisted(NamedTuple):
    statement: Code  # the registrar's import of a file that is gone


class Hinted(NamedTuple):
    place: Code  # the object of a tool's hints, or the handler that they are to go before


class Migrated(NamedTuple):
    file: str  # one of those that use a dropped part of the browser's API


Remedy = (
    Renamed | Respelled | Rearranged | Relisted | Rewritten | Obsolete | Unregistered | Unlisted
    | Hinted | Migrated
)  # fmt: skip
