"""Code as it stands in its files, so that an agent can edit it without opening them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from os import fsencode
from posixpath import basename, dirname

from edge_sync.edit.insert_beside import seat_of
from edge_sync.report.results import Place
from edge_sync.report.text import one_line
from edge_sync.secrets.files import private_files
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.agent.brief.cutting import LONGEST_LINE, best_lines, cut, runs
from edge_sync.sync.agent.brief.ranking import Ranking
from edge_sync.sync.agent.brief.words import Words, words_in
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.tools import registrations
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.registrations import WEBMCP
from edge_sync.workspace.runtime_copies import MARK

# In characters.
_LONGEST_DESCRIPTOR = 6000
_LONGEST_HELPER = 1500
_HELPERS = 4000  # of one tool
_IMPORTS = 900
_SMALL_GAP = 120  # costs about as much as the heading that leaving it out would need
_SMALL_REST = 1200

_CODE_CONTEXT = 5  # lines

Lines = set[tuple[str, int]]  # a file, and a line in it counted from 0


class Source:
    def __init__(self, index: ToolIndex, ranking: Ranking, secrets: Secrets) -> None:
        self._index, self._ranking, self._secrets = index, ranking, secrets
        self._lines = cache(self._read)

    def _read(self, path: str) -> list[str]:
        """As the stage has them."""
        is_private = private_files(self._index.app, [path])
        content = None if is_private else self._index.project.files.read(path)
        text = self._secrets.mask_bytes(content or b"", path).decode("utf-8-sig", "replace")
        return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []

    def size(self, lines: Lines) -> int:
        return sum(min(len(self._lines(path)[at]), LONGEST_LINE) + 1 for path, at in lines)

    def of_tool(self, tool: Tool) -> Lines:
        """The descriptor, the helpers that it uses, and its file's imports."""
        found: Lines = set()
        for piece in (*tool.definition, tool.code):
            found |= self._of_code(piece, _LONGEST_DESCRIPTOR)
        most = self.size(found) + _HELPERS
        for piece in dict.fromkeys((*tool.described.pieces, *tool.trace.pieces)):
            more = found | self._of_code(piece, _LONGEST_HELPER)
            if self.size(more) <= most:
                found = more
        return found | self._imports(tool) | self._heads(tool.site)

    def _heads(self, code: Code) -> Lines:
        """The parameters of the functions around it, by which the app hands things in."""
        found: Lines = set()
        for function in code.ancestors():
            if body := definitions.name_of(function) and definitions.body_of(function):
                found |= self._of_lines(code.file, range(function.line - 1, body.line), _IMPORTS)
        return found

    def _imports(self, tool: Tool) -> Lines:
        """All of them if they are few, and else those that the tool uses."""
        imports = [one for one in tool.site.module.imports if compare.is_import(one.statement)]
        are_few = sum(len(one.statement.raw) for one in imports) <= _IMPORTS
        used = {use.site.text for use in (*tool.trace.uses, *tool.described.uses)}
        found: Lines = set()
        for one in imports:
            if are_few or any(name.text in used for name in one.names):
                found |= self._of_code(one.statement, _IMPORTS)
        return found

    def of_registration(self, tool: Tool) -> Lines:
        """Where a tool like this one is listed and registered."""
        index, found = self._index, set()
        calls = registrations.calls_in(tool.site.module, index.project)
        call = min(calls, key=lambda one: abs(one.line - tool.line), default=tool.site)
        for code in (*seat_of(tool.site, index.project).mentions, call):
            if not code.contains(tool.site):
                found |= self._around(code.file, code.line, range(code.line - 3, code.line + 2))
                found |= self._heads(code)
        for registrar in index.registrars:
            if tool.file in registrar.imports:
                names = " ".join(name.text for name in registrar.imports[tool.file].names)
                found |= self._of_code(registrar.module.root, _LONGEST_HELPER, words_in(names))
        return found

    def of_file(self, path: str) -> Lines:
        return self._of_lines(path, range(len(self._lines(path))), _LONGEST_DESCRIPTOR // 2)

    def of_place(self, place: Place) -> Lines:
        """The definition that starts on a line of the app, or else the lines around it."""
        module = self._index.project.module(place.file)
        for code in compare.all_definitions(module) if module else ():
            if code.line == place.line:
                return self._around(place.file, place.line, _line_range(code))
        return self._around(place.file, place.line, range(place.line - 4, place.line + 6))

    def _around(self, path: str, line: int, lines: range) -> Lines:
        return self._best(path, lines, _LONGEST_HELPER // 2, lambda at: 1 / abs(at + 1.5 - line))

    def _of_code(self, code: Code, budget: int, wanted: Words | None = None) -> Lines:
        return self._of_lines(code.file, _line_range(code), budget, wanted)

    def _of_lines(self, path: str, lines: range, budget: int, wanted: Words | None = None) -> Lines:
        """If they are too many, the lines that share most with the changes, and then the first."""
        ranking, text = self._ranking, self._lines(path)

        def score(at: int) -> float:
            return 1 + ranking.rarity.shared(words_in(text[at]), wanted or ranking.change_words)

        return self._best(path, lines, budget, score, _CODE_CONTEXT)

    def _best(
        self, path: str, lines: range, budget: int, score: Callable[[int], float], context: int = 1
    ) -> Lines:
        text = self._lines(path)
        held = [at for at in lines if 0 <= at < len(text)]
        best = best_lines([text[at] for at in held], list(map(score, held)), budget, context)
        return {(path, held[position]) for position in best}

    def text(self, lines: Lines) -> str:
        by_file: dict[str, set[int]] = {}
        for path, at in sorted(lines):
            by_file.setdefault(path, set()).add(at)
        return "\n".join(part for path, own in by_file.items() for part in self._file(path, own))

    def _file(self, path: str, wanted: set[int]) -> Iterator[str]:
        text = self._lines(path)
        for run in runs(_with_small_gaps(wanted, text)):
            part = "whole" if len(run) == len(text) else f"lines {run.start + 1}-{run.stop}"
            yield one_line(f"### {path}, {part}")
            yield from (cut(line, LONGEST_LINE) for line in text[run.start : run.stop])


def _with_small_gaps(wanted: set[int], text: list[str]) -> set[int]:
    gaps = runs(set(range(len(text))) - wanted)
    sizes = [sum(len(text[at]) + 1 for at in gap) for gap in gaps]
    if sum(sizes) <= _SMALL_REST:
        return set(range(len(text)))
    for gap, size in zip(gaps, sizes, strict=True):
        if size <= _SMALL_GAP and gap.start > 0 and gap.stop < len(text):
            wanted = wanted.union(gap)
    return wanted


def unread_tool_files(index: ToolIndex) -> list[str]:
    """Where an app in which no tool was found registers some, with the scripts of that folder."""
    if index.tools:
        return []
    project = index.project
    found = {one.path for one in project.modules_with("odelContext") if _registers(one, index)}
    folders = {dirname(path) for path in found if WEBMCP.search(fsencode(basename(dirname(path))))}
    beside = (path for path in project.sources if dirname(path) in folders)
    return sorted(found.union(path for path in beside if not path.endswith(".d.ts")))


def _registers(module: Module, index: ToolIndex) -> bool:
    if MARK in module.data or index.layout.folder_of(module.path):  # as `init` leaves an app
        return False
    is_hidden = bool(module.syntax_errors) and b"registerTool" in module.data
    return is_hidden or registrations.registers_in(module, index.project)


def _line_range(code: Code) -> range:
    whole = definitions.statement_of(code)
    return range(whole.line - 1, whole.line + whole.raw.rstrip().count(b"\n"))
