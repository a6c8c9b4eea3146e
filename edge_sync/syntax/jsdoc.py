"""JSDoc comments: the text and the tags."""

from __future__ import annotations

import re

from tree_sitter import Node

from edge_sync.frozen import Frozen
from edge_sync.syntax.code import Code

_AROUND = frozenset(
    ("lexical_declaration", "variable_declaration", "export_statement", "ambient_declaration")
)
_MARGIN = re.compile(r"^[ \t]*(?:\*(?!\*) ?)?", re.M)
# A tag starts a word. In code or in `{@link}` an `@` is only text.
_TAG = re.compile(r"```.*?```|`[^`\n]*`|\{@[^}]*\}|(?<!\S)@([A-Za-z][\w-]*)(?![\w/.@-])", re.S)
_LINK = re.compile(r"\{@link\w*\s+([^\s|{}]++)[\s|]*+([^{}]*)\}")
_WRAP = re.compile(r"(?<=\S)[ \t]*\n[ \t]*(?![\s*-]|\d+\. )")
_PARAMETER = re.compile(
    r"(?:\[\s*([\w$.\[\]]+?)\s*(?:=\s*+(.*?))?\]|([\w$.\[\]]+))(?:\s+|$)-?", re.S
)


class Tag(Frozen):
    name: str
    text: str


class Param(Frozen):
    """`@param {type} [name=default] text`, or a `@property`."""

    name: str
    type: str
    optional: bool
    text: str


class Doc(Frozen):
    text: str = ""
    tags: tuple[Tag, ...] = ()
    code: Code | None = None  # what it documents

    def has(self, *names: str) -> bool:
        return any(tag.name.lower() in names for tag in self.tags)

    def params(self) -> dict[str, Param]:
        found = (param(tag.text) for tag in self.tags if tag.name in ("param", "arg", "argument"))
        return {one.name: one for one in found if one}


def comment_above(declaration: Code) -> bytes:
    """Its JSDoc comment, past any decorators and other comments."""
    code = declaration
    while code.parent.kind in _AROUND:
        code = code.parent
    data, below, node = code.module.data, code.node, code.node.prev_named_sibling
    while node and node.type in ("comment", "decorator"):
        if data.startswith(b"/**", node.start_byte):
            apart = below.start_point[0] - node.end_point[0]
            return data[node.start_byte : node.end_byte] if _is_about_next(node, apart) else b""
        below, node = node, node.prev_named_sibling
    return b""


def _is_about_next(comment: Node, lines_apart: int) -> bool:
    """Not the file's header, and not a remark at the end of the line before."""
    before = comment.prev_sibling
    if before is None:
        return lines_apart <= 1
    trails = before.type not in "{(" and before.end_point[0] == comment.start_point[0]
    return not (trails and lines_apart)


def doc_of(declaration: Code | None) -> Doc:
    if declaration is None:
        return Doc()
    comment = comment_above(declaration).decode(errors="replace")
    doc = parse(comment).replace(code=declaration) if comment else Doc()
    if not doc.text and declaration.parent.kind == "formal_parameters":
        name = (declaration.field("pattern") or declaration).text
        if listed := doc_of(declaration.parent.parent).params().get(name):
            return doc.replace(text=listed.text)
    return doc


def parse(comment: str) -> Doc:
    body = _MARGIN.sub("", "\n".join(comment[3:-2].rstrip("*").splitlines()))
    marks = [match for match in _TAG.finditer(body) if match[1]]
    ends = [*(mark.start() for mark in marks), len(body)]
    tags = tuple(
        Tag(mark[1], body[mark.end() : end].strip())
        for mark, end in zip(marks, ends[1:], strict=True)
    )
    stated = (tag.text for tag in tags if tag.name in ("description", "desc"))
    return Doc(prose(next(stated, body[: ends[0]])), tags)


def prose(text: str) -> str:
    """With wrapped lines joined and links spelled out."""
    return _WRAP.sub(" ", _LINK.sub(lambda link: link[2].strip() or link[1], text)).strip()


def split_type(text: str) -> tuple[str, str]:
    """`{type} rest` as its two parts."""
    depth = 0
    for index, character in enumerate(text if text.startswith("{") else ""):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return text[1:index].strip(), text[index + 1 :].strip()
    return "", text


def param(text: str) -> Param | None:
    written, text = split_type(text)
    if not (match := _PARAMETER.match(text)):
        return None
    optional = bool(match[1]) or written.endswith("=")
    return Param(match[1] or match[3], written.rstrip("="), optional, prose(text[match.end() :]))
