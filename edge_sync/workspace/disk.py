"""Files as they lie on the disk, looked at one by one, whatever git thinks of them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Set
from functools import cached_property
from pathlib import Path

from edge_sync.workspace.files import MAX_FILE_BYTES, Files


class Disk(Files):
    """Paths start at `root`, and `../` leads up to the top of the file system."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.prefix = "".join(f"{part}/" for part in root.parts[1:])

    @cached_property
    def paths(self) -> Set[str]:
        return _OnDemand(self)

    def name_of(self, file: Path) -> str:
        return Path(os.path.relpath(file, self.root)).as_posix()

    def read(self, path: str) -> bytes | None:
        if path not in self.paths:
            return None
        with (self.root / path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)

    @cached_property
    def manifests(self) -> list[str]:
        """The repository's, by which an import may name a workspace package."""
        from edge_sync import git

        repo = git.Repo.around(self.root)
        if repo is None:
            return []
        listed = git.run(repo.top, "ls-files", "-zco", "--exclude-standard", "--", "*package.json")
        return [self.name_of(repo.top / path) for path in git.records(listed)]


class _OnDemand(Set[str]):
    """Holds every file, and lists only those that imports cannot be followed without."""

    def __init__(self, disk: Disk) -> None:
        self.disk = disk

    def __contains__(self, path: object) -> bool:
        return os.path.isfile(f"{self.disk.root}/{path}")  # noqa: PTH113 - this one never raises

    def __iter__(self) -> Iterator[str]:
        return iter(self.disk.manifests)

    def __len__(self) -> int:
        return len(self.disk.manifests)
