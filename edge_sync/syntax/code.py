"""A piece of a parsed file. Other packages hold these, and leave `kind` and `node` to this one."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Container, Iterator
from functools import wraps
from sys import intern
from typing import TYPE_CHECKING, TypeVar

from edge_sync.report.results import Excerpt
from edge_sync.secrets.mask import Secrets

if TYPE_CHECKING:
    from tree_sitter import Node

    from edge_sync.syntax.module import Module

T = TypeVar("T")

FUNCTIONS = frozenset(
    ("arrow_function", "function_expression", "function_declaration", "method_definition",
     "generator_function", "generator_function_declaration")
)  # fmt: skip
SIGNATURES = frozenset(
    ("function_type", "function_signature", "method_signature", "abstract_method_signature",
     "call_signature")
)  # fmt: skip
CLASSES = frozenset(("class", "class_declaration", "abstract_class_declaration"))
CALLS = frozenset(("call_expression", "new_expression"))
STRINGS = frozenset(("string", "template_string"))
WRAPPERS = frozenset(
    ("parenthesized_expression", "non_null_expression", "satisfies_expression", "as_expression",
     "await_expression", "type_assertion")
)  # fmt: skip

_ESCAPE = re.compile(r"\\(?:u\{(\w+)\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(\n|.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_LEAVES = frozenset(("identifier", "property_identifier", "type_identifier", "string_fragment"))
_CHAINED = frozenset(
    ("call_expression", "member_expression", "subscript_expression", "non_null_expression")
)
_NONE: list[Code] = []
_EXCERPT_WIDTH = 120
_EXCERPT_CONTEXT = 4000  # bytes, which hold a private key


class Code:
    """There is one Code for each node, so they compare and hash by identity."""

    __slots__ = (
        "_children", "_fields", "_parent", "_text",
        "end", "kind", "module", "node", "parent", "start",
    )  # fmt: skip

    def __init__(self, module: Module, node: Node, kind: str, parent: Code | None) -> None:
        self.module, self.node, self._parent = module, node, parent
        self.parent = parent or self  # the file is its own
        self.kind = kind
        self.start, self.end = node.byte_range
        self._children: list[Code] | None = _NONE if kind in _LEAVES else None
        self._fields: dict[str, Code | None] | None = None
        self._text = ""

    def __repr__(self) -> str:
        return f"<{self.file}:{self.line} {self.text[:40]!r}>"

    @property
    def file(self) -> str:
        return self.module.path

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1

    @property
    def raw(self) -> bytes:
        return self.module.data[self.start : self.end]

    @property
    def surroundings(self) -> bytes:
        """Its bytes with a few on each side. Where they stand again, so does this very piece."""
        return self.module.data[max(self.start - 8, 0) : self.end + 24] if self._parent else b"\0"

    @property
    def text(self) -> str:
        if not self._text:
            self._text = self.module.data[self.start : self.end].decode("utf-8", "replace")
        return self._text

    @property
    def children(self) -> list[Code]:
        """Less punctuation and comments."""
        if self._children is None:
            self._children = found = []
            for node in self.node.named_children:
                if (kind := intern(node.type)) != "comment":
                    code = Code(self.module, node, kind, self)
                    found.append(_with_await_outside(code) if kind in _CHAINED else code)
        return self._children

    def field(self, name: str) -> Code | None:
        if self._fields is None:
            self._fields = {}
        if name not in self._fields:
            self._fields[name] = self._find_field(name)
        return self._fields[name]

    def _find_field(self, name: str) -> Code | None:
        if node := self.node.child_by_field_name(name):
            start = node.start_byte
            for child in self._children or self.children:
                if child.start == start:
                    return child
        return None

    def child(self, *kinds: str) -> Code | None:
        for child in self._children or self.children:
            if child.kind in kinds:
                return child
        return None

    def has(self, token: str) -> bool:
        """Whether a keyword or a mark such as `?` stands directly in this piece."""
        for child in self.node.children:  # noqa: SIM110 - twice as fast
            if child.type == token:
                return True
        return False

    def contains(self, other: Code) -> bool:
        return self.module is other.module and self.start <= other.start and other.end <= self.end

    def ancestors(self) -> Iterator[Code]:
        code = self._parent
        while code:
            yield code
            code = code._parent

    def enclosing(self, kinds: Container[str]) -> Code | None:
        code = self._parent
        while code and code.kind not in kinds:
            code = code._parent
        return code

    def walk(self, skip: Container[str] = (), without: Code | None = None) -> Iterator[Code]:
        """This piece and all in it, in order, without entering pieces of the `skip` kinds."""
        pending = [self]
        while pending:
            if (code := pending.pop()) is without:
                continue
            yield code
            if code.kind not in skip or code is self:
                pending += (code.children if code._children is None else code._children)[::-1]

    def unwrapped(self) -> Code:
        """Less brackets, casts, `!` and `await`."""
        code = self
        while code.kind in WRAPPERS and code.children:
            code = code.children[-1 if code.kind == "type_assertion" else 0]
        return code

    def wrapped(self) -> Code:
        """With the brackets, casts, `!` and `await` around it."""
        code = self
        while code.parent.kind in WRAPPERS:
            code = code.parent
        return code

    @property
    def string(self) -> str | None:
        """The value of a string literal with nothing substituted into it."""
        if self.kind not in STRINGS or self.child("template_substitution"):
            return None
        return unescape(self.text[1:-1])

    @property
    def is_damaged(self) -> bool:
        """Whether some of it did not parse."""
        return self.node.has_error

    @property
    def is_name(self) -> bool:
        return "identifier" in self.kind

    @property
    def key(self) -> str:
        """A name, whether or not it is written in quotes."""
        return (self.kind in STRINGS and self.string) or self.text

    @property
    def comment(self) -> str:
        """The comment that stands right above this declaration."""
        code = self
        while code.parent.kind in ("lexical_declaration", "export_statement"):
            code = code.parent
        above = code.node.prev_named_sibling
        if not above or above.type != "comment":
            return ""
        gap = self.module.data[above.end_byte : code.start]
        return "" if gap.count(b"\n") > 1 else (above.text or b"").decode(errors="replace")

    def excerpt(self) -> Excerpt:
        data = self.module.data
        # With the lines around it, where the name that marks a secret may stand.
        start = max(0, self.start - _EXCERPT_CONTEXT)
        end = min(self.end, self.start + _EXCERPT_CONTEXT)
        parts = data[start : self.start], data[self.start : end], data[end : end + _EXCERPT_CONTEXT]
        texts = (part.decode("utf-8-sig", "replace").replace("\t", "  ") for part in parts)
        before, marked, after = Secrets(os.environ).mask_parts(*texts)
        before = before.rpartition("\n")[2]
        marked, line_end, _ = marked.partition("\n")
        marked, after = marked.rstrip("\r"), "" if line_end else after.partition("\n")[0]
        before = before.lstrip()[-_EXCERPT_WIDTH // 2 :]
        text = (before + marked + after)[:_EXCERPT_WIDTH].rstrip()
        width = max(1, min(len(marked), len(text) - len(before)))
        return Excerpt(text, len(before), width, self._span())

    def _span(self) -> tuple[int, int]:
        data = self.module.data
        before = data[data.rfind(b"\n", 0, self.start) + 1 : self.start]
        first = 1 + _utf16_length(before)
        return first, first + _utf16_length(self.raw.partition(b"\n")[0].rstrip())


def _with_await_outside(code: Code) -> Code:
    """The grammar reads `await f<T>(x).y` as `(await f)<T>(x).y`."""
    if not code.module.data.startswith(b"await", code.start):
        return code
    if code.parent.kind in _CHAINED and code.parent.start == code.start:
        return code
    chain = [code]
    while (first := chain[-1].children[0]).kind in _CHAINED:
        chain.append(first)
    if first.kind != "await_expression" or not first.children:
        return code
    whole = Code(code.module, code.node, first.kind, code.parent)
    whole._children, chain[-1].children[0] = [code], first.children[0]
    for outer in (whole, *chain):
        inner = outer.children[0]
        inner.parent = inner._parent = outer
        inner.start = first.children[0].start
        if outer is not whole:
            outer._fields = {"function" if outer.kind in CALLS else "object": inner}
    return whole


def per_piece(compute: Callable[[Code], T]) -> Callable[[Code], T]:
    """Keep each result for as long as the piece's module is. `compute` must read no other file."""

    @wraps(compute)
    def once(code: Code) -> T:
        known, key = code.module.results, (compute, code)
        if key not in known:
            known[key] = compute(code)
        found: T = known[key]
        return found

    return once


def unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[4] is not None:
            return _ESCAPED.get(match[4], match[4])
        try:
            return chr(int(match[1] or match[2] or match[3], 16))
        except (ValueError, OverflowError):
            return match[0]

    text = text.replace("\r\n", "\n")
    if "\\" not in text:
        return text
    # The round trip joins surrogate pairs.
    return (
        _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def _utf16_length(data: bytes) -> int:
    return len(data.decode("utf-8-sig", "replace").encode("utf-16-le")) // 2
