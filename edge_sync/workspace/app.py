"""The app that a command acts on."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from edge_sync.config import Settings, load_settings
from edge_sync.errors import EdgeError
from edge_sync.frozen import Frozen
from edge_sync.git import Repo
from edge_sync.workspace.files import WorkingTree


class App(Frozen, dict=True):
    root: Path
    repo: Repo | None
    settings: Settings

    @cached_property
    def tree(self) -> WorkingTree:
        """Each file as it was when first read, so that one run sees one state."""
        return WorkingTree(self.root, self.repo)


def open_app(folder: str | Path, config_ref: str | None = None, **flags: object) -> App:
    root = Path(folder).resolve()
    if not root.is_dir():
        raise EdgeError(f"{folder} is not a folder; name the app's folder")
    repo = Repo.around(root)
    return App(root, repo, load_settings(root, repo, flags, config_ref))
