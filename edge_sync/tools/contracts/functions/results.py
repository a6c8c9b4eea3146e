"""What a function gives, and what a tool reads of it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer import calls, objects
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.events import ITEM, Event, Flow
from edge_sync.infer.types.values import Shape
from edge_sync.infer.values import (
    Env,
    Foreign,
    Function,
    Items,
    Struct,
    Value,
    as_function,
    options,
)
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.definitions import named, symbol
from edge_sync.syntax.globals import INHERITED
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.tools.contracts.offered import field_at
from edge_sync.tools.contracts.result_reads import Reads, result_reads
from edge_sync.tools.descriptor import HANDLER_KEYS
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript

_INHERITED = INHERITED - {"name"}  # which only a function has
_MAKE_PROMISES = ("Promise", "Promise.resolve", "Promise.all", "fetch")
_MAX_WRAPPERS = 3
_PARTS_OF_A_LITERAL = ("pair", "object", "array", "ternary_expression")


def results_of(use: Use, runs: Function) -> tuple[Reads, Fields]:
    """The tool's side, and the app's."""
    if use.call is None or _gives_something_else(use, runs):
        return Reads(Fields(), {}), Fields()
    flow = follow_expression(use.call, use.env)
    gives = given_fields(evaluate(use.call, use.env), runs.code) if flow.events else Fields()
    reads = result_reads(without_casts(flow), (), gives)
    is_async = _is_async(runs) if use.call.kind == "call_expression" else None
    if is_async is not None:
        gives = _stating(gives, is_async, runs.code)
    if early := _unawaited(flow):
        reads = Reads(_stating(reads.fields, False, early.code), {**reads.sites, (): (early.code,)})
    return reads, gives


def _gives_something_else(use: Use, runs: Function) -> bool:
    """Whether a library puts its own result, such as an action, in the place of the function's."""
    store = runs.store
    is_wrapped = store and (store.is_unknown or store.hides_results or runs.parameters is None)
    return bool(is_wrapped) or isinstance(use.value, Foreign)


def given_fields(value: Value, code: Code | None) -> Fields:
    """A value that is written in the code is only today's, so only its type is kept."""
    fields = declared_fields(value, code=code)
    if ("then",) in fields.known:  # to wait for it gives something else
        return Fields()
    known, open_parts = {}, set(_open_parts(value, (), fields))
    for path, field in fields.known.items():
        kinds = {kind.replace("integer", "number") for kind in kinds_of(field.schema)}
        kind = field.schema.get("type", kinds.pop() if len(kinds) == 1 else "null")
        is_unknown = kind == "null" or (path in open_parts and kind != "object")
        known[path] = Field({} if is_unknown else {"type": kind}, field.required, field.place)
    return Fields(known, fields.complete - open_parts)


def _open_parts(value: Value, path: Path, fields: Fields) -> Iterator[Path]:
    for one in options(value) if path in fields.known else ():
        if _may_change(one):
            yield path
        if isinstance(one, Items) and (*path, ITEM) in fields.known:
            yield from _open_parts(objects.element(one), (*path, ITEM), fields)
        elif isinstance(one, Struct):
            for name, member in one.members.items():
                if (*path, name) in fields.known:
                    yield from _open_parts(member.load(), (*path, name), fields)


def _may_change(value: Value) -> bool:
    """With no compiler to object, any code can add to an object that is kept, or replace a part."""
    code = value.code
    if isinstance(value, Shape) or code is None:
        return False
    if is_typescript(code.file):
        return isinstance(value, Struct) and not value.members
    if not isinstance(value, Struct) and code.parent.kind != "pair":
        return False
    while code.wrapped().parent.kind in _PARTS_OF_A_LITERAL:
        code = code.wrapped().parent
    return code.wrapped().parent.kind not in ("return_statement", "arrow_function")


def without_casts(flow: Flow) -> Flow:
    """Less what is read of a part that the tool says is of another type."""
    cast = [one.path for one in flow.of("type") if one.code.parent.kind == "as_expression"]
    kept = _loosely_typed(flow)
    for event in flow.events:
        is_cast = any(event.path[: len(path)] == path != event.path for path in cast)
        if not is_cast and not _INHERITED.intersection(event.path):
            kept.append(event)
    return Flow(kept, flow.carried)


def _loosely_typed(flow: Flow) -> list[Event]:
    """The app's type need not list what is read of a variable that the tool declares `any`."""
    loose = {one.path for one in flow.of("type") if one.code.text.lstrip(": ") == "any"}
    return [one.replace(kind="default") for one in flow.of("read") if one.path[:-1] in loose]


def _is_async(function: Function, depth: int = 0) -> bool | None:
    code = function.code
    if code is None or code.has("*") or depth > _MAX_WRAPPERS:
        return None
    if code.has("async"):
        return True
    if written := code.field("return_type"):
        return _is_promise_type(written)
    each = {_is_promise(one, function.env, depth) for one in calls.return_expressions(code)}
    return None if len(each) > 1 or not code.field("body") else next(iter(each), False)


def _is_promise_type(written: Code) -> bool | None:
    if written.kind == "type_annotation":
        written = written.children[0]
    if written.kind == "generic_type" and written.text.startswith("Promise<"):
        return True
    return None if "Promise" in written.text else False


def _is_promise(returned: Code, env: Env, depth: int) -> bool | None:
    if returned.unwrapped().kind in ("object", "array", "string", "template_string"):
        return False
    if returned.kind not in CALLS:
        return None
    callee = calls.callee_of(returned)
    if callee.text in _MAKE_PROMISES or callee.text.endswith(".then"):
        return True
    inner = as_function(evaluate(callee, env))
    return _is_async(inner, depth + 1) if inner and not inner.store else None


def _stating(fields: Fields, is_async: bool, code: Code | None) -> Fields:
    root = fields.known.get((), field_at(code))
    place = field_at(code).place
    places = {"async": place} if place else {}
    stated = root.replace(schema={**root.schema, "async": is_async}, places=places)
    return fields | Fields({(): stated})


def _unawaited(flow: Flow) -> Event | None:
    """The first use that a promise cannot stand in for."""
    early = [one for one in flow.events if one.is_certain and not one.is_awaited]
    found = [one for one in early if one.kind == "read" and len(one.path) == 1]
    # A promise may be tested or kept, and waited for later.
    if not flow.of("await"):
        found += filter(_needs_a_value, early)
    return min(found, key=lambda one: one.code.start, default=None)


def _needs_a_value(event: Event) -> bool:
    around = event.code.parent
    if event.path:
        return False
    if event.kind == "return":  # inside the tool's own result, where nothing waits for it
        function = event.code.enclosing(FUNCTIONS) or around
        return bool(event.inside) and symbol(named(function)) in HANDLER_KEYS
    if event.kind == "escape" and around.kind == "arguments":
        return calls.callee_of(around.parent).text == "JSON.stringify"
    if event.kind == "test":
        return not around.has("instanceof") and not around.has("typeof")
    return event.kind in ("use", "spread")
