"""The arguments of a call: where they come from, and what their parameters allow."""

from __future__ import annotations

from edge_sync.infer.calls import arguments_of
from edge_sync.infer.evaluate import NAMES, evaluate
from edge_sync.infer.values import (
    HOLE,
    Const,
    Function,
    Input,
    Items,
    Parameter,
    Primitive,
    Struct,
    Value,
    either,
    is_nothing,
    options,
    present,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.ownership import is_imported
from edge_sync.syntax.scopes import binding, declaration_of
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.linking.trace import Use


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


def narrowed(wanted: Value, given: Value) -> Value:
    """The members of a union that an object's constants allow, unless they allow none."""
    shapes = [one for one in options(present(wanted)) if isinstance(one, Struct)]
    if len(shapes) < 2 or len(shapes) < len(options(present(wanted))):
        return wanted
    for name, member in given.members.items() if isinstance(given, Struct) else ():
        if all(name in one.members for one in shapes) and isinstance(tag := member.load(), Const):
            shapes = [one for one in shapes if _may_be(tag, one.members[name].load())]
    return either(shapes) if shapes else wanted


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
    whole = use.expression.wrapped()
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
