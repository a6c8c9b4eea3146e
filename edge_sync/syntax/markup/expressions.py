"""Taking a template language's own syntax out of a file, so that what is left is HTML."""

from __future__ import annotations

import re
from typing import NamedTuple

# What stands at the start of an expression: it gives text, may give elements, or is a statement
# such as `if`. The rest of it is `GAP`, and so is all of a comment.
TEXT, MARKUP, STATEMENT, GAP = "\0", "\1", "\2", "\3"


def _nested(opening: bytes, closing: bytes, depth: int) -> bytes:
    inner = b"|" + _nested(opening, closing, depth - 1) if depth else b""
    return rb"%s(?:[^%s%s]++%s)*+%s" % (opening, opening, closing, inner, closing)


_SILENT = (
    rb"(?P<silent><!--.*?(?:-->|\Z)"
    rb"|<(?P<raw>(?i:script|style))(?=[\s>])[^<>]*+(?<!/)>.*?(?:</(?P=raw)\s*+>|\Z)%s)"
)
_MUSTACHE = rb"\{\{.*?(?:\}\}\}?|\Z)"
_BRACES = _nested(rb"\{", rb"\}", 6)
_OF_SERVERS = rb"|\{%.*?(?:%\}|\Z)|<%.*?(?:%>|\Z)|<\?.*?(?:\?>|\Z)|\{!!.*?(?:!!\}|\Z)|" + _MUSTACHE
_SERVER_COMMENTS = (
    rb"|\{#.*?(?:#\}|\Z)|\{\{--.*?(?:--\}\}|\Z)|\{\{!.*?(?:\}\}|\Z)|<%#.*?(?:%>|\Z)"
    rb"|\{% comment\b.*?(?:endcomment %\}|\Z)"
)
_DIRECTIVE = rb"|(?<![\w@])@\w++(?![\w.:-]{0,80}+=)(?: ?%s)?" % _nested(rb"\(", rb"\)", 4)

_IN_SERVER_TEMPLATE = re.compile(_SILENT % _SERVER_COMMENTS + _OF_SERVERS, re.S)
_IN_SCRIPT = re.compile(_SILENT % b"" + rb"|\$" + _BRACES + b"|" + _MUSTACHE, re.S)
_BY_ENDING = {
    ".blade.php": re.compile(_SILENT % _SERVER_COMMENTS + _OF_SERVERS + _DIRECTIVE, re.S),
    ".vue": re.compile(_SILENT % b"" + b"|" + _MUSTACHE, re.S),
    ".svelte": re.compile(_SILENT % b"" + b"|" + _BRACES, re.S),
    ".astro": re.compile(_SILENT % rb"|\A[^\w<-]{0,9}---.*?(?:\n---|\Z)" + b"|" + _BRACES, re.S),
}

_IS_STATEMENT = re.compile(
    rb"(?:\{%[-+]?|\{\{[-~]?|<\?php|@)\s*+"
    rb"(?:end\w*+|if|else|else?if|elif|unless|for|foreach|forelse|empty|range|case|when)\b"
    rb"|\{\{?[#/:]|<%(?![=-])"
)
_TAG_OR_STRAY = re.compile(
    rb"""(?P<name></?[A-Za-z][\w.:-]*+)(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+>|[<>&]"""
)
_BLANK = bytes(byte if byte == 10 else 32 for byte in range(256))
_STAND_INS = {b"<option": b"<rt    ", b"</option": b"</rt    "}
_PLAIN_NAME = bytes.maketrans(b"._", b"--")


class Separated(NamedTuple):
    """Both are as long as the file."""

    html: bytes  # for the parser, with blanks for the expressions
    marked: bytes  # for reading texts, with a mark for each expression


def separate(path: str, data: bytes, spans: list[tuple[int, int]] | None = None) -> Separated:
    """`spans` are the strings that hold markup, if the file is a script."""
    by_ending = (one for ending, one in _BY_ENDING.items() if path.endswith(ending))
    pattern = _IN_SCRIPT if spans else next(by_ending, _IN_SERVER_TEMPLATE)
    html, marked = bytearray(data.translate(_BLANK)), bytearray(data)
    for start, end in spans or [(0, len(data))]:
        html[start:end] = data[start:end]
        while match := pattern.search(data, start, end):
            start = match.end()
            if path.endswith(".astro") and _holds_elements(match):
                start = match.start() + 1
                marked[match.start()] = ord(MARKUP)
                continue
            html[match.start() : start] = match[0].translate(_BLANK)
            if data[match.start() - 1] == ord("="):  # it is a value with no quotes
                html[match.start()] = ord("_")
            marked[match.start() : start] = _mark(path, match).ljust(len(match[0]), GAP).encode()
    return Separated(_TAG_OR_STRAY.sub(_for_the_parser, bytes(html)), bytes(marked))


def _holds_elements(match: re.Match[bytes]) -> bool:
    is_value = match.string[match.start() - 1] == ord("=")
    return not match["silent"] and not is_value and (b"</" in match[0] or b"/>" in match[0])


def _mark(path: str, match: re.Match[bytes]) -> str:
    if match["silent"]:
        return GAP
    if _IS_STATEMENT.match(match[0]):
        return STATEMENT
    if path.endswith((".vue", ".svelte")) or match.re is _IN_SCRIPT:
        return MARKUP if match[0].startswith((b"{@", b"$")) else TEXT
    return MARKUP


def _for_the_parser(match: re.Match[bytes]) -> bytes:
    """The grammar takes no `<`, `>` or `&` in a text, and no `.` or `_` in a tag's name.

    Nor does it know that an `<option>` ends the one before, as it does of an `<rt>`.
    """
    name = match["name"]
    if not name:
        return b" "
    return _STAND_INS.get(name.lower(), name.translate(_PLAIN_NAME)) + match[0][len(name) :]
