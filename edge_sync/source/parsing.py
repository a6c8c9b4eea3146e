"""Bytes to a syntax tree in which every offset is the file's own."""

from __future__ import annotations

import re
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from edge_sync.source.files import MAX_FILE_BYTES
from edge_sync.source.kinds import COMPONENTS, PAGES

MAX_NESTING = 200
MAX_MEAN_LINE = 500
TOO_LARGE = f"is larger than {MAX_FILE_BYTES / 1e6:g} MB"
_MAX_MENDED_ERRORS = 20

_SCRIPT = re.compile(
    rb"""<!--.*?-->|<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)(?<!/)>(.*?)</script\s*>""", re.S | re.I
)
_DATA_SCRIPT = re.compile(rb"""(?<![\w-])type\s*=\s*(?!["']?(?:module|text/(?:java|type|bab)))""")
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*---(.*?)\n---", re.S)
_BLANK = bytes(byte if byte == 10 else 32 for byte in range(256))
_BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))

# Valid code that the grammar stumbles on. The group is overwritten with as many of the filler.
_STUMBLES = (
    (rb"\bexport\s+(type)\s+\*", b" "),
    (rb"\bimport\s+(defer)\s+\*", b" "),
    (rb"""["']\s*((?:with|assert)\s*\{[^}\n]*\})""", b" "),
    (rb"[<,]\s*((?:in\s+out|in|out)\s)\s*[A-Z]", b" "),
    (rb"""(\bimport\(["'][^"'\n]*["']\))(?=\.[A-Z]|\s*>)""", b"_"),
    (rb"\w(<[^`\n]*>)`", b" "),
    (rb"(?<!&)(&)(?![&=])", b"+"),
    (rb"(?m)^[ \t]*([ \t])(?=in_|instanceof_|<\w)", b";"),
)


def reason_to_skip(data: bytes) -> str | None:
    if len(data) > MAX_FILE_BYTES:
        return TOO_LARGE
    if b"\0\0" in data[:400] or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "is not UTF-8 text"
    if len(data) > 20_000 and len(data) > MAX_MEAN_LINE * (data.count(b"\n") + 1):
        return "is minified"
    brackets = data.translate(_BRACKETS, _NOT_BRACKETS)
    for _ in range(MAX_NESTING):
        brackets, before = brackets.replace(b"()", b""), brackets
        if len(brackets) == len(before) and b"(" * MAX_NESTING not in brackets:
            return None
    return f"nests more than {MAX_NESTING} levels deep"


def script_spans(path: str, data: bytes) -> list[tuple[int, int]]:
    if not path.endswith(COMPONENTS + PAGES):
        return [(0, len(data))]
    front = _FRONT_MATTER.match(data) if path.endswith(".astro") else None
    tags = _SCRIPT.finditer(data, front.end() if front else 0)
    spans = [tag.span(2) for tag in tags if tag[2] and not _DATA_SCRIPT.search(tag[1])]
    return [front.span(1), *spans] if front else spans


def parse(path: str, data: bytes, spans: list[tuple[int, int]]) -> Node:
    if spans != [(0, len(data))]:
        scripts = bytearray(data.translate(_BLANK))
        for start, end in spans:
            scripts[start:end] = data[start:end]
        data = bytes(scripts)
    jsx = not path.endswith((".ts", ".mts", ".cts", *COMPONENTS)) or b'lang="tsx"' in data
    root = _parser(jsx).parse(data).root_node
    return _mend(_parser(jsx), data, root) if root.has_error else root


def error_nodes(root: Node) -> list[Node]:
    found, pending = [], [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:
            found.append(node)
        else:
            pending += inner
    return found


@cache
def _parser(jsx: bool) -> Parser:
    grammars = tree_sitter_typescript
    return Parser(Language(grammars.language_tsx() if jsx else grammars.language_typescript()))


def _mend(parser: Parser, data: bytes, root: Node) -> Node:
    """Keep each rewrite near an error that leaves less of the file unparsed."""
    for pattern, filler in _STUMBLES:
        errors = error_nodes(root)
        if not 0 < len(errors) <= _MAX_MENDED_ERRORS:
            break
        mended = bytearray(data)
        for error in errors:
            start = data.rfind(b"\n", 0, error.start_byte) + 1
            end = data.find(b"\n", error.end_byte + 8) % (len(data) + 1)
            for match in re.compile(pattern).finditer(data, start, end):
                mended[match.start(1) : match.end(1)] = filler * len(match[1])
        if mended != data:
            attempt = parser.parse(bytes(mended)).root_node
            if _unparsed(error_nodes(attempt)) < _unparsed(errors):
                data, root = bytes(mended), attempt
    return root


def _unparsed(errors: list[Node]) -> int:
    return sum(error.end_byte - error.start_byte + 1 for error in errors)
