"""The workspace's repository and its remote."""

from __future__ import annotations

import os
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from edge_sync import git
from edge_sync.config import CONFIG_FILE
from edge_sync.errors import EdgeError
from edge_sync.git import GitError, Repo

_DEPTHS = ("--depth=32", "--depth=256", "--depth=2048", "--unshallow")
_NETWORK_SECONDS = 600


class Checkout:
    def __init__(self, folder: str, token: str = "") -> None:
        if not Path(folder).is_dir():
            raise EdgeError(
                f"there is no folder {folder}; check `working-directory`,"
                " and that actions/checkout runs first"
            )
        repo = Repo.around(Path(folder).resolve())
        if not repo:
            raise EdgeError(f"{folder} is not in a git repository; run actions/checkout first")
        self.repo = repo
        self._env = _git_environment(token)

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: tuple[int, ...] = (0,),
    ) -> str:
        """Git's output, run from the repository's top."""
        env = {**self._env, **(env or {})}
        output = git.run(
            self.repo.top, *args, stdin=stdin, env=env, ok=ok, timeout=_NETWORK_SECONDS
        )
        return os.fsdecode(output)

    def remote_tips(self, *refs: str) -> dict[str, str]:
        rows = self.run("ls-remote", "origin", *refs).split("\n")[:-1]
        return {ref: commit for commit, _, ref in (row.partition("\t") for row in rows)}

    def fetch(self, *commits: str, depth: str = "--depth=1") -> None:
        # A depth would turn a full clone into a shallow one.
        limit = [depth] if self._is_shallow() else []
        quiet = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
        self.run("fetch", *quiet, *limit, "origin", *commits)

    def fetch_merge_base(self, base: str, head: str) -> str:
        for depth in _DEPTHS:
            self.fetch(base, head, depth=depth)
            # While either side ends at a cut, a nearer common ancestor may lie behind it.
            if not self._is_shallow() or not self.run(
                "rev-list", "--max-parents=0", f"{base}...{head}"
            ):
                break
        merge_base = self.run("merge-base", base, head, ok=(0, 1)).strip()
        if not merge_base:
            raise EdgeError("this branch shares no history with its base; rebase it onto the base")
        # A partial clone fetches these files now, while we hold the token.
        self.run("diff-tree", "-r", "--shortstat", merge_base, head)
        self.run("cat-file", "-p", f"{base}:{self.repo.prefix}{CONFIG_FILE}", ok=(0, 128))
        return merge_base

    def switch(self, target: str) -> str:
        """Check out a commit or a branch. Returns the way back, or "" where nothing moved."""
        if self.repo.head == target:
            return ""
        branch = self.run("symbolic-ref", "--quiet", "--short", "HEAD", ok=(0, 1)).strip()
        try:
            self.run("checkout", "--quiet", target, "--", env={"GIT_LFS_SKIP_SMUDGE": "1"})
        except GitError as error:
            raise EdgeError(
                f"{error}\nAn earlier step changed these files. Run this action before it, or give"
                " actions/checkout `ref: ${{ github.event.pull_request.head.sha }}`."
            ) from None
        return branch or self.repo.head or ""

    def push(self, commit: str, ref: str, *, replacing: str | None) -> None:
        """An empty `commit` deletes. With `replacing`, it fails unless `ref` is still that."""
        force = "--force" if replacing is None else f"--force-with-lease={ref}:{replacing}"
        self.run("push", "--quiet", "--no-follow-tags", force, "origin", f"{commit}:{ref}")

    def has_saved_token(self) -> bool:
        asked = ("config", "--local", "--includes", "--get-regexp", r"^http\..*extraheader$")
        return bool(self.repo.text(*asked, ok=(0, 1)))

    def _is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == "true"


def _git_environment(token: str) -> dict[str, str]:
    """Settings go in variables, so that the token is in no command line and on no disk."""
    # An earlier `npm ci` may have pointed git at the pull request's own hooks.
    settings = [("core.hooksPath", os.devnull)]
    if token:
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/")
        basic = b64encode(f"x-access-token:{token}".encode()).decode()
        # The empty value drops the header that actions/checkout saved; GitHub refuses two.
        header = f"http.{server}/.extraheader"
        settings += [(header, ""), (header, f"AUTHORIZATION: basic {basic}")]
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    env = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (key, value) in enumerate(settings, first):
        env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return env
