"""The one commit that a run compares the working tree with."""

from __future__ import annotations

from collections.abc import Collection

from edge_sync.errors import EdgeError
from edge_sync.git import literal
from edge_sync.source.app import App


def find_baseline(app: App, since: str | None, tool_paths: Collection[str]) -> str | None:
    """None where there is no history. `tool_paths` are files or folders."""
    repo = app.repo
    if since:
        if commit := repo and repo.commit(since):
            return commit
        raise EdgeError(f"--since {since} names no commit here; check the name, or fetch it")
    if not repo or not repo.head or not tool_paths:
        return None
    last = repo.text("log", "-1", "--format=%H %P", "--", *map(literal, tool_paths)).split()
    return last[:2][-1] if last else repo.head
