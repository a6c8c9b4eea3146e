"""Matching the code in one version of a file with that in another."""

from __future__ import annotations

import re

from edge_sync.syntax.code import CLASSES, FUNCTIONS, SIGNATURES, Code
from edge_sync.syntax.definitions import (
    enclosing_function,
    function_in,
    name_of,
    named,
    qualified,
    symbol,
    top_level,
)
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import declared_names
from edge_sync.syntax.tokens import markup, same_code, tokens
from edge_sync.workspace.file_kinds import ASSETS

_BEGINS_BODY = re.compile(rb"=>|\)\s*[{:]")


def counterparts(code: Code, module: Module) -> list[Code]:
    """The pieces of another version of a file that could be `code`, by their name or first word."""
    if code is code.module.root:
        return [module.root]
    own_name = name_of(code)
    name = own_name or next((c for c in code.walk() if not c.children), code)
    found = []
    for offset in module.offsets(name.key):
        inner = module.at(offset)
        other = inner if inner.kind == code.kind else inner.enclosing((code.kind,))
        if other and (not own_name or symbol(other) == name.key):
            found.append(other)
    return list(dict.fromkeys(found))


def is_unchanged(code: Code, module: Module | None) -> bool:
    return module is not None and any(same_code(code, old) for old in counterparts(code, module))


def same_place(one: Code, other: Code) -> bool:
    return (one.file, qualified(one)) == (other.file, qualified(other))


def all_definitions(module: Module) -> list[Code]:
    """The top-level definitions, and functions at any depth."""
    found = list(filter(name_of, top_level(module)))
    for match in _BEGINS_BODY.finditer(module.data):
        inner = module.at(match.start())
        function = (
            inner
            if inner.kind in FUNCTIONS | SIGNATURES
            else inner.enclosing(FUNCTIONS | SIGNATURES)
        )
        if function and function_in(definition := named(function)) is function:
            found.append(definition)
    return list(dict.fromkeys(found))


def definitions_around(code: Code) -> list[Code]:
    """`code`, if it has a name, and the function or the top-level definition that it is in."""
    return list(dict.fromkeys(c for c in (code, enclosing_function(code)) if name_of(c)))


def outline(module: Module) -> dict[str, list[Code]]:
    """The file cut into symbols. What has no name of its own is under the empty one."""
    found: dict[str, list[Code]] = {}
    for code in top_level(module):
        body = code.field("body") if code.kind in CLASSES else None
        if body and body.children:
            found.setdefault(symbol(code), []).extend(c for c in code.children if c is not body)
            for entry in body.children:
                found.setdefault(qualified(entry), []).append(entry)
        else:
            names = [] if code.kind == "import_statement" else declared_names(code)
            found.setdefault(names[0].text if names else "", []).append(code)
    return found


def is_import(code: Code) -> bool:
    return code.kind == "import_statement"


def imported_by(code: Code) -> list[tuple[str, bytes]]:
    """What an import statement brings in, with where from."""
    source = code.field("source") if is_import(code) else None
    if source is None or source.key.endswith(ASSETS):
        return []
    return [(source.key, name.text.encode()) for name in declared_names(code)] or [
        (source.key, b"")
    ]


def content_tokens(module: Module) -> list[bytes]:
    """Less the imports, which a move rewrites."""
    imports = [found.source for found in module.imports]
    return tokens(module.root, imports) + markup(module).split()
