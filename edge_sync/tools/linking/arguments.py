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
    written = arguments_of(use.call) if use.call else []
    for index, (parameter, load) in enumerate(
        zip(callee.parameters or (), use.arguments or (), strict=False)
    ):
        if parameter.rest:
            return
        if isinstance(wanted := parameter.type(), Unknown) or is_untyped(wanted):
            continue
        is_cast = index < len(written) and written[index].kind == "as_expression"
        for found in _compare(load(), wanted, parameter.optional, use.call):
            if isinstance(found, Flow) or not is_cast:
                yield found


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
        written = call is not None and one.code is not None and call.contains(one.code)
        if isinstance(one, Input):
            needed = one is given and not optional and not accepts_nothing(wanted)
            defaults = tuple(other.value for other in options(given) if isinstance(other, Const))
            yield Flow(one, wanted, needed, defaults)
        elif isinstance(one, Const) and one.code and written and not _may_be(one, wanted):
            yield Misfit("value", str(one.value), one.code, wanted)
        elif isinstance(one, Struct) and written:
            yield from _compare_object(one, present(wanted), call)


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
    if len(shapes) != len(options(wanted)) or not given.code:
        return
    for name, member in given.members.items() if len(shapes) > 1 else ():
        tag = member.load()
        if isinstance(tag, Const) and tag.code and all(name in shape.members for shape in shapes):
            shapes = [shape for shape in shapes if _may_be(tag, shape.members[name].load())]
            if not shapes:
                yield Misfit("value", str(tag.value), tag.code, wanted)
                return
    if len(shapes) != 1:
        return
    declared = shapes[0].members
    for name, member in given.members.items():
        if name in declared:
            lenient = declared[name].optional
            yield from _compare(member.load(), declared[name].load(), lenient, call)
        elif shapes[0].closed and declared and member.code and given.code.contains(member.code):
            yield Misfit("extra key", name, member.code, shapes[0])
    for name, member in declared.items() if given.closed else ():
        if name not in given.members and not member.optional and not accepts_nothing(member.load()):
            yield Misfit("missing key", name, given.code, shapes[0])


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
    for use in uses:
        paths = [one.path for one in options(use.value) if isinstance(one, Input)]
        whole = (use.site.parent if use.receiver else use.site).wrapped()
        names_it = whole.parent.kind == "variable_declarator" or "pattern" in use.site.kind
        if not names_it and (
            any(p[:1] == (name,) for p in paths) or (() in paths and not use.leads_on)
        ):
            found.append(use.site)
    return found


def provenance(use: Use) -> list[object]:
    """Where each argument's value comes from: the inputs that it is, or else its variables."""
    found: list[object] = []
    for code in arguments_of(use.call) if use.call else ():
        values = options(evaluate(code, use.env)) if b"(" not in code.raw else []
        paths = [one.path for one in values if isinstance(one, Input)]
        names = (binding(name) for name in code.walk() if name.kind in NAMES)
        found.append(
            paths or [fingerprint(declaration_of(n)) for n in names if n and not is_imported(n)]
        )
    return found
