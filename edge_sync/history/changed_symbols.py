"""The app's code that changed since the baseline, symbol by symbol."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.secrets.files import private_files
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.tokens import fingerprint, markup, markup_fingerprint
from edge_sync.workspace.file_kinds import OTHER_CODE, TEMPLATES

# Code and data that we cannot parse, and that a tool may still depend on.
_OTHER = (*TEMPLATES, *OTHER_CODE, ".sql", ".json")
_TOOLING = re.compile(
    r"(^|/)(\.|package(-lock)?\.json|[jt]sconfig|(locales?|i18n|messages)/)|lock|_(test|spec)\.|(^|/)test_"
)
_LAYOUT = re.compile(rb"(?m)^\s*(?:#|//|--).*$|\s+")


@dataclass(frozen=True)
class Change:
    file: str
    symbol: str  # empty for what has no name: imports, statements, markup, other languages
    line: int
    before: str | None
    after: str | None
    tools: tuple[str, ...] = ()  # those that reach it


def changes_since_baseline(history: History) -> Iterator[Change]:
    snapshot = history.at_baseline
    if snapshot is None:
        return
    reached: dict[str, list[tuple[Code, str]]] = {}
    for tool in history.now.tools if snapshot.changed else ():
        for code in history.now.linker.reach(tool.links, snapshot.may_lie_behind):
            reached.setdefault(code.file, []).append((code, tool.label))
    for path in _changed_files(snapshot, history):
        if path.endswith(_OTHER):
            yield from _whole_file(path, snapshot, history)
        elif (old := snapshot.project.module(path)) or history.now.project.module(path):
            yield from _by_symbol(path, old, snapshot, history, reached.get(path, []))


def _changed_files(snapshot: Snapshot, history: History) -> list[str]:
    """Less those that no model may see."""
    index, files = history.now, history.now.project.files
    own = {p for p in snapshot.files.changed if index.project.covers(p)}
    own -= private_files(index.app, own)
    app_files = (path for path in sorted(own) if not index.is_all_tools(path))
    return [path for path in app_files if snapshot.files.read(path) != files.read(path)]


def _whole_file(path: str, snapshot: Snapshot, history: History) -> Iterator[Change]:
    old, new = snapshot.files.read(path), history.now.project.files.read(path)
    if not _TOOLING.search(path) and _LAYOUT.sub(b"", old or b"") != _LAYOUT.sub(b"", new or b""):
        yield Change(path, "", 1, _text(old), _text(new))


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _by_symbol(
    path: str,
    old: Module | None,
    snapshot: Snapshot,
    history: History,
    reached: list[tuple[Code, str]],
) -> Iterator[Change]:
    new, index = history.now.project.module(path), history.now
    holds_tools = path in index.layout.files or path in index.tools_in
    if old and new and holds_tools and snapshot.index(path).app_code(path) == index.app_code(path):
        return
    yield from _changed_symbols(path, old, new, reached)
    yield from _changed_markup(path, old, new)


def _changed_markup(path: str, old: Module | None, new: Module | None) -> Iterator[Change]:
    before, after = (markup(module) if module else b"" for module in (old, new))
    if markup_fingerprint(before) != markup_fingerprint(after):
        yield Change(path, "", 1, _text(before or None), _text(after or None))


def _changed_symbols(
    path: str, old: Module | None, new: Module | None, reached: list[tuple[Code, str]]
) -> Iterator[Change]:
    before, after = (compare.outline(module) if module else {} for module in (old, new))
    for name in before | after:
        was, now = before.get(name, []), after.get(name, [])
        if _differs(name, was, now):
            line = (now or was)[0].line
            yield Change(path, name, line, _joined(was), _joined(now), _reaching(now, reached))


def _differs(name: str, was: list[Code], now: list[Code]) -> bool:
    if [code.raw for code in was] == [code.raw for code in now]:
        return False
    return bool(name and not (was and now)) or _meaning(was) != _meaning(now)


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
