"""Whether the arguments of a call are of the types that its parameters declare."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from edge_sync.infer.calls import arguments_of
from edge_sync.infer.evaluate import NAMES, evaluate
from edge_sync.infer.objects import is_untyped
from edge_sync.infer.values import (
    HOLE,
    Const,
    Function,
    Input,
    Items,
    Parameter,
    Primitive,
    Struct,
    Unknown,
    Value,
    is_nothing,
    options,
    present,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.ownership import is_imported
from edge_sync.syntax.scopes import binding, declaration_of
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.linking.trace import Use


class Flow(NamedTuple):
    """The agent's input, or a part of it, is handed to the app as a value of type `wanted`."""

    given: Input
    wanted: Value
    needed: bool  # the app takes no `undefined` here, and the tool supplies no default
    defaults: tuple[object, ...] = ()


class Misfit(NamedTuple):
    kind: Literal["value", "missing key", "extra key"]
    name: str
    code: Code
    wanted: Value


def compare(use: Use, callee: Function) -> Iterator[Flow | Misfit]:
    pairs = zip(callee.parameters or (), use.arguments or (), strict=False)
    for index, (parameter, load) in enumerate(pairs):
        if parameter.rest:
            return
        wanted = parameter.type()
        if isinstance(wanted, Unknown) or is_untyped(wanted):
            continue
        for found in _compare(load(), wanted, parameter.optional, use.call):
            if isinstance(found, Flow) or not _is_cast(use, index):
                yield found


def _is_cast(use: Use, index: int) -> bool:
    written = arguments_of(use.call) if use.call else []
    return index < len(written) and written[index].kind == "as_expression"


def accepts_nothing(wanted: Value) -> bool:
    """Whether a parameter of this type may be left out. An unknown type may."""
    certain = (Const, Struct, Items, Function)
    return any(
        is_nothing(one) or not (isinstance(one, certain) or _primitive(one))
        for one in options(wanted)
    )


def _primitive(value: Value) -> str | None:
    if isinstance(value, Primitive) and value.name in ("string", "number", "boolean"):
        return value.name
    return None


def _compare(
    given: Value, wanted: Value, optional: bool, call: Code | None
) -> Iterator[Flow | Misfit]:
    for one in options(given):
        if isinstance(one, Input):
            yield _flow(one, given, wanted, optional)
        elif not (call and one.code and call.contains(one.code)):
            continue  # only what the call itself spells is the tool's doing
        elif isinstance(one, Const) and not _may_be(one, wanted):
            yield Misfit("value", str(one.value), one.code, wanted)
        elif isinstance(one, Struct):
            yield from _compare_object(one, present(wanted), call)


def _flow(one: Input, given: Value, wanted: Value, optional: bool) -> Flow:
    needed = one is given and not optional and not accepts_nothing(wanted)
    defaults = tuple(other.value for other in options(given) if isinstance(other, Const))
    return Flow(one, wanted, needed, defaults)


def _may_be(given: Const, wanted: Value) -> bool:
    value = given.value
    if value is None or HOLE in str(value):
        return True
    kind = (
        "boolean" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"
    )
    return any(
        one.value == value if isinstance(one, Const) else _primitive(one) in (kind, None)
        for one in options(present(wanted))
    )


def _compare_object(given: Struct, wanted: Value, call: Code | None) -> Iterator[Flow | Misfit]:
    shapes = [one for one in options(wanted) if isinstance(one, Struct)]
    if len(shapes) != len(options(wanted)):
        return
    if len(shapes) > 1:
        shapes, tag = _narrowed(given, shapes)
        if tag and tag.code:
            yield Misfit("value", str(tag.value), tag.code, wanted)
    if len(shapes) == 1:
        yield from _compare_keys(given, shapes[0], call)
        yield from _missing_keys(given, shapes[0])


def _narrowed(given: Struct, shapes: list[Struct]) -> tuple[list[Struct], Const | None]:
    """The members of a union that the object's constants allow, or a constant that allows none."""
    for name, member in given.members.items():
        tag = member.load()
        if isinstance(tag, Const) and tag.code and all(name in shape.members for shape in shapes):
            shapes = [shape for shape in shapes if _may_be(tag, shape.members[name].load())]
            if not shapes:
                return [], tag
    return shapes, None


def _compare_keys(given: Struct, shape: Struct, call: Code | None) -> Iterator[Flow | Misfit]:
    for name, member in given.members.items():
        if declared := shape.members.get(name):
            yield from _compare(member.load(), declared.load(), declared.optional, call)
        elif shape.closed and shape.members and member.code and _spells(given, member.code):
            yield Misfit("extra key", name, member.code, shape)


def _spells(given: Struct, entry: Code) -> bool:
    return given.code is not None and given.code.contains(entry)


def _missing_keys(given: Struct, shape: Struct) -> Iterator[Misfit]:
    if not given.closed or not given.code:
        return
    for name, member in shape.members.items():
        if name not in given.members and not member.optional and not accepts_nothing(member.load()):
            yield Misfit("missing key", name, given.code, shape)


def carried(value: Value) -> list[str]:
    """The top-level inputs that a value is."""
    return [one.path[0] for one in options(value) if isinstance(one, Input) and len(one.path) == 1]


def is_required(parameter: Parameter) -> bool:
    if parameter.optional:
        return False
    return not any(isinstance(v, Primitive) and v.name == "void" for v in options(parameter.type()))


def reads_of_input(uses: list[Use], name: str) -> list[Code]:
    """Where the input `name`, or the whole input, is put to use, and not only given a name."""
    found = [use.site for use in uses if use.site.text == "arguments"]
    return found + [use.site for use in uses if _reads(use, name)]


def _reads(use: Use, name: str) -> bool:
    whole = (use.site.parent if use.receiver else use.site).wrapped()
    if whole.parent.kind == "variable_declarator" or "pattern" in use.site.kind:
        return False
    paths = _input_paths(use.value)
    return any(path[:1] == (name,) for path in paths) or (() in paths and not use.leads_on)


def _input_paths(value: Value) -> list[tuple[str, ...]]:
    return [one.path for one in options(value) if isinstance(one, Input)]


def provenance(use: Use) -> list[object]:
    """Where each argument's value comes from: the inputs that it is, or else its variables."""
    found: list[object] = []
    for code in arguments_of(use.call) if use.call else ():
        paths = _input_paths(evaluate(code, use.env)) if b"(" not in code.raw else []
        found.append(paths or _variables_in(code))
    return found


def _variables_in(code: Code) -> list[bytes]:
    return list(map(fingerprint, variables_in(code)))


def variables_in(code: Code) -> list[Code]:
    """The declarations of the file's own names that `code` uses."""
    names = (binding(name) for name in code.walk() if name.kind in NAMES)
    return [declaration_of(name) for name in names if name and not is_imported(name)]
