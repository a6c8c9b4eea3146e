"""Bytes to a syntax tree in which every offset is the file's own."""

from __future__ import annotations

import re
from functools import cache
from itertools import pairwise

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from edge_sync.workspace.file_kinds import COMPONENTS, PAGES, TEMPLATES
from edge_sync.workspace.files import MAX_FILE_BYTES

MAX_NESTING = 200
MAX_MEAN_LINE = 500
MAX_MARKS = 150_000  # what a file costs to read follows its punctuation, not its size
TOO_LARGE = f"is larger than {MAX_FILE_BYTES / 1e6:g} MB"
MINIFIED = "is minified"
TOO_DEEP = f"nests more than {MAX_NESTING} levels deep"
_MAX_TREE_DEPTH = 2 * MAX_NESTING  # a level of brackets is about two of the tree
_MAX_MEAN_MARKS = 20  # on a line. Long lines with fewer are data, such as an image.
_MAX_MENDED_ERRORS = 200
_LONGEST_STUMBLE = 2100  # bytes

_SCRIPT = re.compile(
    rb"""<!--.*?(?:-->|\Z)"""
    rb"""|<script\b((?:"[^"]*"|'[^']*'|[^<>"'])*+)(?<!/)>(.*?)(?:</script\s*>|\Z)""",
    re.S | re.I,
)
_DATA_SCRIPT = re.compile(
    rb"""(?<![\w-])type\s*=\s*+["']?+(?!["']|module|\w+/(?:javascript|typescript|babel))""", re.I
)
_IMPORT_MAP = re.compile(rb"""(?<![\w-])type\s*=\s*+["']?importmap\b""", re.I)
_JSX_LANG = re.compile(rb"""\slang\s*=\s*["']?[jt]sx\b""")
# What a server fills in within a script. The group is set where that gives a value.
_IN_TAG = rb"(?:(?!\{[{%!]|<[%?]|@(?:js|if|else|unless|for))[^\n]){1,300}"  # ends at the next one
SERVER_TAG = re.compile(
    (
        rb"(\{\{(?![#/]|-? ?(?:if|else|end|range)\b)~?\}\}\}?|\{!!~?!!\}"
        rb"|<%[=-]~?%>|<\?(?:=|php echo)~?\?>"
        rb"|@js(?:on)?\((?:[^\n()@]|\([^\n()@]{0,100}+\)){1,300}+\))"
        rb"|\{\{~?\}\}|\{%~?%\}|<%~?%>|<\?~?\?>"
        rb"|@(?:if|elseif|unless|foreach) ?\(~\)|@(?:else|end\w{1,12}|auth|guest)\b"
    ).replace(b"~", _IN_TAG)
)
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*---(.*?)\n---", re.S)
_BLANK = bytes(byte if byte == 10 else 32 for byte in range(256))
_BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_OTHER_MARKS = b"<>;,.:?|&"
_NOT_MARKS = bytes(set(range(256)) - set(b"()[]{}" + _OTHER_MARKS))

# Valid code that the grammar stumbles on. The group is overwritten with the filler: a word,
# or as many of one character.
_STUMBLES = (
    (rb"\bexport\s+(type)\s+\*", b" "),
    (rb"\bimport\s+(defer)\s+\*", b" "),
    (rb"\bimport\s+(source)\s+[\w$]+\s+from\b", b" "),
    (rb"\bimport(\.(?:defer|source))\(", b" "),
    (rb"\b((?:await )?using) +[\w$]+(?: +of\b| *:)", b"const"),
    (rb"""["']\s*((?:with|assert)\s*\{[^{}\n]*\})""", b" "),
    (rb"(?:[<,]|\bconst\b)\s*((?:in\s+out|in|out)\s)\s*[A-Z]", b" "),
    (rb"""(\bimport\(["'][^"'\n]*["']\))(?=\.[A-Z]|\s*>)""", b"_"),
    (rb"""(\bimport\(["'][^"'\n]*["']\))(?=\.[\w.]{1,200}[\[<])""", b"_"),
    (rb"\w(<[^`\n]{0,500}+(?<=>)|<\{[^`]{0,2000}+(?<=[}\]]>))`", b" "),
    (rb"(?<!&)(&)(?![&=])", b"+"),
    (rb"(?:\w|\w )(&&) ?\w[^{}<>()\n]{0,200}+</", b"+"),
    (rb"\b(abstract|accessor|infer|keyof|readonly|unique|using)(?=\s*(?:\??[.:]|[=;)]))", b"_"),
    (rb"\b(abstract|using)\(", b"_"),
    (rb"\boverride\s+(accessor)\s+[\w#]", b" "),
    (rb"\b(static)\s+(?:readonly\s+)?\[\w+:", b" "),
    (rb"\b(?:static|abstract)\s+(accessor|override)\s+[\w#]", b" "),
    (rb"\bdefault\s+(abstract)\s+class\b", b" "),
    (rb"(\x00)", b" "),
    (rb"(?m)^[ \t]*([ \t])(?=in_|instanceof_|<\w)", b";"),
)


