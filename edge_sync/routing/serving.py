"""How a framework spells a request and its reply. A plug-in states this as data."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from edge_sync.infer.hooks import Export
from edge_sync.infer.values import Foreign, Items, Value

# The parts of a request that hold its data. Any other part has a name of the plug-in's choosing.
QUERY, BODY, FORM, PATH, METHOD = "query", "body", "form", "path", "method"
OTHER = ""  # holds nothing that a caller sends
REST = "…"  # as a step: all members and methods that are not listed. Without it, they are lost.

# For each part, the part that each step leads to. A step is spelled
#   `name` for a member,       `name(_)` for a function that is given the part,
#   `name()` for a method,     `name(,_)` for one that is given it second,
#   `name(key)` for a method that reads one key, and `name(keys)` for all values of one.
Parts = Mapping[str, Mapping[str, str]]


def others(steps: str) -> dict[str, str]:
    """The steps, apart by spaces, that lead to nothing of interest."""
    return dict.fromkeys(steps.split(), OTHER)


class Answer(NamedTuple):
    """A call that makes a reply. The numbers are those of its arguments."""

    # It `builds` a value to return, `sends` at once, only `sets` the status, or always `refuses`.
    act: Literal["builds", "sends", "sets", "refuses"]
    body: int | None = None
    status: int | None = None  # a number, or an object with a `status`
    is_text: bool = False  # the body is JSON only if the app has made it so


@dataclass(frozen=True)
class Serving:
    parts: Parts = field(default_factory=dict)
    # By a library's export, or by a part and its method. `name=` is an assignment.
    answers: Mapping[Export, Answer] = field(default_factory=dict)

    # The rest is about the plug-in's own routes.
    parameters: tuple[str, ...] = ()  # the part that each parameter of a handler is
    returns_data: bool = False  # what a handler returns is sent as JSON
    wrappers: tuple[str, ...] = ()  # library functions that only run the handler they are given
    # Of a library's middleware: the schema of each part that it checks, and under "then" more
    # middleware. None if we do not know what it does.
    middleware: Callable[[Value], Mapping[str, Value] | None] = lambda _: None
    middleware_files: str = ""  # a regex for the files whose exports see every request
    ambient: str = ""  # a function that gives any code the request


def sequence(name: str, value: Value) -> Mapping[str, Value] | None:
    """For a library's function that runs each of its arguments in turn."""
    if isinstance(value, Foreign) and value.name == name:
        return {"then": Items(value.arguments or ())}
    return None
