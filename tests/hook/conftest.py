import os
import subprocess

import pytest

from edge_sync.hook.install import install
from tests.scratch import PROJECT

MARKED = "Add bulk remove [edge-mcp]"


class Bench:
    """A repository whose hook starts a program that records its calls."""

    def __init__(self, repo, folder):
        self.repo, self.folder = repo, folder
        self.program = folder / "bïn dir" / "edge-mcp"
        self.log = folder / "runs"
        self.their_log = folder / "their-runs"
        self.theirs = f"echo ran >> '{self.their_log}'"
        self.set_program("")

    def set_program(self, body):
        self.executable(self.program, f"#!/bin/sh\necho \"$PWD $*\" >> '{self.log}'\n{body}\n")

    def executable(self, name, text):
        path = self.repo.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        path.chmod(0o755)
        return path

    def install(self, folder="."):
        return install(self.repo.root / folder, program=self.program)

    def run(self, *command, cwd=None, check=True, **env):
        done = subprocess.run(
            command,
            cwd=cwd or self.repo.root,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def commit(self, message=MARKED, *args, **options):
        """What the hooks printed."""
        return self.run("git", "commit", "-q", "--allow-empty", "-m", message, *args, **options)

    def runs(self):
        """The calls since this was last asked."""
        return self._take(self.log)

    def counts(self, message=MARKED, **options):
        """How often one commit ran our program, and the user's hook."""
        self.runs(), self._take(self.their_log)
        self.commit(message, **options)
        return len(self.runs()), len(self._take(self.their_log))

    def snapshot(self):
        """Every file that installing could touch, with its mode."""
        root = self.repo.root
        moving = {"objects", "refs", "logs", "index", "COMMIT_EDITMSG", "lfs"}
        return {
            str(path.relative_to(root)): (
                path.lstat().st_mode,
                path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes(),
            )
            for path in root.rglob("*")
            if not moving.intersection(path.relative_to(root).parts[:2])
        }

    def _take(self, log):
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines


@pytest.fixture
def bench(repo, tmp_path, monkeypatch):
    # The real program stays off PATH, so that only what the hook recorded can start.
    folders = [f for f in os.get_exec_path() if not os.access(f"{f}/edge-mcp", os.X_OK)]
    monkeypatch.setenv("PATH", os.pathsep.join([str(PROJECT / "node_modules/.bin"), *folders]))
    return Bench(repo.commit({"README.md": "An app\n"}), tmp_path)
