"""Edits that take knowledge of the language: names, imports and types."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.edit.editor import Editor, quoted, source_text
from edge_sync.syntax import definitions, signatures
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.ownership import list_entry
from edge_sync.syntax.scopes import declaration_of, declarations, references

_IDENTIFIER = re.compile(r"(?!\d)[\w$]+")
_RESERVED = frozenset(
    "await break case catch class const continue debugger default delete do else enum export"
    " extends false finally for function if import in instanceof interface let new null package"
    " private public return static super switch this throw true try typeof var void while with"
    " yield".split()
)


def free_name(module: Module, wanted: str, taken: set[str]) -> str:
    """`cart-add` as `cartAdd`, changed where the file already spells that."""
    first, *rest = re.findall(r"[^\W_]+", wanted) or ["tool"]
    name = first + "".join(word[0].upper() + word[1:] for word in rest)
    name = name if _IDENTIFIER.fullmatch(name) else f"tool{name}"
    while (
        name in _RESERVED
        or name in taken
        or any(c.kind == "identifier" for c in module.names(name))
    ):
        name += "Tool"
    return name


def rename(editor: Editor, site: Code, name: str, everywhere: bool) -> str:
    """Make an import, a pattern or a member access say `name`, and give the entry's new text.

    Without `everywhere`, or where `name` is in use, the file keeps the old name as an alias.
    """
    shorthand = site.kind == "shorthand_property_identifier_pattern"
    binds = shorthand or _stands_alone(site, "import_specifier")
    text = _spelling(site, name)
    if binds and name != site.text:
        if everywhere and _can_rebind(site, name):
            _rename_uses(editor, site, name)
        else:
            text = f"{name}{':' if shorthand else ' as'} {site.text}"
    if site.parent.kind == "import_specifier" and site.parent.children[-1].text == name:
        editor.splice(site.module, site.start, site.parent.end, name)  # `a as a`
        return source_text(site.parent)[: site.start - site.parent.start] + name
    editor.replace(site, text)
    entry = list_entry(site)
    return (
        source_text(entry)[: site.start - entry.start]
        + text
        + entry.module.data[site.end : entry.end].decode(errors="surrogateescape")
    )


def _spelling(site: Code, name: str) -> str:
    if site.kind == "shorthand_property_identifier" and declarations(site):  # only the key changes
        return f"{name}: {site.text}"
    return quoted(name, site) if site.kind == "string" else name


def _stands_alone(name: Code, kind: str) -> bool:
    """Whether it is a specifier of that kind with no `as`."""
    return name.parent.kind == kind and len(name.parent.children) == 1


def _can_rebind(site: Code, name: str) -> bool:
    if name in _RESERVED or declaration_of(site).parent.parent.kind == "export_statement":
        return False
    return all(code.kind == "property_identifier" for code in site.module.names(name))


def _rename_uses(editor: Editor, site: Code, name: str) -> None:
    for use in references(site):
        if _stands_alone(use, "export_specifier"):
            editor.replace(use, f"{name} as {use.text}")
        elif use.kind == "shorthand_property_identifier":
            editor.replace(use, f"{use.text}: {name}")
        else:
            editor.replace(use, name)


def import_like(model: Import | None, clause: str, specifier: str, keyword: str = "") -> str:
    """An import statement with the quotes, spacing and semicolon of `model`."""
    source = quoted(specifier, model.source) if model else f"'{specifier}'"
    text = model.statement.text if model else ";"
    if re.search(r"\{\S", text):
        clause = clause.replace("{ ", "{").replace(" }", "}")
    keyword = keyword or ("import type" if text.startswith("import type ") else "import")
    return (
        f"{keyword} {clause}{' from ' if clause else ''}{source}{';' if text.endswith(';') else ''}"
    )


def named_imports(found: Import) -> Code | None:
    clause = found.statement.child("import_clause")
    return clause.child("named_imports") if clause else None


def is_default_import(name: Code) -> bool:
    return name.parent.kind == "import_clause"


def literal_unions(code: Code, values: set[str]) -> Iterator[Code]:
    """The union types in `code` that list just `values`."""
    for piece in code.walk():
        if piece.kind == "union_type" and piece.parent.kind != "union_type":
            leaves = [
                leaf for leaf in piece.walk(skip=("literal_type",)) if leaf.kind != "union_type"
            ]
            if {leaf.children[0].key if leaf.children else None for leaf in leaves} == values:
                yield piece


def type_members(code: Code, name: str) -> list[Code]:
    """The members called `name` in the object types written in the parameters of `code`."""
    function = definitions.function_in(code)
    members = signatures.header(function).walk() if function else ()
    return [c for c in members if c.kind == "property_signature" and definitions.symbol(c) == name]


def braces_are_spaced(module: Module) -> bool:
    return len(re.findall(rb"(?<![$=])\{[\w.]", module.data)) <= module.data.count(b"{ ")


def remark_after(entry: Code) -> str:
    found = re.compile(rb",?([ \t]*//[^\r\n]*)").match(entry.module.data, entry.end)
    return found[1].decode(errors="surrogateescape") if found else ""
