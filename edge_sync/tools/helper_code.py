"""The exports and class members that belong to the tools, as only tools and tests use them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.ownership import Ownership
from edge_sync.syntax.scopes import binding, references
from edge_sync.tools.index import ToolIndex

_MEMBERS = ("method_definition", "public_field_definition")


def with_helpers(index: ToolIndex, owned: Ownership) -> Ownership:
    """`owned`, with its helpers and those that only they use."""
    module = owned.module
    top = list(definitions.top_level(module))
    waiting = [code for code in top if _is_for_tools_only(index, code)]
    waiting += filter(_is_private_member, module.root.walk())
    found = list(filter(partial(_is_their_type, index), top))
    while True:
        owned = Ownership(module, [*owned.roots, *_with_exports(found)])
        found = [code for code in waiting if _only_tools_use(owned, code)]
        if not found:
            return owned
        waiting = [code for code in waiting if code not in found]


def _is_their_type(index: ToolIndex, code: Code) -> bool:
    """The app may use it too: a type does nothing, and the compiler checks its users."""
    name = definitions.name_of(code)
    return bool(name and definitions.is_type(code) and index.feeds_tools(name))


def _with_exports(helpers: list[Code]) -> Iterator[Code]:
    for helper in helpers:
        yield definitions.statement_of(helper)
        yield from map(_export_entry, filter(_is_export, _uses(helper)))


def _is_private_member(code: Code) -> bool:
    if code.kind not in _MEMBERS or code.parent.kind != "class_body" or code.child("decorator"):
        return False
    modifier = code.child("accessibility_modifier")
    return bool(
        code.child("private_property_identifier") or (modifier and modifier.text == "private")
    )


def _only_tools_use(owned: Ownership, definition: Code) -> bool:
    """One that nothing uses may be for a framework to call, and one around a tool may guard it."""
    if any(map(definition.contains, owned.roots)):
        return False
    uses = [use for use in _uses(definition) if not _is_export(use)]
    return bool(uses) and all(map(owned.owns, uses))


def _uses(definition: Code) -> list[Code]:
    name = definitions.name_of(definition)
    if name is None:
        return []
    spelled = name.module.names(name.text) if definition.kind in _MEMBERS else references(name)
    return [code for code in spelled if not definition.contains(code)]


def _is_export(use: Code) -> bool:
    return use.parent.kind == "export_specifier"


def _export_entry(use: Code) -> Code:
    clause = use.parent.parent
    return clause.parent if len(clause.children) == 1 else use.parent


def _is_for_tools_only(index: ToolIndex, definition: Code) -> bool:
    """Whether it is exported, and no app code in another file uses it. Tests are not searched."""
    key = definitions.exported_as(definition)
    if key in (None, "default") or not definition.module.is_all_script:
        return False
    for path in index.project.search.files(str(key)):
        if path != definition.file and not index.is_all_tools(path):
            module = index.project.module(path)
            if module is None or _app_needs(index, module, str(key)):
                return False
    return True


def _app_needs(index: ToolIndex, module: Module, name: str) -> bool:
    """Whether app code in a file takes `name` from elsewhere, with an import or without."""
    if module.has_in_markup(name):
        return True
    for code in module.names(name):
        uses = [code]
        if code.parent.kind == "import_specifier":
            uses = references(code.parent.children[-1])
        elif code.kind == "identifier" and binding(code):
            continue
        if not all(map(index.is_own, uses)):
            return True
    return False
