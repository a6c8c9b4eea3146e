"""The one commit that a run compares the working tree with."""

from __future__ import annotations

from collections.abc import Collection

from edge_sync.errors import EdgeError
from edge_sync.git import Repo, literal
from edge_sync.history.reviews.review_log import standing_runs
from edge_sync.workspace.app import App


def find_baseline(app: App, since: str | None, tool_paths: Collection[str]) -> str | None:
    """None where there is no history. `tool_paths` are files or folders."""
    repo = app.repo
    if since:
        if commit := repo and repo.commit(since):
            return commit
        fetch = "`git fetch --unshallow`" if repo and repo.shallow else "fetch it"
        raise EdgeError(f"--since {since} names no commit here; check the name, or {fetch}")
    if not repo or not repo.head:
        return None
    return _last_reviewed(app, repo, repo.head) or before_the_tools_changed(repo, tool_paths)


def is_cut_short(app: App, baseline: str | None) -> bool:
    """Whether the true baseline may lie beyond the edge of a shallow clone."""
    repo = app.repo
    return bool(repo and repo.shallow and baseline and not repo.commit(f"{baseline}^"))


def _last_reviewed(app: App, repo: Repo, head: str) -> str | None:
    commits = filter(None, (run.commit for run in standing_runs(app)))
    bases = (head if commit == head else repo.merge_base(commit, head) for commit in commits)
    return next(filter(None, bases), None)


def before_the_tools_changed(repo: Repo, tool_paths: Collection[str]) -> str | None:
    if not tool_paths:
        return None
    # On stdin, because thousands of paths would not fit on a command line.
    asked = "\n".join(["HEAD", "--", *map(literal, tool_paths), ""])
    stdin = asked.encode(errors="surrogateescape")
    last = repo.run("log", "-1", "--format=%H %P", "--stdin", stdin=stdin).decode().split()
    return last[:2][-1] if last else repo.head
