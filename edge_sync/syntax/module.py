"""One parsed file: its imports, its exports, and the code at an offset."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

from edge_sync.frozen import Frozen
from edge_sync.syntax import parsing
from edge_sync.syntax.code import STRINGS, Code, unescape
from edge_sync.syntax.scopes import Scope, declared_names
from edge_sync.syntax.tokens import fingerprint
from edge_sync.workspace.file_kinds import COMPONENTS, PAGES, SCRIPTS, TEMPLATES

T = TypeVar("T")

_LOADS = re.compile(rb"(?:import(?<!\wimport)|require(?<!\wrequire))\s*\(")
_COMMONJS = re.compile(rb"\b(?:module\.)?exports(?:\.([\w$]+))?\s*=[^=]|\bexport\s*=")
_MAY_BE_COMMONJS = re.compile(rb"export(?:s\b|\s*+=)")  # much faster to look for
# What can offer a name without spelling it.
_HIDES_ANY = re.compile(rb"\bexport\s*(?:type\s*)?[*=]|\bexports\b")
_START = attrgetter("start")
_INDEX = re.compile(r"(?:^|/)index(\.[\w.]+)?$")
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")


class Import(Frozen):
    specifier: str
    source: Code  # the string
    statement: Code

    @property
    def names(self) -> list[Code]:
        """The local names that it binds."""
        return declared_names(self.statement)


class Export(Frozen):
    code: Code  # the local name, the expression, or the name in `source`
    source: Code | None = None  # the string, for a re-export


class Module:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, data
        self.results: dict[object, Any] = {}
        self._names: dict[tuple[str, Code | None], list[Code]] = {}
        self._spelled: dict[re.Pattern[bytes], list[Code]] = {}
        self._in_markup: dict[str, bool] = {}
        self._unlike: dict[bytes, tuple[bytes, bytes]] = {}
        self.scopes: dict[Code, Scope] = {}
        self.declarations: dict[Code, list[Code]] = {}
        self.assignments: dict[Code, list[Code]] = {}

    def once(self, compute: Callable[[Module], T]) -> T:
        """`compute(self)`, kept for as long as the module is. It must read no other file."""
        if compute not in self.results:
            self.results[compute] = compute(self)
        found: T = self.results[compute]
        return found

    @cached_property
    def reason_to_skip(self) -> str | None:
        return parsing.reason_to_skip(self.data)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return parsing.script_spans(self.path, self.data)

    @cached_property
    def root(self) -> Code:
        return Code(self, parsing.parse(self.path, self.data, self.spans), "program", None)

    @cached_property
    def syntax_errors(self) -> int:
        return len(parsing.error_nodes(self.root.node))

    @property
    def first_error_line(self) -> int:
        return min(node.start_point[0] for node in parsing.error_nodes(self.root.node)) + 1

    def could_hide(self, name: str) -> bool:
        """Whether a part that did not parse could declare, assign or re-export `name`."""
        for text in self._unparsed:
            if _HIDES_ANY.search(text) or next(whole_offsets(text, name), None) is not None:
                return True
        return False

    @cached_property
    def _unparsed(self) -> list[bytes]:
        spans = parsing.damaged_spans(self.root.node) if self.syntax_errors else []
        return [self.data[start:end] for start, end in spans]

    @cached_property
    def imports(self) -> list[Import]:
        """Static imports, re-exports, `import()` and `require()`."""
        found = []
        for statement in self.root.children:
            if statement.kind in ("import_statement", "export_statement") and (
                source := statement.field("source")
            ):
                found.append(Import(source.key, source, statement))
        for match in _LOADS.finditer(self.data):
            call = self.at(match.start()).parent
            arguments = call.field("arguments") if call.kind == "call_expression" else None
            if arguments and arguments.children and (text := arguments.children[0].string):
                found.append(Import(text, arguments.children[0], call))
        return found

    def imports_named(self, name: str) -> list[Import]:
        """The imports whose specifier has `name` as its `last_name`."""
        return self._imports_by_name.get(name, [])

    @cached_property
    def _imports_by_name(self) -> dict[str, list[Import]]:
        found: dict[str, list[Import]] = {}
        for one in self.imports:
            found.setdefault(last_name(one.specifier), []).append(one)
        return found

    @cached_property
    def exports(self) -> dict[str, Export]:
        found: dict[str, Export] = {}
        for statement in self.root.children:
            if statement.kind == "export_statement":
                found |= _exported(statement)
        return found

    @cached_property
    def star_exports(self) -> list[Code]:
        """The strings of `export * from`."""
        return [
            source
            for statement in self.root.children
            if statement.kind == "export_statement"
            and len(statement.children) == 1
            and (source := statement.field("source"))
        ]

    @cached_property
    def commonjs(self) -> dict[str, Code]:
        """What is assigned to `exports.name`, and under "" to `module.exports`."""
        if self.path.endswith(".json"):
            statements = [one for one in self.root.children if one.kind == "expression_statement"]
            return {"": statements[0].children[0] if statements else self.root}
        found = {}
        for match in _COMMONJS.finditer(self.data) if _MAY_BE_COMMONJS.search(self.data) else ():
            assignment = self.at(match.start()).enclosing(("assignment_expression",))
            found[(match[1] or b"").decode()] = assignment or self.root
        return found

    @property
    def lists_its_exports(self) -> bool:
        """Whether its `export` statements are all that it offers."""
        return not (self.commonjs or self.path.endswith(COMPONENTS))

    @cached_property
    def is_classic(self) -> bool:
        """A plain script, whose top-level names are globals."""
        statements = ("import_statement", "export_statement")
        return not self.path.endswith(COMPONENTS) and not self.root.child(*statements)

    @property
    def is_all_script(self) -> bool:
        return self.path.endswith(SCRIPTS)

    def filled(self, text: str, filler: str) -> str:
        """A text of this file, with `filler` for each part that a server would write."""
        if not self.path.endswith(PAGES + TEMPLATES):
            return text
        return parsing.SERVER_TAG.sub(filler.encode(), text.encode(errors="replace")).decode()

    def is_script(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self.spans)

    def has_in_markup(self, text: str) -> bool:
        """Whether `text` stands outside of the file's scripts."""
        if self.is_all_script:
            return False
        if text not in self._in_markup:
            self._in_markup[text] = not all(map(self.is_script, self.offsets(text)))
        return self._in_markup[text]

    def lines_unlike(self, other: Module) -> tuple[bytes, bytes]:
        """The lines that it has more often than another version, and those that the other has."""
        if other.data not in self._unlike:
            # Many old versions are each compared with today's, so only that one's are kept.
            self._unlike[other.data] = _surplus(_count_lines(self), other.once(_count_lines))
        return self._unlike[other.data]

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def at(self, offset: int, within: Code | None = None) -> Code:
        """The smallest piece at `offset`. For a comment, that is the piece around it."""
        code = within or self.root
        while True:
            children = code.children
            index = bisect_right(children, offset, key=_START) - 1
            if index < 0 or children[index].end <= offset:
                return code
            code = children[index]

    def offsets(self, text: str) -> Iterator[int]:
        return whole_offsets(self.data, text)

    def names(self, name: str, within: Code | None = None) -> list[Code]:
        """Where the code, and not a comment or a string, spells `name`."""
        if (name, within) not in self._names:
            start, data = (within.start, within.raw) if within else (0, self.data)
            pieces = (self.at(start + offset, within) for offset in whole_offsets(data, name))
            self._names[name, within] = [c for c in pieces if c.is_name and c.text == name]
        return self._names[name, within]

    def spells(self, pattern: re.Pattern[bytes]) -> list[Code]:
        """The names and strings in which `pattern` matches."""
        if pattern not in self._spelled:
            pieces = (self.at(match.start()) for match in pattern.finditer(self.data))
            leaves = (code for code in pieces if not code.children and code is not self.root)
            self._spelled[pattern] = [code for code in leaves if code.kind != "jsx_text"]
        return self._spelled[pattern]

    @cached_property
    def fingerprint(self) -> bytes:
        return fingerprint(self.root)

    def strings(self) -> list[str]:
        return strings_in(self.root)


