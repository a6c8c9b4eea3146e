"""Code as tokens, less all that formatting, comments and styling can change."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from edge_sync.syntax.code import Code, per_piece, unescape

if TYPE_CHECKING:
    from tree_sitter import Node

    from edge_sync.syntax.module import Module

_SILENT = frozenset(("comment", "html_comment", ";", ",", "jsx_text", "empty_statement"))
_READ_WHOLE = _SILENT | {"string", "number"}
# With brackets left out, a mark before these keeps `(a + b) * c` apart from `a + b * c`.
_MARKED = frozenset(("binary_expression", "ternary_expression"))
_BRACKETED = frozenset(("parenthesized_expression", "parenthesized_type"))
_TRAILING_ZEROS = re.compile(rb"(\.\d*[1-9])0+$|\.0*$")
_STYLING = (b"className", b"class", b"style", b"sx")
_UNSEEN_MARKUP = re.compile(rb"<!--.*?(?:-->|\Z)|<(style|svg)\b(?:(?!<\1\b).)*?</\1>", re.S | re.I)
_TAG = re.compile(
    rb"""<[A-Za-z](?:"[^"]*"|'[^']*'|[^>"'])*>?|\{\{(?:(?!\{\{).)*?\}\}|\{[^{}]*\}""", re.S
)
_STYLE_ATTRIBUTE = re.compile(rb"""\s:?(?:class|style)\s*=\s*(?:"[^"]*"|'[^']*')""")


def tokens(
    code: Code,
    without: Collection[Code] = (),
    exact: bool = False,
    replaced: Mapping[Code, list[bytes]] | None = None,
) -> list[bytes]:
    """With `exact`, text and styling in JSX count too. `replaced` gives some pieces' tokens."""
    data, found = code.module.data, []
    given = _by_node(without, replaced or {})
    pending = [code.node]
    while pending:
        node = pending.pop()
        kind = node.type
        if given and node.id in given:
            found += given[node.id]
        elif kind in _READ_WHOLE:
            found += _whole(node, kind, data, exact)
        elif not (children := node.children):
            found.append(data[node.start_byte : node.end_byte].replace(b"\r\n", b"\n"))
        elif exact or not _is_styling(kind, children):
            if kind in _MARKED:
                found.append(b"(")
            pending += reversed(_less_optional_marks(node, kind, children))
    return found


def _by_node(
    without: Collection[Code], replaced: Mapping[Code, list[bytes]]
) -> dict[int, list[bytes]]:
    given: dict[int, list[bytes]] = {piece.node.id: [] for piece in without}
    return given | {piece.node.id: words for piece, words in replaced.items()}


def _whole(node: Node, kind: str, data: bytes, exact: bool) -> list[bytes]:
    if kind == "string":
        text = unescape(data[node.start_byte + 1 : node.end_byte - 1].decode(errors="replace"))
        is_key = data[node.end_byte : node.end_byte + 1] == b":" and _is_key(node)
        return [(b"" if is_key else b'"') + text.encode(errors="replace")]
    if kind == "number":
        return [_TRAILING_ZEROS.sub(rb"\1", data[node.start_byte : node.end_byte].lower())]
    return data[node.start_byte : node.end_byte].split() if exact and kind == "jsx_text" else []


def _less_optional_marks(node: Node, kind: str, children: list[Node]) -> list[Node]:
    if kind in _BRACKETED or (kind == "formal_parameters" and _is_lone_name(node)):
        return children[1:-1]
    if kind == "union_type" and children[0].type == "|":
        return children[1:]
    return children


def _is_key(string: Node) -> bool:
    return (
        string.prev_sibling is None and string.parent is not None and string.parent.type == "pair"
    )


def _is_lone_name(parameters: Node) -> bool:
    """`(x) =>`, which is also written `x =>`."""
    inside = [child for child in parameters.named_children if child.type != "comment"]
    is_arrow = parameters.parent and parameters.parent.type == "arrow_function"
    return bool(is_arrow and len(inside) == 1 and inside[0].descendant_count == 2)


def _is_styling(kind: str, children: list[Node]) -> bool:
    if kind == "jsx_expression":  # `{" "}` and `{/* a comment */}`
        return all(c.type in ("{", "}", "comment") or c.text in (b'" "', b"' '") for c in children)
    return kind == "jsx_attribute" and children[0].text in _STYLING


def fingerprint(code: Code, without: Collection[Code] = ()) -> bytes:
    return b"\0".join(tokens(code, without)) if without else _whole_fingerprint(code)


@per_piece
def _whole_fingerprint(code: Code) -> bytes:
    return b"\0".join(tokens(code))


def same_code(one: Code, other: Code) -> bool:
    return one.raw == other.raw or fingerprint(one) == fingerprint(other)


def markup(module: Module) -> bytes:
    """All of a page or a component that is not script."""
    edges = [0, *(edge for span in module.spans for edge in span), len(module.data)]
    return b"".join(
        module.data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )


def markup_fingerprint(text: bytes) -> bytes:
    """The tags and bindings, less prose and styling."""
    tags = _TAG.findall(_UNSEEN_MARKUP.sub(b"", text))
    return re.sub(rb"""[\s"']+|/(?=>)""", b"", _STYLE_ATTRIBUTE.sub(b"", b"".join(tags)))
