"""The `runs` hook: how a tool that `add` writes runs an operation which belongs to a library."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from edge_sync.errors import EdgeError
from edge_sync.infer.call_path import Access
from edge_sync.infer.values import Env, Function, root_env
from edge_sync.plugins.declaring import Declared
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project

ARGUMENTS = "\1"  # in an expression, where the arguments go


class Subject(NamedTuple):
    project: Project
    definition: Code
    function: Function | None  # None if it is no function, or only a library can make one of it
    access: Access | None  # None where no other file can import it

    @property
    def env(self) -> Env:
        return root_env(self.project)

    def declined(self, reason: str) -> EdgeError:
        """`reason` follows the name, and ends with what to do."""
        code = self.definition
        return EdgeError(f"{code.file}:{code.line}: {definitions.addressed(code)} {reason}")


@dataclass(frozen=True)
class Call:
    """Statements have no semicolon, and their strings are JSON's; `add` restyles them."""

    expression: str
    function: Function  # its parameters are the tool's inputs
    imports: tuple[Access, ...] = ()  # of the app's files; the operation's own comes first
    packages: Mapping[str, str] = field(default_factory=dict)  # where other names are imported from
    type: str = ""  # of `function`, in TypeScript; without it, the schema gives the input's type
    fixed: Mapping[int, str] = field(default_factory=dict)  # the arguments that are no inputs
    in_component: tuple[str, ...] = ()  # statements that work only while a component is set up
    after: tuple[str, ...] = ()  # statements that follow the call, such as one that refreshes
    gives_data: bool = False  # the expression is to be awaited, and gives plain data
    declared: Declared | None = None
    is_dispatched: bool = False


def plain_call(access: Access, function: Function) -> Call:
    return Call(f"{access.callee}({ARGUMENTS})", function, (access,), type=access.type)


# None for what is not the library's. It raises `subject.declined(...)` where no tool would work.
Runner = Callable[[Subject], Call | None]
