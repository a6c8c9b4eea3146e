"""The endpoint or the reducer's case that `FILE:SYMBOL` names."""

from __future__ import annotations

import re

from edge_sync.errors import EdgeError
from edge_sync.plugins.calling import Subject
from edge_sync.rules.operations import model, reached_operations
from edge_sync.scaffold.adding import lookup
from edge_sync.scaffold.definitions import camel_case
from edge_sync.syntax import definitions
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.openapi.documents import documents
from edge_sync.tools.contracts.openapi.operations import operations_of

_REQUEST = re.compile(r"[A-Z]++ /")


def is_request(symbol: str) -> bool:
    return bool(_REQUEST.match(symbol))


def request_named(project: Project, path: str, symbol: str) -> model.Operation | Subject:
    """As a component sends it; or else the method of a client that was generated for it."""
    if found := _reached(project, path, symbol) or _generated(project, path, symbol):
        return found
    raise EdgeError(
        f"no component sends {symbol} of {path}, so it is not known how the app would; name the"
        " function that requests it, or an operation from `edge-mcp suggest --all`"
    )


def action_named(project: Project, path: str, symbol: str) -> model.Operation | None:
    module = project.module(path)
    own = definitions.definitions(module, symbol.rpartition(".")[2]) if module else []
    if module is None or b"case" not in module.data or any(map(definitions.function_in, own)):
        return None
    found = _reached(project, path, symbol)
    return found if found and found.target.message else None


def _reached(project: Project, path: str, symbol: str) -> model.Operation | None:
    for one in reached_operations(project):
        if one.target.message and (one.place.file, one.place.symbol) == (path, symbol):
            return one
    return None


def _generated(project: Project, path: str, symbol: str) -> Subject | None:
    """Generators name a method after the `operationId`."""
    for document in project.once(documents):
        for one in operations_of(document) if document.path == path else ():
            if f"{one.method.upper()} {one.path}" == symbol and one.id:
                return _only_method(project, camel_case(one.id), one.path.partition("{")[0])
    return None


def _only_method(project: Project, name: str, spelled: str) -> Subject | None:
    found = []
    for module in project.modules_with(name):
        found += [code for code in definitions.definitions(module, name) if spelled in code.text]
    if len(found) != 1:
        return None
    return lookup.subject_named(project, found[0].file, definitions.qualified(found[0]))
