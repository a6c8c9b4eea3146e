"""The `declares` hook: an operation that the app declares to a library, and calls through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from edge_sync.frozen import Frozen
from edge_sync.infer.values import Env, Foreign, Function, Value
from edge_sync.syntax.code import Code


class Procedure(Frozen):
    """What stands behind a call whose one argument is the operation's input."""

    validators: Sequence[Value]  # they add up
    resolver: Function
    result_at: tuple[str, ...] | None = ()  # where the call's result has the resolver's, if at all
    output: Value | None = None  # a validator that the result goes through
    input_at: str = ""  # the member of the argument that holds the input
    takes_form: bool = False  # the input is a FormData, whose entries are converted and checked
    given_at: tuple[str, ...] = ()  # where the resolver's argument has the input
    own_members: tuple[str, ...] = ()  # what the library's promise has besides the result


class Declared(Frozen):
    definition: Code
    is_query: bool  # the app declares that it changes nothing
    method: str = ""  # in lower case, where it stands for a request
    address: str = ""  # HOLE stands for a computed part
    procedure: Procedure | None = None
    document: str = ""  # the text that a call sends for it, on one line
    deletes: bool = False


# Given something that came from the plug-in's package: a callee, or what calling it gave.
Declarer = Callable[[Foreign, Env], Declared | None]
