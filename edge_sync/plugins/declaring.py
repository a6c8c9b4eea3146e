"""The `declares` hook: an operation that the app declares to a library, and calls through it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from edge_sync.infer.values import Env, Foreign
from edge_sync.syntax.code import Code


class Declared(NamedTuple):
    definition: Code
    is_query: bool  # the app declares that it changes nothing
    method: str = ""  # in lower case, where it stands for a request
    address: str = ""  # HOLE stands for a computed part


# Given something that came from the plug-in's package: a callee, or what calling it gave.
Declarer = Callable[[Foreign, Env], Declared | None]