def _count_lines(module: Module) -> Counter[bytes]:
    return Counter(module.data.split(b"\n"))


def _surplus(lines: Counter[bytes], others: Counter[bytes]) -> tuple[bytes, bytes]:
    more = {line: lines[line] - others[line] for line, _ in lines.items() ^ others.items()}
    own = b"".join((line + b"\n") * count for line, count in more.items())
    return own, b"".join((line + b"\n") * -count for line, count in more.items())


def last_name(specifier: str) -> str:
    """The file or folder that a specifier or a path ends in, less endings. `..` ends in none."""
    last = _INDEX.sub("", specifier.partition("?")[0]).rstrip("/").rpartition("/")[2]
    return last.lstrip(".").partition(".")[0]


def strings_in(code: Code) -> list[str]:
    """The text of each string and template, with substitutions as written."""
    return [unescape(piece.text[1:-1]) for piece in code.walk() if piece.kind in STRINGS]


def whole_offsets(data: bytes, text: str) -> Iterator[int]:
    """Where `text` stands in `data`, other than as part of a longer word."""
    needle = text.encode(errors="replace")
    offset = data.find(needle) if needle else -1
    while offset >= 0:
        end = offset + len(needle)
        joins_left = offset and data[offset - 1] in _WORD_BYTES and needle[0] in _WORD_BYTES
        joins_right = end < len(data) and data[end] in _WORD_BYTES and needle[-1] in _WORD_BYTES
        if not joins_left and not joins_right:
            yield offset
        offset = data.find(needle, end)


def _exported(statement: Code) -> dict[str, Export]:
    if declaration := statement.field("declaration"):
        names = declared_names(declaration)
        if statement.has("default"):
            return {"default": Export(names[0] if names else declaration)}
        return {name.text: Export(name) for name in names}
    if value := statement.field("value"):
        return {"default": Export(value)}
    return _listed(statement)


def _listed(statement: Code) -> dict[str, Export]:
    """Of `export {…}` and `export * as`."""
    source = statement.field("source")
    if namespace := statement.child("namespace_export"):
        return {name.key: Export(namespace, source) for name in namespace.children}
    clause = statement.child("export_clause")
    specifiers = [s for s in (clause.children if clause else ()) if s.children]
    return {s.children[-1].key: Export(s.children[0], source) for s in specifiers}
