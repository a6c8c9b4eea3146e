"""How a file is written, so that a new one can look like it."""

from __future__ import annotations

import re
from typing import NamedTuple

from edge_sync.frozen import Frozen
from edge_sync.infer import bindings
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import binding

_TERMINATED = (
    "import_statement",
    "lexical_declaration",
    "expression_statement",
    "return_statement",
)
_INDENT = re.compile(rb"[{(\[]\r?\n([ \t]++)[^\s*]")
_HOLDERS = ("variable_declarator", "export_statement")


class Habits(NamedTuple):
    quote: str
    indent: str
    end: str
    newline: str


class Borrowed(Frozen):
    """A name that a descriptor's frame uses, and where it comes from."""

    specifier: str
    clause: str  # what stands between `import` and `from`


class Frame(Frozen):
    """What stands around a descriptor: `export const NAME: TYPE = WRAPPER({…}) satisfies TYPE`."""

    name: str | None  # None for `export default`
    annotation: str = ""
    wrapper: str = ""
    satisfies: str = ""
    imports: tuple[Borrowed, ...] = ()


def habits(module: Module) -> Habits:
    pieces = list(module.root.walk())
    quotes = [code.text[0] for code in pieces if code.kind == "string"]
    ends = [code.text.endswith(";") for code in pieces if code.kind in _TERMINATED]
    indents = (match[1].decode() for match in _INDENT.finditer(module.data))
    return Habits(
        '"' if quotes.count('"') > quotes.count("'") else "'",
        min(indents, key=len, default="  "),
        "" if ends.count(False) > ends.count(True) else ";",
        "\r\n" if b"\r\n" in module.data else "\n",
    )


def frame_of(descriptor: Code) -> Frame | None:
    """None where it is anything but one exported object, as it is or handed to one function."""
    found = _parts_around(descriptor) if descriptor.kind == "object" else None
    if found is None:
        return None
    holder, parts = found
    if holder.kind == "export_statement":
        return _frame(None, parts)
    name = definitions.exported_as(holder)
    if name is None:
        return None
    if written := holder.field("type"):
        parts["annotation"] = written.children[0]
    return _frame(None if name == "default" else name, parts)


def _parts_around(descriptor: Code) -> tuple[Code, dict[str, Code]] | None:
    """The declaration that holds it, and the wrapper and `satisfies` type on the way there."""
    parts: dict[str, Code] = {}
    code = descriptor
    while code.parent.kind not in _HOLDERS:
        around = code.parent
        if around.kind == "satisfies_expression":
            parts["satisfies"] = around.children[1]
        elif around.kind == "arguments" and len(around.children) == 1 and "wrapper" not in parts:
            around = around.parent
            parts["wrapper"] = around.children[0]
        elif around.kind not in ("as_expression", "parenthesized_expression"):
            return None
        code = around
    return code.parent, parts


def _frame(name: str | None, parts: dict[str, Code]) -> Frame | None:
    texts: dict[str, str] = {}
    imports = []
    for key, part in parts.items():
        bare = part.field("name") or part  # type arguments speak of the neighbour's own input
        if found := _borrowed(bare):
            texts[key] = bare.text
            imports.append(found)
        elif key == "wrapper":
            return None
    return Frame(name, **texts, imports=tuple(dict.fromkeys(imports)))


def _borrowed(use: Code) -> Borrowed | None:
    first = next(code for code in use.walk() if not code.children)
    name = binding(first)
    statement = name.enclosing(("import_statement",)) if name else None
    source = statement.field("source") if statement else None
    if name is None or source is None:
        return None
    clause = _import_clause(name)
    is_type = use.kind in ("type_identifier", "nested_type_identifier")
    return Borrowed(source.key, f"type {clause}" if is_type else clause)


def _import_clause(name: Code) -> str:
    if name.parent.kind == "namespace_import":
        return name.parent.text
    if name.parent.kind != "import_specifier":
        return name.text
    original = bindings.imported_name(name)
    return f"{{ {name.text} }}" if original is name else f"{{ {original.text} as {name.text} }}"
