"""What the reader of guards is told about a call, and what it finds."""

from __future__ import annotations

from typing import Literal, Protocol

from edge_sync.contract.model import Path
from edge_sync.frozen import Frozen
from edge_sync.infer.guards.demands import Demands
from edge_sync.infer.values import Env
from edge_sync.syntax.code import Code


class Frame(Frozen):
    """One call of a function."""

    function: Code
    env: Env
    calls: tuple[Code, ...] = ()  # by which we got here, outermost first
    caller: Frame | None = None


class Subject(Frozen):
    """What a test looks at: a part of the data, or with no path a value that we know."""

    path: Path = ()
    value: object = None  # of one that we know; of the data, what stands for a missing part
    steps: tuple[str, ...] = ()  # what it has been through, such as `Number`, `trim` or `length`


class Outcome(Frozen):
    """One way in which a piece of code ends without refusing."""

    kind: Literal["onward", "break", "return", "answer"]
    demands: Demands
    code: Code | None = None  # what is returned, or the call that answers
    frame: Frame | None = None


UNDEFINED, OBJECT, ANSWER = object(), object(), object()  # values that Python has no spelling for


class Scene(Protocol):
    def subject(self, code: Code, frame: Frame) -> Subject | None:
        """What an expression is, where that cannot be told from its parts."""

    def is_given_data(self, call: Code, frame: Frame) -> bool: ...

    def asserts(self, call: Code, frame: Frame) -> bool:
        """Whether it is a library's function that throws unless its first argument is true."""

    def outcomes(self, call: Code, frame: Frame) -> list[Outcome] | None:
        """Of a call that validates, answers or refuses. None for any other."""

    def passed(self, call: Code, frame: Frame, member: str, is_true: bool) -> Demands:
        """What a member of a call's result shows, as the verdict of a validator does."""

    def passes_errors_on(self, code: Code, frame: Frame) -> bool:
        """Whether this callback of a `catch` refuses in its turn."""
