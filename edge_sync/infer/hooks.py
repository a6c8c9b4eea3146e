"""What a plug-in may tell the evaluator about a library."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from edge_sync.frozen import Frozen
from edge_sync.infer.values import Env, Foreign, Function, Value
from edge_sync.syntax.plugins import SyntaxPlugin

if TYPE_CHECKING:
    from edge_sync.infer.validators.rules import ValidatorLibrary

# A package, and a name that it exports or a path from one: ("some-store", "state.raw").
Export = tuple[str, str]
# Given a call, or a generic type, with its arguments. None leaves it as something of the library's.
Reader = Callable[[Foreign, Env], Value | None]


class Store(Frozen):
    """How a library turns the object that it is given into the one that the app calls."""

    kept: tuple[str, ...] = ()  # options whose members it offers as they are
    bound: tuple[str, ...] = ()  # options whose functions get their parameters from the library
    exact: bool = False  # whether a compiler holds callers to the parameters as written
    selects: bool = False  # whether `store(select)` gives `select(state)`
    access: tuple[str, ...] = ()  # from the store to its members, anywhere; `()` is a call
    payload: tuple[str, ...] | None = None  # where a bound function's second parameter has it
    prepared: str = ""  # the member of a bound object that stands for it, with its own parameters
    replaced: str = ""  # an option under whose name it offers something of its own
    setter: str = ""  # the method that takes a part of the state, or a function of the state
    unboxed: str = ""  # the key of the refs whose values it offers in their place
    hides_results: bool = False  # callers get something else than its functions return
    is_unknown: bool = False  # no plug-in knows the library


class InferPlugin(SyntaxPlugin, kw_only=True):
    """The part of a plug-in that the evaluator reads."""

    calls: Mapping[Export, Reader] = {}
    types: Mapping[Export, Reader] = {}
    stores: Mapping[Export, Store] = {}
    sorts: Mapping[Export, str] = {}  # of what a call gives, or a type is: "function" or "object"
    # The function whose parameters say what a call of something that the library made takes.
    takes_like: Callable[[Foreign, Env], Function | None] | None = None
    validators: Mapping[str, ValidatorLibrary] = {}  # by package
    auto_imports: Mapping[str, Export] = {}  # names that need no import
    auto_import_folders: tuple[str, ...] = ()  # whose exports need none


def exports(packages: tuple[str, ...], readers: Mapping[str, Reader]) -> dict[Export, Reader]:
    """The same names from each of several packages."""
    return {(package, name): read for package in packages for name, read in readers.items()}
