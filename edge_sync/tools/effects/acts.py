"""One thing that running code does, and the calls that it is inside."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.contract.model import Effect
from edge_sync.frozen import Frozen
from edge_sync.infer.values import Env
from edge_sync.plugins.verbs import Medium
from edge_sync.report.results import Place
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of


class Act(Frozen):
    effect: Effect
    medium: Medium
    code: Code  # the call or the assignment
    # False for what code that only looks something up does too, such as filling a search box,
    # and for what happens only on a failure.
    is_telling: bool = True
    target: str = ""  # the name of the state, the key in storage, or the method of the request
    request: Code | None = None  # the request whose handler does it
    fills_a_cache: bool = False
    is_incidental: bool = False
    has_fixed_key: bool = False  # in storage, as a preference or a session has

    @property
    def words(self) -> str:
        if self.medium == "request":
            return f"sends a {self.target.upper()} request"
        verb = "deletes from" if self.effect == "deletes" else "writes to"
        held = {"storage": "the browser's storage", "database": "the database"}
        return f"{verb} {held.get(self.medium) or self.target or 'the state'}"

    @property
    def places(self) -> list[Place]:
        return [place_of(code) for code in (self.request, self.code) if code]


class Doings(NamedTuple):
    acts: list[Act]
    is_complete: bool  # nothing unknown is called or changed


class Frame(Frozen):
    """A function, or another piece of code, while it runs."""

    code: Code
    env: Env
    caller: Frame | None = None
    call: Code | None = None  # in the caller
    is_sure: bool = True  # False if it runs only on a failure, or at some later time
    is_callback: bool = False  # `call` was handed it, and gives it its arguments

    def stack(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller
