"""`navigator.modelContext` becomes `document.modelContext`, with the old name as a fallback."""

from __future__ import annotations

from edge_sync.edit.editor import Editor, source_text
from edge_sync.repair.migration.declaring import declare, is_typed
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.tools.browser_api import context
from edge_sync.tools.browser_api.obstacles import script_of
from edge_sync.tools.browser_api.uses import Uses
from edge_sync.tools.index import ToolIndex

# A variable of navigator's own type keeps each declaration, cast and narrowing valid.
_COMMENT = "// Browsers have moved navigator.modelContext to document.modelContext.\n"
_HOST = "const mcpHost = globalThis.document?.modelContext ? document : globalThis.navigator;"
_TYPED_HOST = """\
const isOnDocument = typeof document !== 'undefined' && 'modelContext' in document;
const mcpHost = (isOnDocument ? document : globalThis.navigator) as Navigator;"""
_NEED_NO_BRACKETS = ("variable_declarator", "return_statement", "parenthesized_expression")


def rewrite(chosen: list[Uses], files: list[Uses], editor: Editor, index: ToolIndex) -> None:
    for uses in chosen:
        scripts: dict[tuple[int, int], list[Code]] = {}
        for site in uses.on_navigator:
            scripts.setdefault(script_of(site), []).append(site)
        for sites in scripts.values():
            if len(sites) == 1 and _fits_in_place(sites[0]):
                _in_place(sites[0], editor)
            else:
                _through_a_variable(sites, editor)


def _fits_in_place(site: Code) -> bool:
    """Not under a test of `navigator`, which a server passes though it has no document."""
    owner = site.wrapped()
    if context.member_name(owner.parent) is None or b"typeof navigator" in site.module.data:
        return False
    statement = site.enclosing(("expression_statement",))
    if statement and statement.start == owner.start and not statement.raw.endswith(b";"):
        return False  # a bracket there would continue the line before
    return not is_typed(site) or owner.raw.endswith(b" as any)")


def _in_place(site: Code, editor: Editor) -> None:
    access = site.wrapped().parent
    old = source_text(access)
    both = f"{old.replace('navigator', 'document', 1)} ?? {old}"
    editor.replace(access, both if access.parent.kind in _NEED_NO_BRACKETS else f"({both})")


def _through_a_variable(sites: list[Code], editor: Editor) -> None:
    block = _block_around(sites)
    declare(editor, block, sites[0], _COMMENT + (_TYPED_HOST if is_typed(sites[0]) else _HOST))
    for site in sites:
        editor.replace(site, "mcpHost")


def _block_around(sites: list[Code]) -> Code:
    """The body of the innermost function that holds them all, or the file."""
    for code in sites[0].ancestors():
        is_body = code.kind == "statement_block" and code.parent.kind in FUNCTIONS
        if is_body and code.contains(sites[-1]):
            return code
    return sites[0].module.root
