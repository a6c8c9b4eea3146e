"""Where a file's imports lead in several steps, judged by bytes so that few files are parsed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from edge_sync.syntax.code import Code
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.queries import is_transformed
from edge_sync.syntax.resolution.resolver import Target

_SPECIFIER = re.compile(rb"""(?:from|import\(|require\()\s*["']([^"'\n]+)["']""")
_PASSED_ON = re.compile(
    rb"""export\s*+(?:type\s*+)?(?:\*\s*+(?:as\s++[\w$]++)?|\{[^{}]*+\})\s*+"""
    rb"""from\s*+["']([^"'\n]++)["']"""
)
_TYPE_ONLY = re.compile(rb"(?:import|export)\s+type\b(?!\s*(?:,|from\b))")
_NOT_FOUND = ("absent", "unknown")
_EXPORTED_CALL = re.compile(rb"export (?:const \w+ ?=|default) ?define[A-Z]")


class Nearness:
    def __init__(self, project: Project, is_goal: Callable[[str], bool]) -> None:
        self._project, self._is_goal = project, is_goal
        self._near: dict[tuple[str, int], bool] = {}

    def is_near(self, path: str, steps: int) -> bool:
        """Whether `path` is a goal, or `steps` imports lead to one. A barrel is not a step."""
        if self._is_goal(path):
            return True
        if (path, steps) not in self._near:
            self._near[path, steps] = False  # for files that import each other
            self._near[path, steps] = self._imports_near(path, steps)
        return self._near[path, steps]

    def _imports_near(self, path: str, steps: int) -> bool:
        data = self._project.files.read(path) or b""
        imported = _SPECIFIER.findall(data)
        if not imported:
            # It may be using any other script's globals, or names that the build imports for it.
            return steps > 0 and (b"export " not in data or bool(_EXPORTED_CALL.search(data)))
        passed_on = _PASSED_ON.findall(data) if b"export" in data else []
        if any(self._leads(path, specifier, steps) for specifier in passed_on):
            return True
        return steps > 0 and any(self._leads(path, one, steps - 1) for one in imported)

    def _leads(self, path: str, specifier: bytes, steps: int) -> bool:
        target = self._project.resolve(path, specifier.decode(errors="replace"))
        return target.kind == "file" and self.is_near(target.path, steps)


class Barrels:
    """Finds the re-exports that lead to no file. One keeps its whole barrel from loading."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._targets: dict[str, list[Target]] = {}
        self._suspects: dict[str, bool] = {}

    def dead_ends(self, found: Import) -> Iterator[Code]:
        """The strings of those that an import depends on, through any depth of barrels."""
        pending, seen = [found], {found}
        while pending:
            one = pending.pop()
            target = self._project.resolve(one.source.file, one.specifier)
            if target.kind in _NOT_FOUND and one is not found:
                yield one.source
            elif target.kind == "file" and not is_transformed(one.specifier):
                further = [f for f in self._reexports(target.path, found) if f not in seen]
                seen.update(further)
                pending += further

    def _reexports(self, path: str, found: Import) -> list[Import]:
        module = self._project.module(path) if self._is_suspect(path) else None
        if module is None:
            return []
        passed_on = [one for one in module.imports if one.statement.kind == "export_statement"]
        # Types are gone before anything loads, so they matter only to those who name them.
        names = {imported_as(name) for name in found.names}
        return [one for one in passed_on if _loads(one, found) or _may_offer(one, names, module)]

    def _is_suspect(self, start: str) -> bool:
        """Whether the bytes of the barrels from `start` on show a dead end."""
        if start not in self._suspects:
            pending, seen, kinds = [start], {start}, set()
            while pending:
                targets = self._passed_on(pending.pop())
                kinds |= {target.kind for target in targets}
                further = {target.path for target in targets if target.kind == "file"} - seen
                seen |= further
                pending += further
            self._suspects[start] = not kinds.isdisjoint(_NOT_FOUND)
        return self._suspects[start]

    def _passed_on(self, path: str) -> list[Target]:
        if path not in self._targets:
            written = _PASSED_ON.findall(self._project.files.read(path) or b"")
            specifiers = [one.decode(errors="replace") for one in written]
            self._targets[path] = [self._project.resolve(path, one) for one in specifiers]
        return self._targets[path]


def _loads(*imports: Import) -> bool:
    return not any(_TYPE_ONLY.match(one.statement.raw) for one in imports)


def _may_offer(reexport: Import, names: set[str], module: Module) -> bool:
    if reexport.source in module.star_exports:
        return not names <= module.exports.keys() and len(module.star_exports) == 1
    return any(
        name in module.exports and module.exports[name].source is reexport.source for name in names
    )
