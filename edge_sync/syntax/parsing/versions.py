"""Modules by their content, so that no version of a file is parsed twice."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from edge_sync.syntax.module import Module

Modules = dict[tuple[str, bytes], Module]

_last_run: dict[str, Modules] = {}


class Versions:
    """A module knows nothing but its own path and bytes, so it cannot go stale."""

    def __init__(self, spare: Modules | None = None) -> None:
        self.used: Modules = {}
        self._spare = spare or {}

    def of(self, path: str, data: bytes) -> Module:
        key = path, data
        if key not in self.used:
            self.used[key] = self._spare.pop(key) if key in self._spare else Module(path, data)
        return self.used[key]


@contextmanager
def kept_versions() -> Iterator[Versions]:
    """Those that the last run in this process used, and then only those that this one does.

    A module fills in as it is read, so it goes to one thread, and is not kept after a failure.
    """
    versions = Versions(_last_run.pop("modules", None))
    yield versions
    _last_run["modules"] = versions.used