def reason_to_skip(data: bytes) -> str | None:
    if len(data) > MAX_FILE_BYTES:
        return TOO_LARGE
    if b"\0" in data[:8] or b"\0\0" in data[:400]:  # UTF-16 or a video in a `.ts` file
        return "is not UTF-8 text"
    marks, lines = data.translate(_BRACKETS, _NOT_MARKS), data.count(b"\n") + 1
    if len(data) > max(20_000, MAX_MEAN_LINE * lines) and len(marks) > _MAX_MEAN_MARKS * lines:
        return MINIFIED
    if len(marks) > MAX_MARKS:
        return f"holds more than {MAX_MARKS:,} punctuation marks"
    brackets = marks.translate(None, _OTHER_MARKS)
    for _ in range(MAX_NESTING):
        brackets, before = brackets.replace(b"()", b""), brackets
        if len(brackets) == len(before) and b"(" * MAX_NESTING not in brackets:
            return None
    return TOO_DEEP


def is_too_deep(root: Node) -> bool:
    """Chains, such as `a + b + …` or `else if`, nest with no brackets to show for it."""
    pending = [(root, _MAX_TREE_DEPTH)]
    while pending:
        node, room = pending.pop()
        if room <= 0:
            return True
        # A union of every country or icon is ordinary, and is read as the flat list that it is.
        room -= node.type != "union_type"
        pending += [(child, room) for child in node.named_children if child.descendant_count > room]
    return False


def script_spans(path: str, data: bytes) -> list[tuple[int, int]]:
    if not path.endswith(COMPONENTS + PAGES + TEMPLATES):
        return [(0, len(data))]
    front = _FRONT_MATTER.match(data) if path.endswith(".astro") else None
    tags = _SCRIPT.finditer(data, front.end() if front else 0)
    spans = [tag.span(2) for tag in tags if tag[2] and not _DATA_SCRIPT.search(tag[1])]
    return [front.span(1), *spans] if front else spans


def import_map_texts(data: bytes) -> list[bytes]:
    tags = _SCRIPT.finditer(data) if b"importmap" in data else ()
    return [tag[2] for tag in tags if tag[2] and _IMPORT_MAP.search(tag[1])]


def parse(path: str, data: bytes, spans: list[tuple[int, int]]) -> Node:
    jsx = not path.endswith((".ts", ".mts", ".cts", *COMPONENTS))
    if spans != [(0, len(data))]:
        jsx = jsx or bool(_JSX_LANG.search(data))
        scripts = bytearray(data.translate(_BLANK))
        for start, end in spans:
            scripts[start:end] = data[start:end]
        for (_, end), (start, _) in pairwise(spans):
            if b"\n" not in data[end:start]:  # end a comment and a statement, but not the line
                scripts[end : end + 2] = b"\r;"
        data = bytes(scripts)
    root = _parser(jsx).parse(data).root_node
    if root.has_error and path.endswith(PAGES + TEMPLATES):
        filled = SERVER_TAG.sub(_in_place_of, data)
        attempt = _parser(jsx).parse(filled).root_node
        if _unparsed(error_nodes(attempt)) < _unparsed(error_nodes(root)):
            data, root = filled, attempt
    return _mend(_parser(jsx), data, root) if root.has_error else root


def _in_place_of(tag: re.Match[bytes]) -> bytes:
    """An expression of which nothing is known, or blanks."""
    return (b"(0,0)" if tag[1] else b"").ljust(len(tag[0]))


def parse_html(data: bytes) -> Node:
    import tree_sitter_html  # few apps have a form that is a tool

    return Parser(Language(tree_sitter_html.language())).parse(data).root_node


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


def damaged_spans(root: Node) -> list[tuple[int, int]]:
    """The top-level statements that may not be what the tree says, joined where they touch."""
    if root.is_error:
        return [(root.start_byte, root.end_byte)]
    statements = [node for node in root.children if node.type != "comment"]
    spans: list[tuple[int, int]] = []
    for index, node in enumerate(statements):
        if not node.has_error:
            continue
        # Stray tokens may be the start of the next statement, or the end of the one before.
        around = statements[max(index - 1, 0) : index + 2] if node.is_error else [node]
        start = around[0].start_byte
        if spans and (start <= spans[-1][1] or statements[index - 1].has_error):
            start = spans.pop()[0]
        spans.append((start, around[-1].end_byte))
    return spans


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
        near = {_lines_of(error, data) for error in errors}
        first, last = (
            min(near)[0] - _LONGEST_STUMBLE,
            max(end for _, end in near) + _LONGEST_STUMBLE,
        )
        for match in re.compile(pattern).finditer(data, first, last):
            if any(start < match.end() and match.start() <= end for start, end in near):
                mended[match.start(1) : match.end(1)] = _filled(match[1], filler)
        if mended != data:
            attempt = parser.parse(bytes(mended)).root_node
            if _unparsed(error_nodes(attempt)) < _unparsed(errors):
                data, root = bytes(mended), attempt
    return root


def _filled(text: bytes, filler: bytes) -> bytes:
    return filler.ljust(len(text)) if len(filler) > 1 else re.sub(rb"[^\n]", filler, text)


def _lines_of(error: Node, data: bytes) -> tuple[int, int]:
    start = data.rfind(b"\n", 0, error.start_byte) + 1
    return start, data.find(b"\n", error.end_byte + 8) % (len(data) + 1)


def _unparsed(errors: list[Node]) -> int:
    return sum(error.end_byte - error.start_byte + 1 for error in errors)
