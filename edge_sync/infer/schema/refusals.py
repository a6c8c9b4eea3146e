"""Saying which type has no schema, where it is, and why."""

from __future__ import annotations

from edge_sync.errors import EdgeError
from edge_sync.infer.bindings import Unreadable
from edge_sync.infer.types.utilities import is_utility
from edge_sync.infer.types.values import is_a
from edge_sync.infer.values import Class, Foreign, Function, Missing, Primitive, Unknown, Value
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS

_WIDTH = 60
_PLAINLY = "write it as plain data"
_LACKING = {
    "module": "the module is not found; correct the import",
    "export": "{home} has no such export; correct the import",
    "member": "its type has no such member; correct the name",
}


class Inexpressible(EdgeError):
    """A type for which no JSON Schema is right."""


def refusal(value: Value, member: Code | None, path: str, reason: str = "") -> Inexpressible:
    """`member` is the nearest property, for a value that does not know where it is written."""
    value = _cause(value)
    code = value.code or member
    place = f"{code.file}:{code.line}: " if code else ""
    text = _excerpt(code) if code else "a type"
    return Inexpressible(f"{place}no schema for `{text}` at {path}: {reason or _reason(value)}")


def _cause(value: Value) -> Value:
    """Of `Partial<T>` and the like, the argument that could not be read."""
    while isinstance(value, Foreign) and is_utility(value) and value.types:
        given = [load() for load in value.types]
        unread = [one for one in given if isinstance(one, Foreign | Unknown)]
        value = unread[0] if unread else Unknown(value.code)
    return value


def _excerpt(code: Code) -> str:
    name = code.field("name") if code.kind.endswith("declaration") else None
    text = " ".join((name or code).text.split())
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"


def _reason(value: Value) -> str:
    if isinstance(value, Missing):
        return _LACKING[value.kind].format(home=value.home)
    if isinstance(value, Unreadable):
        return f"{value.path} does not tell what it is; {_PLAINLY}"
    if isinstance(value, Function | Class):
        return "JSON cannot carry a function; leave it out, or make it optional and tag it @ignore"
    if isinstance(value, Foreign) and value.package:
        return f"types from the package {value.package} are not read; {_PLAINLY}"
    if isinstance(value, Foreign) and value.name not in GLOBALS:
        return f"it is global or undeclared, and such types are not read; import it, or {_PLAINLY}"
    return _no_data(value) or _unread(value.code)


def _no_data(value: Value) -> str | None:
    if is_a(value, "never"):
        return "no value has this type"
    if isinstance(value, Foreign | Primitive) and not is_a(value, "any"):
        return f"JSON cannot carry it; {_PLAINLY}"
    return None


def _unread(code: Code | None) -> str:
    if code and code.node.has_error:
        return "it does not parse; correct it"
    if code and code.kind == "type_parameter":
        return "it is a type parameter with no argument; name a type in its place"
    if code and code.kind.endswith(("parameter", "field_definition", "property_signature")):
        return "it has no type; give it one"
    return f"it cannot be worked out without the compiler; {_PLAINLY}"
