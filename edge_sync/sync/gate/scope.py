"""A change keeps to the tool files, and to the tools' part of a file that the app shares."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from edge_sync.infer.values import Missing, root_env
from edge_sync.sync.gate.forms import edits_only_attributes
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.sync.gate.soundness import may_edit
from edge_sync.sync.gate.wiring import with_wiring
from edge_sync.syntax.code import Code
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.ownership import Ownership
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.helper_code import with_helpers
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.linking.trace import import_uses
from edge_sync.tools.registration_code import unframed
from edge_sync.workspace.file_kinds import TEMPLATES

_APP_CODE = (
    "changes app code; only descriptors, their registration and what feeds them may change there"
)
_MARKUP = "changes app code; only a form's tool* attributes may change there, as plain text"


def out_of_scope(proposal: Proposal) -> Iterator[Refusal]:
    before, after = proposal.before.index, proposal.after.index
    for path in sorted(proposal.edits):
        if not may_edit(before, path):
            yield Refusal(path, proposal.new_line(path), "is not a tool file")
        elif before.forms and edits_only_attributes(proposal, path):
            continue
        elif _is_only_markup(before, path):
            yield Refusal(path, proposal.new_line(path), _MARKUP)
        elif path not in before.project.files.paths and _serves_tools(after, path):
            continue
        elif before.app_code(path) != after.app_code(path) and (line := _app_edit(proposal, path)):
            yield Refusal(path, line, _APP_CODE)


def _is_only_markup(index: ToolIndex, path: str) -> bool:
    """It is editable for its forms alone, or is a template that we do not read as a script."""
    is_unread = path.endswith(TEMPLATES) and index.project.module(path) is None
    return is_unread or not index.layout.allows(path)


def _serves_tools(index: ToolIndex, path: str) -> bool:
    """Whether a file holds tools, or a file that does imports it."""
    importers = (module.path for module, _ in index.project.importers(path))
    return path in index.tools_in or any(importer in index.tools_in for importer in importers)


def _app_edit(proposal: Proposal, path: str) -> int | None:
    """The first line at which more has changed than the tools, their helpers and their frames."""
    old, new = _both_sides(proposal, path)
    if _rest(old) != _rest(new):
        return _first_difference(old, new) or proposal.new_line(path)
    broken = _broken_imports(proposal.before.index.project, path)
    had, has = _app_imports(old, broken), _app_imports(new, broken)
    lines = [(has.get(key) or had[key]).line for key in had.keys() ^ has.keys()]
    return min(lines, default=None)


def _both_sides(proposal: Proposal, path: str) -> tuple[Ownership | None, Ownership | None]:
    kept = {tool for pair in proposal.pairs if all(pair) for tool in pair if tool}
    before, after = proposal.before.index, proposal.after.index
    old, new = (_owned(side, path, kept, proposal.edits[path] is None) for side in (before, after))
    if not old or not new:
        return old, new
    return (
        with_wiring(old, new.module, before.project, is_new=False),
        with_wiring(new, old.module, after.project, is_new=True),
    )


def _owned(index: ToolIndex, path: str, kept: set[Tool], is_deleted: bool) -> Ownership | None:
    if not index.project.module(path):
        return None
    going: list[Code] = []
    staying: list[Code] = []
    for tool in index.tools:
        (staying if tool in kept else going).extend(_pieces(index, tool, path))
    return with_helpers(index, unframed(index.ownership(path), going, staying, is_deleted))


def _pieces(index: ToolIndex, tool: Tool, path: str) -> list[Code]:
    """Where a file holds a tool, or lists it."""
    pieces = [code for code in (tool.code, tool.site) if code.file == path]
    for registrar in index.registrars:
        if registrar.path == path and tool.file in registrar.imports:
            pieces += (
                use for name in registrar.imports[tool.file].names for use in references(name)
            )
    return pieces


def _rest(owned: Ownership | None) -> bytes:
    """Less the imports of names, whose order does not matter."""
    if owned is None:
        return b""
    imports = (found.statement for found in owned.module.imports if found.names)
    return Ownership(owned.module, [*owned.roots, *imports]).rest()


def _app_imports(owned: Ownership | None, broken: set[str]) -> dict[tuple[str, ...], Code]:
    found: dict[tuple[str, ...], Code] = {}
    if owned is None:
        return found
    for one in owned.module.imports:
        for name in one.names:
            if name.text not in broken and owned.serves_others(name):
                found[one.specifier, imported_as(name), name.text] = name
    return found


def _broken_imports(project: Project, path: str) -> set[str]:
    """The imported names that lead nowhere. To mend one harms nothing, whoever uses it."""
    module = project.module(path)
    uses = import_uses(module, root_env(project)) if module else []
    return {use.site.text for use in uses if isinstance(use.value, Missing)}


def _first_difference(old: Ownership | None, new: Ownership | None) -> int | None:
    for was, now in zip_longest(_app_words(old), _app_words(new)):
        if was is None or now is None or was.raw != now.raw:
            return (now or was).line
    return None


def _app_words(owned: Ownership | None) -> Iterator[Code]:
    if owned is None:
        return
    for code in owned.module.root.walk(skip=("import_statement",)):
        if not code.children and not owned.owns(code):
            yield code
