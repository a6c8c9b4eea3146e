"""Whether a piece of code in a tool file ever runs, and on what conditions."""

from __future__ import annotations

from collections.abc import Collection

from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import symbol
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declared_names, references
from edge_sync.tools.guards.conditions import Condition, conditions_on

_MAX_BARRELS = 4


class Execution:
    """Code that nothing is seen to call may be the framework's to call: a page, or a script.

    So such code counts as running before a change, and after it only if it is the same code.
    """

    def __init__(self, project: Project, files: Collection[str], before: Execution | None) -> None:
        """`files` are those that a change can edit. All other code is taken to run."""
        self._project, self._files, self._before = project, files, before
        self._is_called: dict[tuple[str, str], bool] = {}  # by file and function
        self._known: dict[Code, list[Condition] | None] = {}

    def conditions(self, code: Code) -> list[Condition] | None:
        """None where it never runs."""
        if code.file not in self._files:
            return conditions_on(code)
        scope = code.enclosing(FUNCTIONS) or code.module.root
        if scope not in self._known:
            self._known[scope] = None  # to call itself does not make it run
            self._known[scope] = self._of_scope(scope)
        outer = self._known[scope]
        return None if outer is None else conditions_on(code) + outer

    def _of_scope(self, scope: Code) -> list[Condition] | None:
        callers = self._callers(scope)
        if callers == [scope]:
            return self.conditions(scope)
        ways = [way for way in map(self.conditions, callers) if way is not None]
        key = scope.file, "" if scope is scope.module.root else symbol(scope)
        if self._before is None:
            self._is_called[key] = bool(ways)
            return min(ways, key=len, default=[])
        # A method that is new may be one that a framework calls, such as `ngOnInit`.
        may_start = scope.kind == "method_definition" and not ways
        was_called = self._before._is_called.get(key, not may_start)
        return min(ways, key=len, default=None if was_called else [])

    def _callers(self, scope: Code) -> list[Code]:
        if scope is scope.module.root:
            importers = self._project.importers(scope.file)
            return [found.statement for _, found in importers if _loads(found)]
        if scope.kind == "method_definition":
            spelled = scope.module.names(symbol(scope))
            return [one for one in spelled if one.parent.kind == "member_expression"]
        holder = scope if declared_names(scope) else scope.wrapped().parent
        if holder is scope or holder.kind in ("variable_declarator", "export_statement"):
            return users_of(self._project, declared_names(holder), holder)[0]
        return [scope]  # a callback runs where it is handed over


def _loads(found: Import) -> bool:
    return not found.statement.has("type")


def users_of(project: Project, names: list[Code], holder: Code) -> tuple[list[Code], bool]:
    """The uses of what `holder` declares or exports, in any file, and whether all are unseen."""
    module = holder.module
    local = [use for name in names for use in references(name)]
    keys = _export_keys(holder, {*names, *local})
    uses = [use for use in local if use.parent.kind not in ("export_specifier", "export_statement")]
    for key in keys:
        uses += _imported_uses(project, module, key, 0)
    is_offered = bool(keys) or module.is_classic or not module.is_all_script
    return uses, is_offered and not uses


def _export_keys(holder: Code, mentions: set[Code]) -> list[str]:
    exports = holder.module.exports.items()
    return [key for key, one in exports if one.code in mentions or holder.contains(one.code)]


def _imported_uses(project: Project, module: Module, key: str, depth: int) -> list[Code]:
    uses: list[Code] = []
    for importer, found in project.importers(module.path) if depth < _MAX_BARRELS else ():
        if found.statement.kind == "call_expression":  # `import()` or `require()`
            uses.append(found.statement)
        for name in (name for name in found.names if imported_as(name) in (key, "*")):
            uses += [use for use in references(name) if _may_mean(use, name, key)]
        for public in _exported_again(importer, found, key):
            uses += _imported_uses(project, importer, public, depth + 1)
    return uses


def _may_mean(use: Code, name: Code, key: str) -> bool:
    """Of a namespace, `tools.other` is not about `key`."""
    is_member = imported_as(name) == "*" and use.parent.kind == "member_expression"
    return not is_member or use.parent.children[-1].text == key


def _exported_again(importer: Module, found: Import, key: str) -> list[str]:
    if found.source in importer.star_exports:
        return [key]
    again = (
        (public, one.code) for public, one in importer.exports.items() if one.source is found.source
    )
    return [public for public, code in again if code.key == key or code.kind == "namespace_export"]
