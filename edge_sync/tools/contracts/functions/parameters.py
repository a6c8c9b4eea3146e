"""What a function takes: by its types, and by what its body reads."""

from __future__ import annotations

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Flow
from edge_sync.infer.guards.demands import both
from edge_sync.infer.objects import is_untyped
from edge_sync.infer.types import jsdoc as js_types
from edge_sync.infer.types import read_type
from edge_sync.infer.types.values import Shape
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Env,
    Foreign,
    Function,
    Parameter,
    Struct,
    Unknown,
    Value,
    present,
    ready,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import named
from edge_sync.syntax.jsdoc import doc_of
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.tools.contracts.exchange import Cases
from edge_sync.tools.contracts.functions.bodies import Body, body_of
from edge_sync.tools.contracts.functions.cases import cases_in
from edge_sync.tools.contracts.offered import field_at
from edge_sync.tools.contracts.result_reads import result_reads
from edge_sync.tools.linking.arguments import accepts_nothing, is_required, narrowed
from edge_sync.workspace.file_kinds import is_typescript


class Taken:
    """The app's side of the inputs, put together one value at a time."""

    def __init__(self) -> None:
        self.fields = Fields()
        self.handed_on: set[Path] = set()
        self.demanded: set[Path] = set()  # the body refuses to go on without these
        self.cases: dict[Path, Cases] = {}

    def add(
        self, root: Path, wanted: Value, flow: Flow | None, read: Fields, code: Code | None
    ) -> None:
        """`wanted` is the declared type. `flow` and `read` are what the body does."""
        self.demanded |= {path for path, one in read.known.items() if one.required}
        if flow:
            self.cases |= {(*root, *path): one for path, one in cases_in(flow).items()}
        if isinstance(present(wanted), Unknown | Foreign) or is_untyped(wanted):
            self.fields |= Fields({root: field_at(code)}) | read
            return
        self._add_declared(root, declared_fields(wanted, root, code), flow, read)

    def _add_declared(self, root: Path, declared: Fields, flow: Flow | None, read: Fields) -> None:
        # The body may check more than the type says, or cast the value and read more than it has.
        more = {
            p: one
            for p, one in read.known.items()
            if one.schema or one.required or p not in declared.known
        }
        known = both(declared.known, more) or {}
        self.fields |= Fields(known, declared.complete)
        for path in declared.complete:
            if flow is None or not flow.is_complete(path[len(root) :]):
                self.handed_on.add(path)

    def change(self, path: Path, field: Field) -> None:
        self.fields |= Fields({path: field})

    def refuse_other_keys(self, path: Path, given: Value, call: Code) -> None:
        """As a compiler does in an object that the call itself spells."""
        literal = given.code if isinstance(given, Struct) else None
        if not isinstance(given, Struct) or not literal or not call.contains(literal):
            return
        if path in self.fields.complete and not literal.child("spread_element"):
            field = self.fields.known[path]
            self.change(path, field.replace(schema={**field.schema, **_NO_OTHERS}))
        for name, member in given.members.items():
            if (*path, name) in self.fields.complete:
                self.refuse_other_keys((*path, name), member.load(), call)


_NO_OTHERS = {"additionalProperties": False}


def taken_by(callee: Function, runs: Function, given: dict[Path, Value], call: Code) -> Taken:
    """`callee` has the types that the caller sees, and `runs` has the body, if we found one."""
    taken = Taken()
    if callee.store and callee.store.is_unknown:  # the library may put in arguments of its own
        return taken
    if callee.parameters is None:
        _add_payload(taken, callee)
        return taken
    taken.change(("argument",), field_at(callee.code))
    inside = body_of(runs, list(given.values()))
    for index, parameter in enumerate(callee.parameters):
        if parameter.rest:
            return taken
        parameter = _as_documented(parameter, callee)
        parameter = parameter.replace(type=ready(_within_constraint(parameter.type(), callee.env)))
        _add_parameter(taken, index, parameter, inside, given)
        _add_defaults(taken, _root(index), parameter.code, callee.env)
        if callee.exact and is_typescript(call.file):
            root = _root(index)
            taken.refuse_other_keys(root, given.get(root, UNKNOWN), call)
    if runs is callee and _takes_no_more(callee):
        taken.fields |= Fields(complete=frozenset([("argument",)]))
    return taken


