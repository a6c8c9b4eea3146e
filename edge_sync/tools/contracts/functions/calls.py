"""A tool's calls of the app's functions, each beside what the function takes and gives."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Address, Contract, Field, Fields, Path
from edge_sync.infer import calls
from edge_sync.infer.objects import element
from edge_sync.infer.passed import forwarded
from edge_sync.infer.types.values import Shape
from edge_sync.infer.values import (
    UNKNOWN,
    Class,
    Foreign,
    Function,
    Input,
    Items,
    Merged,
    Primitive,
    Struct,
    Value,
    options,
    present,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.contracts.checks import checked_type
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.parameters import Taken, taken_by
from edge_sync.tools.contracts.functions.results import results_of
from edge_sync.tools.contracts.functions.suppliers import implementation
from edge_sync.tools.contracts.offered import field_at
from edge_sync.tools.contracts.reachable import is_reachable
from edge_sync.tools.contracts.sent import Sent, sent_fields
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.addresses import as_data
from edge_sync.tools.linking.trace import Use
from edge_sync.workspace.file_kinds import is_typescript

ARGUMENTS = ("argument",)


def function_exchanges(tool: Tool) -> Iterator[Exchange]:
    for use, callee in _calls(tool):
        runs = implementation(use, callee, tool)
        if not isinstance(use.value, Class) and (runs.code is None or not tool.owns(runs.code)):
            yield _exchange(tool, use, callee, runs)


def helper_exchanges(tool: Tool) -> Iterator[Exchange]:
    """Constructors, and the tools' helpers in other files, are no operations. A call must fit."""
    for use, callee in _calls(tool):
        is_helper = isinstance(use.value, Class) or (callee.code and tool.owns(callee.code))
        if is_helper and is_apart(use, callee):
            yield _exchange(tool, use, callee, callee)


def is_apart(use: Use, callee: Function) -> bool:
    """Whether someone can change the function without seeing the call."""
    return callee.code is not None and callee.code.file != use.site.file and not use.is_handed_in


def _calls(tool: Tool) -> Iterator[tuple[Use, Function]]:
    for use in tool.trace.uses:
        callee, made = use.callee, use.value if use.arguments is not None else None
        if isinstance(made, Foreign) and (made.arguments or made.types) and use.member.code:
            callee = _stood_for(made, use)
        if callee and is_reachable(use.site, use.env):
            yield use, callee


def _stood_for(made: Foreign, use: Use) -> Function | None:
    plugins = use.env.project.plugins.of_package(made.package, Plugin)
    found = (one.takes_like(made, use.env) for one in plugins if one.takes_like)
    return next(filter(None, found), None)


def _exchange(tool: Tool, use: Use, callee: Function, runs: Function) -> Exchange:
    site, given = use.call or use.site, _arguments(use)
    inner = _behind(runs)
    taken = taken_by(inner or callee, inner or runs, given, site)
    sent = _sent(tool, given, use, runs, taken)
    reads, gives = results_of(use, runs)
    name = use.member.name or use.site.text
    declared = runs.code or use.member.code
    return Exchange(
        "function",
        site,
        Contract(Address(name, place=place_of(use.site)), sent.fields, reads.fields),
        Contract(Address(name, place=field_at(declared).place), taken.fields, gives),
        runs.code,
        sent.origins,
        reads.sites,
        as_text=ARGUMENTS if any(isinstance(one, Merged) for one in given.values()) else (),
        handed_on=frozenset(taken.handed_on),
        cases=taken.cases,
    )


def _behind(wrapper: Function) -> Function | None:
    """What it hands its arguments to. After some of its own, only the types are left to read."""
    call, inner = forwarded(wrapper) or (None, None)
    added = len(calls.arguments_of(call)) - 1 if call else 0
    if inner and added:
        return Function(None, inner.env, (inner.parameters or [])[added:], False)
    return inner


def _arguments(use: Use) -> dict[Path, Value]:
    """By position, so that a parameter which is only renamed is no difference."""
    written = calls.arguments_of(use.call) if use.call else []
    found: dict[Path, Value] = {}
    for index, load in enumerate(use.arguments or ()):
        code = written[index] if index < len(written) else None
        if code and code.kind == "spread_element":
            break
        found[*ARGUMENTS, str(index + 1)] = _as_given(load(), code)
    return found


def _as_given(value: Value, written: Code | None) -> Value:
    if isinstance(value, Foreign) and value.name == "FormData":
        value = as_data(value)
    if written and not isinstance(value, Input) and (kind := checked_type(written)):
        return Primitive(kind, written)
    return UNKNOWN if _overrides_type(value, written) else value


def _overrides_type(value: Value, written: Code | None) -> bool:
    """With a cast, the author says that the type is not the whole story."""
    if any(isinstance(one, Input) for one in options(value)):
        return False
    literal = value.code.parent if isinstance(value, Struct) and value.code else None
    casts = (code for code in (written, literal) if code and code.kind == "as_expression")
    return any(len(code.children) > 1 for code in casts)


def _sent(tool: Tool, given: dict[Path, Value], use: Use, runs: Function, taken: Taken) -> Sent:
    site = use.call or use.site
    fields, origins = sent_fields(tool, given, [site], [site, runs.code or site])
    for root, value in given.items() if is_typescript(site.file) else ():
        fields = _by_its_type(root, present(value), taken) | fields
    known = {ARGUMENTS: field_at(site), **dict.fromkeys(given, field_at(site))}
    for path, field in fields.known.items():
        known[path] = _as_passed(field, path, taken)
    is_all = use.call is not None and not calls.has_spread(use.call)
    return Sent(Fields(known, fields.complete | ({ARGUMENTS} if is_all else set())), origins)


def _by_its_type(path: Path, value: Value, taken: Taken) -> Fields:
    """The keys that are wanted of a value from elsewhere in the app, and that its type has."""
    if isinstance(value, Items) and (*path, "*") in taken.fields.known:
        return _by_its_type((*path, "*"), present(element(value)), taken)
    if not isinstance(value, Shape) or not value.closed or path not in taken.fields.complete:
        return Fields()
    own = {(*path, name) for name in value.members}
    if own <= taken.fields.known.keys():  # a test may have shown it to be of the narrower type
        return Fields()
    shared = [path, *(one for one in taken.fields.known if one in own)]
    return Fields(dict.fromkeys(shared, field_at(value.code)), frozenset([path]))


def _as_passed(sent: Field, path: Path, taken: Taken) -> Field:
    """Less what a type cannot be trusted to refuse."""
    # A type that we cannot read may allow `undefined`.
    if not taken.fields.known.get(path, Field()).schema and path not in taken.demanded:
        sent = sent.replace(required=sent.required or None)
    if None in sent.schema.get("enum", ()) and "type" not in sent.schema:
        return sent.replace(schema={})  # any type takes `null`, unless the compiler is strict
    return sent
