"""A function's parameters, as they are written."""

from __future__ import annotations

from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import function_in
from edge_sync.syntax.scopes import declared_names


def header(function: Code) -> Code:
    return function.field("parameters") or function.field("parameter") or function


def function_parts(function: Code) -> list[Code]:
    parts = (function.field(name) for name in ("parameters", "parameter", "body"))
    return [part for part in parts if part]


def written_parameters(function: Code) -> list[Code]:
    listed = header(function)
    return listed.children if listed.kind == "formal_parameters" else [listed]


def parameters_of(definition: Code) -> list[list[str]] | None:
    """The names that each parameter binds; None for what is no function."""
    if (function := function_in(definition)) is None:
        return None
    return [[name.text for name in declared_names(one)] for one in written_parameters(function)]


def type_text(parameter: Code) -> str:
    written = parameter.field("type")
    return written.text if written else ""


def pattern_keys(parameter: Code) -> list[str]:
    pattern = parameter.child("object_pattern")
    if pattern is None or pattern.child("rest_pattern"):
        return []
    return [(entry.children[0] if entry.children else entry).key for entry in pattern.children]
