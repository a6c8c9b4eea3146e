"""What a registrar used to register."""

from __future__ import annotations

from typing import TYPE_CHECKING

from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.syntax import exports
from edge_sync.syntax.module import Import, whole_offsets
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.registrar import Registrar
from edge_sync.workspace.file_kinds import stem

if TYPE_CHECKING:
    from edge_sync.history.diff import AppDiff


def moved_tool_file(entry: Import, history: History) -> str | None:
    found = history.former_file(entry.source)
    return _with_tool_files(found[0], history).moved(found[1]) if found else None


def names_then(entry: Import, history: History) -> set[str | None]:
    """The tools in the file that a registrar's import last led to."""
    found = history.former_file(entry.source)
    return {tool.name for tool in found[0].index(found[1]).tools} if found else set()


def was_taken_out(tool: Tool, registrar: Registrar, history: History) -> bool:
    """Whether someone chose to leave it out: the registrar names it, or once did."""
    # Where the registrar imports the file for another tool, only the export's name tells.
    key = exports.export_key(tool.site) if registrar.uses(tool.file) else None
    if _names(registrar.module.data, tool.file, key):
        return True
    if not history.repo or not history.head:
        return False
    if history.repo.shallow and history.module(history.head, tool.file):
        return True  # the history that would tell is not here
    former = None if key else _former_path(tool, history)
    if former is None:
        return _once_named(registrar, tool.file, key, history)
    return not _names(registrar.module.data, former, None) and any(
        _once_named(registrar, path, key, history) for path in (tool.file, former)
    )


def _once_named(registrar: Registrar, path: str, key: str | None, history: History) -> bool:
    for commit in history.versions(registrar.path):
        old = history.module(commit, registrar.path)
        if old and _names(old.data, path, key):
            file = history.module(commit, path)
            if file and (not key or key in file.exports):
                return True
    return False


def _former_path(tool: Tool, history: History) -> str | None:
    first = history.versions(tool.file)[-1:]
    before = history.parent(first[0]) if first else history.head
    old = _with_tool_files(history.snapshot(before), history).origin(tool.file) if before else None
    return old.path if old else None


def _with_tool_files(snapshot: Snapshot, history: History) -> AppDiff:
    from edge_sync.history.diff import AppDiff  # only drift needs it

    return AppDiff(snapshot.project, history.now.project, lambda: snapshot.changed)


def _names(registrar: bytes, path: str, key: str | None) -> bool:
    if key:
        return any(True for _ in whole_offsets(registrar, key))
    name = path.split("/")[-2] if stem(path) == "index" else stem(path)
    return any(f"/{name}{end}".encode(errors="replace") in registrar for end in "'\"./")
