"""The types that a JavaScript file gives in JSDoc, read by spelling them as TypeScript."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from edge_sync.infer import types
from edge_sync.infer.values import Env, Value
from edge_sync.syntax import jsdoc
from edge_sync.syntax.jsdoc import Doc, Param
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import names_in

_COMMENT = re.compile(rb"/\*\*.*?(?:\*/|\Z)", re.S)
_RESPELLINGS = (
    (r"\s+", " "),
    (r"\.<", "<"),
    (r"\b[Oo]bject<", "Record<"),
    (r"(?<![\w\"'])\*(?![\w\"'])", "any"),
    (r"^\.\.\.(.*)", r"(\1)[]"),
    (r"^\?(.+)|^([\w.]+)\?$", r"\1\2 | null"),
    (r"^!", ""),
    (r"\bArray\b(?!<)", "any[]"),
)
_ALIAS = "$parameter"


def parameter_type(doc: Doc, parameter: Param, env: Env) -> Value | None:
    """None where the comment gives no type."""
    if doc.code is None or not parameter.type:
        return None
    source = doc.code.module
    alias = f"type {_ALIAS} = {_spelled(parameter, doc.params().values())};"
    # Each stands on its comment's line, so that a refusal names the right place.
    lines = [""] * (source.data.count(b"\n") + 1)
    for line, text in (*_definitions(source), (doc.code.line, alias)):
        lines[line - 1] += text
    module = Module(source.path, "\n".join(lines).encode())
    module.spans = [(0, len(module.data))]
    names = names_in(module.root).get(_ALIAS)
    return types.declared_type(names, env.root) if names else None


def _definitions(module: Module) -> Iterator[tuple[int, str]]:
    for match in _COMMENT.finditer(module.data):
        line, tags = (
            module.line_at(match.start()),
            jsdoc.parse(match[0].decode(errors="replace")).tags,
        )
        groups: list[list[Param]] = []
        for tag in tags:
            if tag.name == "import":
                yield line, f"import type {' '.join(tag.text.split())};"
            elif tag.name == "typedef" and (own := jsdoc.param(tag.text)):
                groups.append([own])
            elif tag.name in ("property", "prop") and groups and (own := jsdoc.param(tag.text)):
                groups[-1].append(own.replace(name=f"{groups[-1][0].name}.{own.name}"))
        for own, *members in groups:
            yield line, f"type {own.name} = {_spelled(own, members)};"


def _spelled(own: Param, others: Iterable[Param]) -> str:
    """`{Object} options` takes its members from `options.name`, and `{Object[]} a` from `a[].b`."""
    others, text = list(others), own.type or "Object"
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    inside = re.compile(rf"{re.escape(own.name)}(?:\[\])?\.([\w$]+)")
    members = [
        _member(match[1], one, others) for one in others if (match := inside.fullmatch(one.name))
    ]
    body = f"{{ {' '.join(members)} }}"
    return re.sub(r"\b[Oo]bject\b", lambda _: body, text, count=1) if members else text


def _member(name: str, own: Param, others: list[Param]) -> str:
    comment = f"/** {' '.join(own.text.split())} */"
    return f"{comment} {name}{'?' * own.optional}: {_spelled(own, others)};"
