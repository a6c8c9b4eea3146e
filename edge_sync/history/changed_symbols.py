"""The app's code that changed since a commit, symbol by symbol."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from functools import cache, cached_property

from edge_sync.frozen import Frozen
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.secrets.files import private_files
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.tokens import fingerprint, markup, markup_fingerprint
from edge_sync.workspace.file_kinds import OTHER_CODE, SOURCES, TEMPLATES, looks_generated

IMPORTS = "(imports)"
MOST_FILES_PARSED = 100

# Code and data that we cannot parse, and that a tool may still depend on.
_OTHER = (*TEMPLATES, *OTHER_CODE, ".sql", ".json")
_TOOLING = re.compile(
    r"(^|/)(\.|package\.json|[jt]sconfig|(locales?|i18n|messages|(__)?snapshots(__)?)/|test_)"
    r"|\b(lock|shrinkwrap)\.json|[._]snap(shot)?\.json|_(test|spec)\."
)
_GENERATED = re.compile(rb"(?i)@generated|auto-?generated|do not edit")
_HEADER_BYTES = 300
_LAYOUT = re.compile(rb"(?m)^[ \t]*+(?:#|//|--).*+|[^\S\n]++|\n")
_SCRIPT_LAYOUT = re.compile(rb"""(?m)^[ \t]*+(?://|/?\*).*+|[ \t\r"';,()]++|\n""")


class Change(Frozen):
    file: str
    symbol: str  # empty for what has no name: statements, markup, other languages
    line: int
    before: str | None
    after: str | None
    tools: tuple[str, ...] = ()  # those that reach it

    def holds(self, place: Place) -> bool:
        if place.file != self.file:
            return False
        if place.symbol and place.symbol in (self.symbol, self.symbol.rpartition(".")[2]):
            return True
        return self.after is not None and 0 <= place.line - self.line <= self.after.count("\n")


class ChangedCode:
    """What a model may see of the changes since a snapshot. A file is parsed when asked for."""

    def __init__(self, snapshot: Snapshot, only: Set[str] | None = None) -> None:
        self.snapshot, self._index = snapshot, snapshot.now
        self._paths = snapshot.files.changed if only is None else snapshot.files.changed & only
        self.in_file = cache(self._in_file)

    @cached_property
    def reached(self) -> dict[str, list[tuple[Code, str]]]:
        """By file, the code that tools reach, each piece with its tool."""
        found: dict[str, list[tuple[Code, str]]] = {}
        for tool in self._index.tools if self.snapshot.changed else ():
            for code in self._index.linker.reach(tool.links, self.snapshot.may_lie_behind):
                found.setdefault(code.file, []).append((code, tool.label))
        return found

    @cached_property
    def files(self) -> list[str]:
        """Those that may hold a change."""
        index = self._index
        own = set(filter(index.project.covers, self._paths))
        own -= private_files(index.app, own)
        paths = [path for path in sorted(own) if self._may_matter(path)]
        if len(paths) <= MOST_FILES_PARSED:
            return paths
        # So many are often a formatter's work, which is not worth parsing.
        return [p for p in paths if self._differs_beyond(_SCRIPT_LAYOUT, p) or p in self.reached]

    def contents(self, path: str) -> tuple[bytes | None, bytes | None]:
        return self.snapshot.files.read(path), self._index.project.files.read(path)

    def _may_matter(self, path: str) -> bool:
        if not path.endswith(SOURCES + _OTHER) or self._index.is_all_tools(path):
            return False
        old, new = self.contents(path)
        is_generated = looks_generated(path) or _GENERATED.search(new or b"", 0, _HEADER_BYTES)
        if old == new or (is_generated and path not in self.reached):
            return False
        if path.endswith(SOURCES):
            return True
        return not _TOOLING.search(path) and self._differs_beyond(_LAYOUT, path)

    def _differs_beyond(self, layout: re.Pattern[bytes], path: str) -> bool:
        old, new = (layout.sub(b"", content or b"") for content in self.contents(path))
        return old != new

    def _in_file(self, path: str) -> list[Change]:
        if path.endswith(_OTHER):
            before, after = map(_text, self.contents(path))
            return [Change(path, "", 1, before, after)]
        index, snapshot = self._index, self.snapshot
        old, new = snapshot.project.module(path), index.project.module(path)
        holds_tools = old and new and (path in index.layout.files or path in index.tools_in)
        if holds_tools and snapshot.index(path).app_code(path) == index.app_code(path):
            return []
        symbols = _changed_symbols(path, old, new, self.reached.get(path, []))
        return [*symbols, *_changed_markup(path, old, new)]


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _changed_markup(path: str, old: Module | None, new: Module | None) -> Iterator[Change]:
    before, after = (markup(module) if module else b"" for module in (old, new))
    if markup_fingerprint(before) != markup_fingerprint(after):
        yield Change(path, "", 1, _text(before or None), _text(after or None))


def _changed_symbols(
    path: str, old: Module | None, new: Module | None, reached: list[tuple[Code, str]]
) -> Iterator[Change]:
    before, after = _outline(old), _outline(new)
    for name in before | after:
        was, now = before.get(name, []), after.get(name, [])
        if _differs(name, was, now):
            line = (now or was)[0].line
            yield Change(path, name, line, _joined(was), _joined(now), _reaching(now, reached))


def _outline(module: Module | None) -> dict[str, list[Code]]:
    found = compare.outline(module) if module else {}
    for code in found.pop("", []):
        found.setdefault(IMPORTS if compare.is_import(code) else "", []).append(code)
    return found


def _differs(name: str, was: list[Code], now: list[Code]) -> bool:
    if [code.raw for code in was] == [code.raw for code in now]:
        return False
    is_named = name not in ("", IMPORTS)
    return (is_named and not (was and now)) or _meaning(was) != _meaning(now)


def _reaching(pieces: list[Code], reached: list[tuple[Code, str]]) -> tuple[str, ...]:
    labels = []
    for code, label in reached:
        if any(piece.contains(code) or code.contains(piece) for piece in pieces):
            labels.append(label)
    return tuple(dict.fromkeys(labels))


def _meaning(pieces: list[Code]) -> list[object]:
    """The order of imports is formatting, and so is importing a stylesheet."""
    imports = [binding for code in pieces for binding in compare.imported_by(code)]
    return [
        sorted(imports),
        *(fingerprint(code) for code in pieces if not compare.is_import(code)),
    ]


def _joined(pieces: list[Code]) -> str | None:
    return (
        _text(b"\n".join(definitions.statement_of(code).raw for code in pieces)) if pieces else None
    )
