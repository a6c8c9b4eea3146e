"""The files that import descriptors and register them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from msgspec import field

from edge_sync.frozen import Frozen
from edge_sync.syntax import exports
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.ownership import entry_of
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.tools import find_objects
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.layout import Layout
from edge_sync.tools.registrations import registers_in
from edge_sync.workspace.file_kinds import SCRIPTS

_GLOBS = (b"import.meta.glob", b"require.context")
_FOR_COMPONENTS = re.compile(r"(?:use|provide)[A-Z]")


class Registrar(Frozen, dict=True):
    project: Project
    module: Module
    folder: str | None = None  # the tools folder whose index it is
    imports: dict[str, Import] = field(default_factory=dict)  # by the tool file that they load

    @property
    def path(self) -> str:
        return self.module.path

    @cached_property
    def takes_all(self) -> bool:
        return any(glob in self.module.data for glob in _GLOBS)

    @property
    def globs(self) -> list[Code]:
        """The calls that take in a whole folder."""
        spelled = (
            self.module.at(at) for glob in _GLOBS for at in self.module.offsets(glob.decode())
        )
        return [call for code in spelled if (call := code.enclosing(("call_expression",)))]

    def uses(self, path: str) -> bool:
        return path in self.imports and _is_used(self.imports[path])

    def takes(self, tool: Tool) -> bool:
        """Whether this file, or any other, makes use of the tool."""
        if tool.file == self.path or self.takes_all:
            return True
        if self.uses(tool.file):
            offered, key = tool.site.module.exports, exports.export_key(tool.site)
            # Among several exports, one that its own file never uses must be imported by name.
            stands_alone = key and len(offered) > 1 and not references(offered[key].code)
            return not stands_alone or exports.is_taken(self.project, tool.site)
        return any(
            _is_used(found)
            and (module is self.module or find_objects.hands_on(found, self.project))
            for module, found in self.project.importers(tool.file)
        )

    def cannot_call(self, tool: Tool) -> bool:
        """Whether the tool needs a component, and this file has no such tool to call it beside."""
        if not needs_a_component(tool, self.project):
            return False
        names = (name.text for found in self.imports.values() for name in found.names)
        return not any(map(_FOR_COMPONENTS.match, names))

    def lists_together(self, tool: Tool) -> bool:
        """Whether the tool is in the one list or block that registers all the others."""
        found = self.imports.get(tool.file)
        return found is not None and self._list_of(found) is not None and len(self._lists) == 1

    @property
    def has_several_lists(self) -> bool:
        """As for visitors and for admins. Which one a new tool belongs in takes judgement."""
        return len(self._lists - {None}) > 1

    @cached_property
    def _lists(self) -> set[Code | None]:
        return set(map(self._list_of, self.imports.values()))

    def _list_of(self, found: Import) -> Code | None:
        uses = [use for name in found.names for use in references(name)]
        return find_objects.list_around(entry_of(uses[0]), "unregister") if uses else None


def needs_a_component(tool: Tool, project: Project) -> bool:
    """Whether it registers itself in a hook or a provider, which frameworks know by the name."""
    is_named = _FOR_COMPONENTS.match(exports.export_key(tool.site) or "")
    return bool(is_named) and registers_in(tool.code.module, project)


def _is_used(found: Import) -> bool:
    return not found.names or any(map(references, found.names))


def index_of(project: Project, folder: str) -> str | None:
    paths = (project.files.join(folder, f"index{ending}") for ending in SCRIPTS)
    return next((path for path in paths if path in project.files.paths), None)


def registrars_of(
    project: Project, stated: Layout, tools_in: Mapping[str, list[Tool]]
) -> list[Registrar]:
    found = _indexes(project, stated, tools_in)
    indexed = {path for registrar in found.values() for path in registrar.imports}
    for path, tools in tools_in.items():
        if path in indexed or path in found or registers_in(tools[0].code.module, project):
            continue
        for module, one in project.importers(path):
            if one.names and find_objects.hands_on(one, project):
                found.setdefault(module.path, Registrar(project, module)).imports[path] = one
    return list(found.values())


def _indexes(
    project: Project, stated: Layout, tools_in: Mapping[str, list[Tool]]
) -> dict[str, Registrar]:
    found = {}
    for folder in stated.folders:
        if (path := index_of(project, folder)) and (module := project.module(path)):
            targets = ((project.resolve(path, one.specifier).path, one) for one in module.imports)
            imports = {target: one for target, one in targets if target in tools_in}
            found[path] = Registrar(project, module, folder, imports)
    return found