def _as_documented(parameter: Parameter, function: Function) -> Parameter:
    """JSDoc often falls behind its code, so it counts only where the compiler checks it."""
    code, project = function.code, function.env.project
    if code is None or not _has_checked_comments(code, project):
        return parameter
    doc = doc_of(named(code))
    told = doc.params().get(parameter.name)
    stated = js_types.parameter_type(doc, told, function.env) if told else None
    if not told or not stated:
        return parameter
    return parameter.replace(type=ready(stated), optional=parameter.optional or told.optional)


def _has_checked_comments(code: Code, project: Project) -> bool:
    data = code.module.data
    if is_typescript(code.file) or b"@param" not in data or b"@ts-nocheck" in data:
        return False
    configs = project.resolver.projects.of(code.file)
    return b"@ts-check" in data or any(one.checks_js for one in configs)


def _takes_no_more(function: Function) -> bool:
    """One with no parameters may only hold the place of a function that is set later."""
    body = function.code.field("body") if function.code and function.parameters else None
    return body is not None and not body.module.names("arguments", body)


def _root(index: int) -> Path:
    return "argument", str(index + 1)


def _within_constraint(wanted: Value, env: Env) -> Value:
    """A `T extends Row` has all that a `Row` has, and may have more."""
    constraint = wanted.code.field("constraint") if wanted.code else None
    least = read_type(constraint.children[0], env) if constraint else wanted
    if constraint and isinstance(least, Struct):
        return Shape(least.members, least.code, unread=wanted)
    return least


def _add_parameter(
    taken: Taken, index: int, parameter: Parameter, body: Body, given: dict[Path, Value]
) -> None:
    root, wanted = _root(index), parameter.type()
    known = {path: field for path, field in body.fields.known.items() if path[:2] == root}
    read = Fields(known, frozenset(path for path in body.fields.complete if path[:2] == root))
    shape = narrowed(wanted, given.get(root, UNKNOWN))
    taken.add(root, shape, body.flows.get(root), read, parameter.code or wanted.code)
    required: bool | None = is_required(parameter)
    if required and accepts_nothing(wanted):
        required = None
    field = taken.fields.known[root]
    taken.change(root, field.replace(required=field.required or required))


def _add_defaults(taken: Taken, root: Path, parameter: Code | None, env: Env) -> None:
    """The constants in `limit = 20` and `{ limit = 20 }`."""
    if parameter is None:
        return
    pattern = parameter.field("pattern") or parameter
    written = {root: parameter.field("value")}
    for entry in pattern.children if pattern.kind == "object_pattern" else ():
        if entry.kind == "object_assignment_pattern":
            written[*root, entry.children[0].text] = entry.field("right")
    for path, code in written.items():
        value, field = evaluate(code, env), taken.fields.known.get(path)
        if field and isinstance(value, Const) and HOLE not in str(value.value):
            taken.change(path, field.replace(schema={**field.schema, "default": value.value}))


def _add_payload(taken: Taken, callee: Function) -> None:
    """A store hands the one argument to the second parameter, after its own state."""
    inside = callee.store.payload if callee.store else None
    declared = calls.function(callee.code, callee.env).parameters if callee.code else None
    if inside is None or not declared or len(declared) != 2 or declared[1].code is None:
        return
    wanted = declared[1].type()
    if inside:  # the type of an action is generic in its payload
        wanted = wanted.types[0]() if isinstance(wanted, Foreign) and wanted.types else UNKNOWN
    flow = part_of(follow_parameter(declared[1].code, callee.env), inside)
    taken.add(_root(0), wanted, flow, read_fields(flow, _root(0)), declared[1].code)


def part_of(flow: Flow, path: Path) -> Flow:
    """What happens to one member of the value."""
    events = []
    for event in flow.events:
        if event.path[: len(path)] == path:
            events.append(event.replace(path=event.path[len(path) :]))
        elif event.kind in ("escape", "return") and path[: len(event.path)] == event.path:
            events.append(event.replace(path=()))
    return Flow(events)


def read_fields(flow: Flow, root: Path) -> Fields:
    """The members that code with no types reads. It may do without any of them."""
    reads = result_reads(flow, (), Fields())
    known = {(*root, *path): field_at(sites[0]) for path, sites in reads.sites.items()}
    members = {one.path for one in flow.of("read") if one.path}
    # What has methods is no plain data, and a method may read any of its members.
    has_methods = {path[:-1] for path in members - reads.sites.keys()}
    holders = {path[:-1] for path in reads.sites if path[-1] not in ("*", "length")} - has_methods
    return Fields(known, frozenset((*root, *path) for path in holders if flow.is_complete(path)))
