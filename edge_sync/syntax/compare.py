"""Matching the code in one version of a file with that in another."""

from __future__ import annotations

import re

from edge_sync.syntax import definitions, signatures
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
from edge_sync.syntax.scopes import binding, declared_names, references
from edge_sync.syntax.tokens import fingerprint, markup, same_code, tokens
from edge_sync.workspace.file_kinds import ASSETS

# A parameter's position, and the key that is read from it if it is an object.
Slot = tuple[int, str]

PARAMETER = b"\1"  # the token for any use of a parameter
OUTSIDE = b"\2"  # starts the token for a name that is declared elsewhere

_TYPES = frozenset(
    ("type_annotation", "type_arguments", "type_parameters", "accessibility_modifier")
)
_CALLABLE = FUNCTIONS | SIGNATURES
_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_TOP = ("program", "export_statement", "lexical_declaration", "variable_declaration")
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


def counterpart(code: Code, module: Module | None) -> Code | None:
    """The same piece in another version of its file, also if it is declared another way."""
    if module is None:
        return None
    found = counterparts(code, module)
    namesakes = definitions.definitions(module, name.key) if (name := name_of(code)) else []
    same = [one for one in found if _address(one) == _address(code)]
    same = same or [one for one in namesakes if _address(one) == _address(code)]
    found = same or found
    if len(found) == 1:
        return found[0]
    return min(found, key=lambda one: _distance(one, code), default=None)


def _distance(one: Code, other: Code) -> int:
    """The number of tokens that only one of the two has."""
    return len(set(tokens(one)) ^ set(tokens(other)))


def _address(code: Code) -> tuple[str, str, bool, bool]:
    names = qualified(code), definitions.title(code)
    return *names, definitions.is_member(code), code.kind.startswith("jsx_")


def is_unchanged(code: Code, module: Module | None) -> bool:
    return module is not None and any(same_code(code, old) for old in counterparts(code, module))


def same_place(one: Code, other: Code) -> bool:
    return (one.file, qualified(one)) == (other.file, qualified(other))


def all_definitions(module: Module) -> list[Code]:
    """The top-level definitions, and functions at any depth."""
    found = list(filter(name_of, top_level(module)))
    for match in _BEGINS_BODY.finditer(module.data):
        inner = module.at(match.start())
        function = inner if inner.kind in _CALLABLE else inner.enclosing(_CALLABLE)
        if function and function_in(definition := named(function)) is function:
            found.append(definition)
    return list(dict.fromkeys(found))


def is_listed(code: Code) -> bool:
    """Whether it is a definition of the kind that `all_definitions` gives."""
    if name_of(code) is None:
        return False
    return bool(function_in(code)) or all(one.kind in _TOP for one in code.ancestors())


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


class NormalForm:
    """What a definition does, less its types and the names of its parameters and variables."""

    def __init__(self, definition: Code, unpacked: int | None = None) -> None:
        """The parameter at `unpacked` is read as if each of its keys were a parameter."""
        self.slots: list[Slot] = []  # one for each PARAMETER
        self.outside: list[Code] = []  # one for each OUTSIDE
        self.defaults: dict[Slot, bytes] = {}
        self._definition = definition
        self._bound: dict[Code, Slot] = {}
        self._dropped: set[Code] = set()
        self._locals: dict[Code, int] = {}
        function = definitions.function_in(definition)
        if function and (body := function.field("body")):
            self._bind_parameters(function, unpacked)
            self.tokens = self._of_function(function, body)
        else:
            name = definitions.name_of(definition)
            self.tokens = self._of_value([part for part in definition.children if part is not name])

    def _of_value(self, parts: list[Code]) -> list[bytes]:
        return [word for part in parts for word in self._read(part)]

    def _marks(self, function: Code) -> list[bytes]:
        return [mark.encode() for mark in ("async", "*", "get", "set") if function.has(mark)]

    def _of_function(self, function: Code, body: Code) -> list[bytes]:
        marks = self._marks(function)
        if body.kind == "statement_block":
            return marks + self._read(body)
        return [*marks, b"{", b"return", *self._read(body), b"}"]

    def _bind_parameters(self, function: Code, unpacked: int | None) -> None:
        for position, parameter in enumerate(signatures.written_parameters(function)):
            pattern = parameter.field("pattern") or parameter
            if pattern.kind == "object_pattern":
                self._bind_keys(pattern, position)
            elif position == unpacked and pattern.kind == "identifier":
                self._unpack(pattern, position)
            else:
                self._bind(pattern, (position, ""), parameter.field("value"))

    def _bind_keys(self, pattern: Code, position: int) -> None:
        for entry in pattern.children:
            key = entry.children[0].key if entry.children else entry.key
            target = entry.field("value") or entry
            self._bind(target.field("left") or target, (position, key), target.field("right"))

    def _bind(self, pattern: Code, slot: Slot, default: Code | None) -> None:
        self.defaults[slot] = fingerprint(default) if default else b""
        if pattern.is_name:
            self._bound[pattern] = slot
        else:  # its names then count as variables, and its shape must stay as it is
            self.defaults[slot] += fingerprint(pattern)
            for name in declared_names(pattern):
                self._locals[name] = len(self._locals)

    def _unpack(self, name: Code, position: int) -> None:
        self._bound[name] = position, ""
        for use in references(name):
            around = use.parent
            if around.kind == "member_expression":
                self._bound[around] = position, around.children[-1].text
            elif (
                around.kind == "variable_declarator" and around.children[0].kind == "object_pattern"
            ):
                self._bind_keys(around.children[0], position)
                self._dropped.add(definitions.statement_of(around))

    def _read(self, part: Code) -> list[bytes]:
        replaced, pending = {}, [part]
        while pending:
            code = pending.pop()
            words = self._replacement(code)
            if words is None:
                pending += reversed(code.children)
            else:
                replaced[code] = words
        return tokens(part, replaced=replaced)

    def _replacement(self, code: Code) -> list[bytes] | None:
        """None for a piece that is read as it stands."""
        if code in self._dropped or code.kind in _TYPES:
            return []
        if code in self._bound:
            self.slots.append(self._bound[code])
            return [PARAMETER]
        if code.kind == "identifier":
            return self._name(code)
        if code.kind in _SHORTHANDS:
            return [code.raw, b":", *self._name(code)]
        if code.kind == "property_identifier" and code.parent.kind == "member_expression":
            self.outside.append(code.parent)
            return [OUTSIDE + code.raw]
        return None

    def _name(self, code: Code) -> list[bytes]:
        name = binding(code)
        if name in self._bound:
            self.slots.append(self._bound[name])
            return [PARAMETER]
        if name and self._definition.contains(name):
            return [b"$%d" % self._locals.setdefault(name, len(self._locals))]
        self.outside.append(code)
        return [OUTSIDE + code.raw]
