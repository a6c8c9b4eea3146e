"""What can happen to a value as code passes it along."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import msgspec

from edge_sync.frozen import Frozen
from edge_sync.infer.values import Env
from edge_sync.syntax.code import Code

# From the value to a part of it: members, `*` for any item, and `()` or `(text)` for a call.
Path = tuple[str, ...]
ITEM = "*"

Kind = Literal[
    "read",  # the member at the end of the path is taken
    "write",  # it is assigned
    "default",  # it has a fallback
    "test",  # a condition or a comparison looks at it
    "use",  # it goes into arithmetic or a string
    "type",  # the type at `code` is declared for it
    "await",
    "spread",
    "return",  # it leaves the function in which we began
    "escape",  # it goes where we cannot follow, so any part of it may be read
]


class Event(Frozen):
    kind: Kind
    path: Path
    code: Code
    env: Env
    is_certain: bool  # False where the value may have been replaced, or mixed with another
    is_awaited: bool = False  # it, or what it is a part of, has been waited for
    inside: Path = ()  # where it is in the object that is returned or escapes
    callers: tuple[Caller, ...] = ()


class Caller(Frozen):
    """Where the result of a function goes."""

    function: Code
    call: Code
    env: Env


class Carried(Frozen):
    """An expression or a pattern that stands for a part of the value."""

    code: Code
    env: Env
    path: Path = ()
    inside: Path = ()  # set where `code` is an object or an array that holds the part here
    callers: tuple[Caller, ...] = ()
    is_certain: bool = True
    is_awaited: bool = False

    def at(self, code: Code) -> Carried:
        return self.replace(code=code)


# For a call that we cannot enter, given what is an argument of it: the path that its result stands
# for; True if it only looks at the argument; or None if we do not know what it does.
# With a `Carried`, it may do anything, and its result holds the value too.
Library = Callable[[Code, Carried], Carried | Path | Literal[True] | None]


class Flow(msgspec.Struct):
    events: list[Event] = []
    carried: set[Carried] = set()  # every expression that it went through

    def of(self, kind: Kind) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def is_complete(self, path: Path) -> bool:
        """Whether every member that is read from the part at `path` has its event."""
        lost = (event.path for event in self.events if event.kind in ("escape", "return"))
        return not any(path[: len(one)] == one for one in lost)
