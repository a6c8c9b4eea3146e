"""How a file is written, so that a new one can look like it."""

from __future__ import annotations

import re
from typing import NamedTuple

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
_INDENT = re.compile(rb"[{(\[]\r?\n([ \t]+)\S")
_HOLDERS = ("variable_declarator", "export_statement")


class Habits(NamedTuple):
    quote: str
    indent: str
    end: str
    newline: str


class Borrowed(NamedTuple):
    """A name that a descriptor's frame uses, and where it comes from."""

    specifier: str
    clause: str  # what stands between `import` and `from`


class Frame(NamedTuple):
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
    holder = code.parent
    name = None if holder.kind == "export_statement" else definitions.exported_as(holder)
    if descriptor.kind != "object" or (name is None and holder.kind != "export_statement"):
        return None
    if written := holder.field("type"):
        parts["annotation"] = written.children[0]
    # Type arguments speak of the neighbour's own input.
    bare = {key: part.field("name") or part for key, part in parts.items()}
    imported = {key: found for key, part in bare.items() if (found := _borrowed(part))}
    if "wrapper" in bare and "wrapper" not in imported:
        return None
    texts = {key: bare[key].text for key in imported}
    imports = tuple(dict.fromkeys(imported.values()))
    return Frame(None if name == "default" else name, **texts, imports=imports)


def _borrowed(use: Code) -> Borrowed | None:
    first = next(code for code in use.walk() if not code.children)
    name = binding(first)
    statement = name.enclosing(("import_statement",)) if name else None
    source = statement.field("source") if statement else None
    if name is None or source is None:
        return None
    original = bindings.imported_name(name)
    clause = name.parent.text if name.parent.kind == "namespace_import" else name.text
    if name.parent.kind == "import_specifier":
        clause = (
            f"{{ {original.text} as {name.text} }}" if original is not name else f"{{ {clause} }}"
        )
    is_type = use.kind in ("type_identifier", "nested_type_identifier")
    return Borrowed(source.key, f"type {clause}" if is_type else clause)
