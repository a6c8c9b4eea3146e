"""The tools that plug-ins find: positional calls, decorated methods, elements and the like."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from edge_sync.infer.json_value import InputSchema
from edge_sync.infer.values import Const, Env, Struct, root_env, text_of
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Shape
from edge_sync.syntax.project import Project
from edge_sync.tools import find_objects
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.find_objects import FoundObject

if TYPE_CHECKING:
    from edge_sync.tools.linking.linker import Linker


class DeclaredTool(Tool):
    def __init__(self, declared: Declared, env: Env, linker: Callable[[], Linker]) -> None:
        code = declared.code or declared.site
        struct = Struct(dict(declared.members), False, declared.site)
        super().__init__(FoundObject(struct, code, declared.site, env), declared.handler, linker)
        self._declared = declared
        self.can_be_removed = declared.stands_alone

    @cached_property
    def schema(self) -> InputSchema:
        derive = self._declared.schema
        return InputSchema(derive(), {}, False, None, None) if derive else super().schema

    @cached_property
    def annotations(self) -> dict[str, Any]:
        return super().annotations | dict(self._declared.hints)


def _shapes(project: Project) -> list[Shape]:
    return [plugin.shape for plugin in project.plugins.active(Plugin) if plugin.shape]


def marks(project: Project) -> list[str]:
    return [mark for shape in _shapes(project) for mark in shape.marks]


def find_declared(
    project: Project, paths: Collection[str] | None, linker: Callable[[], Linker]
) -> Iterator[tuple[str, DeclaredTool]]:
    """Each with the file that hands it to its library. `paths` limits those files."""
    seen = set()
    for shape in _shapes(project):
        for path in _marked(shape, project, paths):
            module = project.module(path)
            for one in shape.find(module, root_env(project)) if module else ():
                for declared, env in _copies(one, shape, project):
                    tool = DeclaredTool(declared, env, linker)
                    if (tool.site, tool.name) not in seen and not tool.file.startswith("../"):
                        seen.add((tool.site, tool.name))
                        yield path, tool


def _marked(shape: Shape, project: Project, paths: Collection[str] | None) -> list[str]:
    if paths is None:
        found = {path for mark in shape.marks for path in project.search.files(mark)}
        return sorted(path for path in found if not path.startswith("../"))
    return [path for path in paths if _is_marked(shape, project.files.read(path) or b"")]


def _is_marked(shape: Shape, data: bytes) -> bool:
    return any(mark.encode() in data for mark in shape.marks)


def _copies(one: Declared, shape: Shape, project: Project) -> list[tuple[Declared, Env]]:
    """Where a loop or a function supplies the name, the tool once for each name."""
    root = root_env(project)
    if _is_named(one):
        return [(one, root)]
    for contexts in find_objects.widening_contexts(one.site, root):
        if found := [copy for env, _ in contexts for copy in _read_again(one, shape, env)]:
            return found
    description = one.members.get("description")
    return [(one, root)] if description and isinstance(description.load(), Const) else []


def _read_again(one: Declared, shape: Shape, env: Env) -> Iterator[tuple[Declared, Env]]:
    for copy in shape.find(one.site.module, env):
        if copy.site is one.site and _is_named(copy):
            yield copy.replace(stands_alone=False), env


def _is_named(one: Declared) -> bool:
    return "name" in one.members and text_of(one.members["name"].load()) is not None
