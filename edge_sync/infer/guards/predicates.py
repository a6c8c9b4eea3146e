"""What a function that a validator runs on a value demands of it."""

from __future__ import annotations

from collections.abc import Mapping

from edge_sync.contract.model import Field, Path
from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.guards.conditions import shown
from edge_sync.infer.guards.demands import Demands, both, either
from edge_sync.infer.guards.paths import Paths
from edge_sync.infer.guards.scene import UNDEFINED, Frame, Outcome, Subject
from edge_sync.infer.validators.rules import Predicate
from edge_sync.infer.values import as_function
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import WRITES, binding

_VALUE: Path = ("data", "value")  # at the first step, `length` would be taken for a key


class _Run(Frozen):
    """The `Scene` of one call of a predicate."""

    parameter: Code
    complaint: str

    def subject(self, code: Code, frame: Frame) -> Subject | None:
        name = binding(code) if code.kind == "identifier" else None
        if name is None or not self.parameter.contains(name):
            return None
        if self.parameter in (name, name.parent):
            return Subject(_VALUE, UNDEFINED)
        is_member = name.parent.kind == "object_pattern" and name.parent.parent is self.parameter
        return Subject((*_VALUE, name.text), UNDEFINED) if is_member else None

    def outcomes(self, call: Code, frame: Frame) -> list[Outcome] | None:
        is_complaint = self.complaint and calls.callee_of(call).text.endswith(self.complaint)
        return [] if is_complaint else None

    def is_given_data(self, call: Code, frame: Frame) -> bool:
        return False

    def asserts(self, call: Code, frame: Frame) -> bool:
        return False

    def passed(self, call: Code, frame: Frame, member: str, is_true: bool) -> Demands:
        return {}

    def passes_errors_on(self, code: Code, frame: Frame) -> bool:
        return False


def demanded_by(predicate: Predicate, path: Path) -> Mapping[Path, Field]:
    """Of the value at `path`, and of its parts."""
    function = as_function(predicate.load())
    parameters = calls.parameter_list(function.code) if function and function.code else []
    if not function or not function.code or not parameters:
        return {}
    if any(code.kind in WRITES for code in function.code.walk()):  # it may test what it has set
        return {}
    paths, frame = (
        Paths(_Run(parameters[0], predicate.complaint)),
        Frame(function.code, function.env),
    )
    if predicate.complaint:
        ways = [one.demands for one in paths.through(frame)]
    else:
        returned = [(one.demands, one.code) for one in paths.through(frame) if one.code]
        ways = [both(before, shown(paths, code, True, frame)) for before, code in returned]
    return {(*path, *at[len(_VALUE) :]): field for at, field in (either(ways) or {}).items()}
