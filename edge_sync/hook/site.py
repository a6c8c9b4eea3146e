"""Where a repository keeps its hooks, and what we have recorded there."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_sync import git
from edge_sync.errors import EdgeError
from edge_sync.git import Repo
from edge_sync.hook import script

COPY = "edge-mcp-hook"  # the script's name where something other than git calls it


@dataclass(frozen=True)
class Site:
    repo: Repo
    common: Path  # the git folder that all worktrees share
    hooks: Path  # the folder that git runs hooks from, with links resolved
    hooks_path: str  # `core.hooksPath`, or empty
    is_shared: bool

    @classmethod
    def around(cls, folder: str | Path) -> Site:
        root = Path(folder).resolve()
        repo = Repo.around(root)
        if not repo:
            raise EdgeError(f"{root} is not in a git work tree; run `git init` first")
        asked = repo.text("rev-parse", "--git-common-dir", "--git-path", "hooks")
        common, hooks = ((root / path).resolve() for path in asked.split("\n"))
        setting = repo.text("config", "--show-scope", "--path", "core.hooksPath", ok=(0, 1))
        scope, _, hooks_path = setting.partition("\t")
        is_ours = any(hooks.is_relative_to(home) for home in (common, repo.top.resolve()))
        is_global = scope in ("global", "system") and Path(hooks_path).is_absolute()
        return cls(repo, common, hooks, hooks_path, is_global or not is_ours)

    @property
    def app(self) -> str:
        return self.repo.prefix.rstrip("/") or "."

    @property
    def slot(self) -> Path:
        return self.hooks / "post-commit"

    @property
    def private_copy(self) -> Path:
        return self.common / COPY

    @property
    def tracked_copy(self) -> Path:
        return self.repo.top / f".{COPY}"

    @property
    def folders(self) -> list[Path]:
        """Those that git or a manager runs hooks from, or did before `core.hooksPath` changed."""
        own = [] if self.is_shared else [self.hooks]
        own += [self.hooks.parent] if own and self.hooks.name == "_" else []
        default = (self.common / "hooks").resolve()
        own += [default] if default.is_relative_to(self.common) else []
        return list(dict.fromkeys([*own, self.repo.top / ".husky"]))

    def worktrees(self) -> list[Path]:
        rows = self.repo.text("worktree", "list", "--porcelain").split("\n")
        tops = (Path(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree "))
        return list(dict.fromkeys([self.repo.top, *tops]))

    def copies(self) -> list[Path]:
        """Every copy of our script, including one that a manager has renamed."""
        names = ("post-commit", "post-commit.legacy", "post-commit.old", COPY)
        places = [folder / name for folder in self.folders for name in names]
        return list(filter(script.is_ours, [*places, self.private_copy, self.tracked_copy]))

    def apps(self) -> list[str]:
        """The script's list, which a teammate may have changed; else the one that we last wrote."""
        listed = [app for copy in self.copies() for app in script.apps_in(script.read(copy))]
        return sorted(set(listed or self.recorded("app")))

    def recorded(self, key: str) -> list[str]:
        asked = ("config", "--local", "-z", "--get-all", f"edge-mcp.{key}")
        return git.records(self.repo.run(*asked, ok=(0, 1)))

    def record(self, key: str, values: Sequence[str]) -> bool:
        """False where it was already so."""
        if self.recorded(key) == list(values):
            return False
        for index, value in enumerate(values):
            how = "--add" if index else "--replace-all"
            self.repo.run("config", "--local", how, f"edge-mcp.{key}", value)
        return True

    def forget(self) -> None:
        self.repo.run("config", "--local", "--remove-section", "edge-mcp", ok=(0, 128))

    def show(self, path: Path) -> str:
        """A path as the user would type it here."""
        inside = path.is_relative_to(self.repo.top)
        return Path(os.path.relpath(path, self.repo.folder) if inside else path).as_posix()
