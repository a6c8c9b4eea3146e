"""Whether a control runs code that is new in its component. Only then is it worth following."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from edge_sync.history.snapshot import Snapshot
from edge_sync.infer.evaluate import NAMES
from edge_sync.rules.operations.sites import sites_in
from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import binding, declaration_of, names_in
from edge_sync.tools.linking import templates

_MAX_STEPS = 4


class Changed:
    def __init__(self, then: Snapshot) -> None:
        self._then, self._project = then, then.now.project
        self._new_lines = cache(self._read_new_lines)
        self._leads_to_a_new_line = cache(self._search)

    def touches(self, trigger: Trigger) -> bool:
        if self._has_new_line(trigger.file, trigger.offset, trigger.offset + trigger.length):
            return True
        module = templates.script_of(self._project, trigger.file)
        pieces = list(trigger.code)
        for chain in trigger.names:
            pieces += _named(module, chain.removeprefix("this.").partition(".")[0])
        return any(self._leads_to_a_new_line(piece, _MAX_STEPS) for piece in pieces)

    def _search(self, piece: Code, steps: int) -> bool:
        if self._has_new_line(piece.file, piece.start, piece.end):
            return True
        return steps > 0 and any(self._leads_to_a_new_line(c, steps - 1) for c in _used_by(piece))

    def _has_new_line(self, path: str, start: int, end: int) -> bool:
        lines = self._new_lines(path)
        index = bisect_left(lines, start, key=lambda line: line[1])
        return index < len(lines) and lines[index][0] <= end

    def _read_new_lines(self, path: str) -> list[tuple[int, int]]:
        """The start and the end of each."""
        old = {line.strip() for line in (self._then.files.read(path) or b"").splitlines()}
        found, start = [], 0
        for line in self._project.search.content.get(path, b"").splitlines(keepends=True):
            if line.strip() not in old:
                found.append((start, start + len(line) - 1))
            start += len(line)
        return found


def _named(module: Module | None, name: str) -> list[Code]:
    if module is None:
        return []
    declared = names_in(module.root).get(name, [])
    return [*map(declaration_of, declared), *definitions.definitions(module, name)]


def _used_by(piece: Code) -> Iterator[Code]:
    """The file's own declarations of what it may run."""
    for code in sites_in(piece):
        while code.kind == "member_expression" and code.children[0].kind != "this":
            code = code.children[0].unwrapped()
        if code.kind == "member_expression":
            yield from definitions.definitions(code.module, code.children[-1].text)
        elif code.kind in NAMES and (declared := binding(code)):
            yield declaration_of(declared)
