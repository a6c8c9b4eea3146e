"""What a function's body reads of its arguments, and the checks by which it refuses them.

It is read as an endpoint is, with the arguments as the members of a request's body.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from itertools import chain, repeat

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Event, Flow, Library
from edge_sync.infer.guards.demands import either
from edge_sync.infer.guards.paths import Paths
from edge_sync.infer.guards.scene import UNDEFINED, Frame, Outcome, Subject
from edge_sync.infer.values import (
    Env,
    Function,
    Input,
    Merged,
    Value,
    is_spelled_out,
    options,
    ready,
)
from edge_sync.plugins.sending import NOTHING
from edge_sync.routing.serving import BODY
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import binding, declaration_of
from edge_sync.tools.contracts.passing import condition_around
from edge_sync.tools.contracts.routes.answers import Handling
from edge_sync.tools.contracts.routes.inputs import inputs_of
from edge_sync.tools.contracts.routes.parts import Part, Spelling
from edge_sync.tools.contracts.routes.usage import Usage

_REFUSAL = re.compile(rb"throw|error|warn|alert|(?:ok|success): ?false")
_COMPLAINTS = (".warn", ".error", "alert")


class Body(Frozen):
    fields: Fields
    flows: dict[Path, Flow]  # of each argument


class _Arguments(Spelling):
    """A start is an argument's position, and the part that it is."""

    def _part(self, start: str, way: Path) -> Part:
        position, _, name = start.partition(" ")
        found = super()._part(name, way)
        return found.replace(path=(BODY, position, *found.path[1:])) if found.path else found


class _Call(Handling):
    def subject(self, code: Code, frame: Frame) -> Subject | None:
        part = self._part(code, frame)
        name = binding(code) if part and part.path and code.is_name and not frame.calls else None
        parameters = calls.parameter_list(frame.function)
        if part and name and (name in parameters or declaration_of(name) in parameters):
            return Subject(part.path, UNDEFINED)
        return super().subject(code, frame)

    def outcomes(self, call: Code, frame: Frame) -> list[Outcome] | None:
        return [] if _logs_and_returns(call) else super().outcomes(call, frame)


def _logs_and_returns(call: Code) -> bool:
    """A branch that does nothing but complain refuses, though its caller is not told."""
    block = call.parent.parent
    if not calls.callee_of(call).text.endswith(_COMPLAINTS) or block.parent.kind != "if_statement":
        return False
    rest = [one.text.rstrip(";") for one in block.children if one is not call.parent]
    return rest in (["return"], ["return false"], ["return null"])


def body_of(function: Function, given: list[Value]) -> Body:
    if function.code is None or not function.code.field("body"):
        return Body(Fields(), {})
    env = calls.entered(function, list(map(ready, given)))
    usage = Usage(env.project.once(_Arguments))
    flows: dict[Path, Flow] = {}
    listed = zip(calls.parameter_list(function.code), chain(given, repeat(NOTHING)), strict=False)
    for position, (parameter, value) in enumerate(listed, 1):
        part = "form entries" if isinstance(value, Merged) else BODY
        root = "argument", str(position)
        if any(map(_is_the_tools, options(value))):
            usage.follow(f"{position} {part}", partial(_follow, parameter, env, flows, root))
    is_checked = usage.checks or _may_refuse(function.code, flows.values())
    demands = _demands(usage, Frame(function.code, env)) if is_checked else {}
    for path, field in demands.items():
        usage.read.setdefault(path, Field(place=field.place))
    return Body(_as_arguments(inputs_of(usage, demands)), flows)


def _is_the_tools(value: Value) -> bool:
    """Of any other value we know too little for the body to disagree with it."""
    return isinstance(value, Input | Merged) or is_spelled_out(value) or value is NOTHING


def _may_refuse(function: Code, flows: Iterable[Flow]) -> bool:
    """Going through every path takes long, and most functions refuse nothing."""
    tests = [event.code for flow in flows for event in flow.events if _is_a_check(event)]
    around = {function, *(code.enclosing(FUNCTIONS) or function for code in tests)}
    is_handed_on = any(code.parent.wrapped().parent.kind == "arguments" for code in tests)
    return bool(tests) and (is_handed_on or any(_REFUSAL.search(code.raw) for code in around))


def _is_a_check(event: Event) -> bool:
    branch = condition_around(event.code) if event.kind == "escape" else None
    return event.kind == "test" or bool(branch and b"throw" in branch.raw)


def _as_arguments(body: Fields) -> Fields:
    known = {("argument", *path[1:]): field for path, field in body.known.items() if path[1:]}
    return Fields(known, frozenset(("argument", *path[1:]) for path in body.complete if path[1:]))


def _follow(parameter: Code, env: Env, flows: dict[Path, Flow], root: Path, how: Library) -> Flow:
    flows[root] = follow_parameter(parameter, env, how)
    return flows[root]


def _demands(usage: Usage, frame: Frame) -> dict[Path, Field]:
    outcomes = Paths(_Call(usage, "")).through(frame)
    found = {}
    for path, field in (either(one.demands for one in outcomes if not _fails(one)) or {}).items():
        above = {path[:length] for length in range(len(path) + 1)}
        if above.isdisjoint(usage.written | usage.filled):
            found[path] = (
                field if above.isdisjoint(usage.defaulted) else field.replace(required=None)
            )
    return found


def _fails(outcome: Outcome) -> bool:
    """It returns `{ ok: false }`, or `{ error }` with no data."""
    literal = outcome.code.unwrapped() if outcome.code else None
    if literal is None or literal.kind != "object":
        return False
    entries = {(one.field("key") or one).key: one.field("value") or one for one in literal.children}
    if entries.keys() - {"message"} in ({"error"}, {"errors"}):
        return all(
            value.text not in ("null", "undefined", "{}", "[]") for value in entries.values()
        )
    if any(one.text == "true" for name, one in entries.items() if "error" not in name.lower()):
        return False  # a next step, as in `{ ok: false, needsConfirmation: true }`
    return any(entries.get(name, literal).text == "false" for name in ("ok", "success"))
