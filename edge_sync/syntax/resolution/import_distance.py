"""Which files lie a few imports from some others, judged by bytes so that none is parsed."""

from __future__ import annotations

import re
from collections.abc import Collection

from edge_sync.syntax.project import Project

_SPECIFIER = re.compile(rb"""(?:from|import\(|require\()\s*["']([^"'\n]+)["']""")
_PASSED_ON = re.compile(rb"""export\s[^;"'=(]*?from\s*["']([^"'\n]+)["']""")


class Nearness:
    def __init__(self, project: Project, goals: Collection[str]) -> None:
        self._project, self._goals = project, goals
        self._near: dict[tuple[str, int], bool] = {}

    def is_near(self, path: str, steps: int) -> bool:
        """Whether `path` is a goal, or `steps` imports lead to one. A barrel is not a step."""
        if path in self._goals:
            return True
        if (path, steps) not in self._near:
            self._near[path, steps] = False  # for files that import each other
            data = self._project.files.read(path) or b""
            imported = _SPECIFIER.findall(data)
            passed_on = _PASSED_ON.findall(data) if imported and b"export" in data else []
            self._near[path, steps] = (
                # A script with no imports may be using any other's globals.
                (steps > 0 and not imported and (b"export " not in data or b"defineStore" in data))
                or any(self._leads(path, specifier, steps) for specifier in passed_on)
                or (steps > 0 and any(self._leads(path, one, steps - 1) for one in imported))
            )
        return self._near[path, steps]

    def _leads(self, path: str, specifier: bytes, steps: int) -> bool:
        target = self._project.resolve(path, specifier.decode(errors="replace"))
        return target.kind == "file" and self.is_near(target.path, steps)
