"""The `registers` hook: what a function, a decorator or an element does with a tool."""

from typing import NamedTuple


class Registration(NamedTuple):
    takes_back: bool = False  # it removes a tool
    is_direct: bool = False  # the browser gets the descriptor just as it is written
