"""What an accepted tool is compared with.

A record names no commit, as that would not outlast a rebase or reach a shallow clone. The commit
that wrote it counts as a look, and its digests tell where the app was not what had been accepted.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from edge_sync.errors import EdgeError
from edge_sync.history.log import Log
from edge_sync.history.reviews.records import (
    FOLDER,
    Record,
    address_of,
    behaviour_digest,
    code_digest,
    parse,
)
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.syntax import compare
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool


class RecordHistory:
    def __init__(self, history: History) -> None:
        self._history, self._files = history, history.now.project.files

    def written_at(self, path: str, record: Record) -> str | None:
        """The commit since which it has read as it does; HEAD if it is not committed."""
        found = self._history.head
        for entry in self._log.of(path):
            if self._read(entry.commit, path) != record:
                break
            found = entry.commit
        return found

    def _read(self, commit: str, path: str) -> Record | None:
        assert self._history.repo
        content = self._history.repo.blob(f"{commit}:{self._files.to_top(path)}")
        with suppress(EdgeError):  # an old version that was damaged is just another version
            return parse(path, content or b"")
        return None

    @cached_property
    def _log(self) -> Log:
        assert self._history.repo
        return Log(self._history.repo, self._files, [FOLDER])


def code_behind(tools: list[Tool]) -> dict[str, str]:
    found: dict[str, set[str]] = {}
    for tool in tools:
        for code in tool.reached:
            digests = code_digest(code), behaviour_digest(code, tool.made.env.project)
            found.setdefault(address_of(code), set()).add("/".join(digests))
    return {address: " ".join(sorted(found[address])) for address in sorted(found)}


def unseen_changes(tool: Tool, record: Record, snapshot: Snapshot) -> Iterator[Code]:
    """The code that is not as it was accepted, and whose accepted version `snapshot` lacks too."""
    today = {code: code_digest(code) for code in tool.reached}
    for code, digest in today.items():
        accepted = record.digests_for(code)
        gone = set(accepted).difference(today.values())
        if digest in accepted or not gone or record.holds(code, snapshot.now.project):
            continue
        old = snapshot.project.module(code.file)
        if gone.isdisjoint(map(code_digest, compare.counterparts(code, old) if old else ())):
            yield code
