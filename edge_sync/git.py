"""The one place that runs git."""

from __future__ import annotations

import os
import subprocess
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from edge_sync.errors import EdgeError

# What `git rev-parse --local-env-vars` lists, less the user's own `-c` settings. A hook inherits
# these, and with them set a git command in any folder acts on the hook's repository.
LOCAL_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        "ALTERNATE_OBJECT_DIRECTORIES", "COMMON_DIR", "CONFIG", "DIR", "GRAFT_FILE",
        "IMPLICIT_WORK_TREE", "INDEX_FILE", "INTERNAL_SUPER_PREFIX", "NO_REPLACE_OBJECTS",
        "OBJECT_DIRECTORY", "PREFIX", "REPLACE_REF_BASE", "SHALLOW_FILE", "WORK_TREE",
    )
)  # fmt: skip

# A user's config must not change the output that we parse.
_PLAIN = (
    "core.quotepath=false", "color.ui=false", "diff.relative=false", "log.showSignature=false",
    "log.follow=false", "log.showRoot=true",
)  # fmt: skip


class GitError(EdgeError):
    """Git failed; `stderr` holds its own words."""

    def __init__(self, command: str, stderr: str) -> None:
        super().__init__(f"`git {command}` failed: {stderr or 'it gave no reason'}")
        self.stderr = stderr


def start(
    folder: Path, *args: str, env: Mapping[str, str] | None = None
) -> subprocess.Popen[bytes]:
    """Start git with all three streams piped, to be read by `finish`."""
    inherited = {k: v for k, v in os.environ.items() if k not in LOCAL_VARIABLES}
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    settings = [word for setting in _PLAIN for word in ("-c", setting)]
    try:
        return subprocess.Popen(
            ["git", "-C", str(folder), *settings, *args],
            env={**inherited, **quiet, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except FileNotFoundError:
        raise GitError(args[0], "git is not on PATH; install it") from None


def finish(
    process: subprocess.Popen[bytes],
    command: str,
    *,
    stdin: bytes = b"",
    ok: tuple[int, ...] = (0,),
    timeout: float | None = None,
) -> bytes:
    try:
        out, err = process.communicate(stdin, timeout)
    except subprocess.TimeoutExpired:
        raise GitError(command, f"no answer within {timeout:g} s") from None
    finally:
        if process.poll() is None:
            process.kill()
            process.wait()
    if process.returncode not in ok:
        raise GitError(command, err.decode(errors="replace").strip())
    return out


def run(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
    timeout: float | None = None,
) -> bytes:
    """Git's stdout. An exit code outside `ok` raises GitError."""
    return finish(start(folder, *args, env=env), args[0], stdin=stdin, ok=ok, timeout=timeout)


def records(output: bytes) -> list[str]:
    """The items of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]


def literal(path: str) -> str:
    """A pathspec in which `[id]` and `*` stand for themselves."""
    return f":(literal){path}"


@dataclass(frozen=True)
class Repo:
    """The repository as seen from one folder in its work tree."""

    folder: Path
    top: Path
    git_dir: Path  # this worktree's own
    prefix: str  # from `top` to `folder`: empty, or ending in "/"
    shallow: bool

    @classmethod
    def around(cls, folder: Path) -> Repo | None:
        """None where `folder` is in no work tree, or git is not installed."""
        asked = "--show-toplevel --absolute-git-dir --show-prefix --is-shallow-repository"
        try:
            answer = os.fsdecode(run(folder, "rev-parse", *asked.split()))
        except GitError as error:
            if "safe.directory" in error.stderr:
                raise
            return None
        top, git_dir, prefix, shallow = answer.split("\n")[:4]
        return cls(folder, Path(top), Path(git_dir), prefix, shallow == "true")

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: tuple[int, ...] = (0,),
    ) -> bytes:
        return run(self.folder, *args, stdin=stdin, env=env, ok=ok)

    def text(self, *args: str, ok: tuple[int, ...] = (0,)) -> str:
        return os.fsdecode(self.run(*args, ok=ok)).rstrip("\n")

    def commit(self, ref: str) -> str | None:
        """The id of the commit that `ref` names, if any."""
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return self.text(*verify, ok=(0, 1, 128)) or None

    @cached_property
    def head(self) -> str | None:
        return self.commit("HEAD")

    def merge_base(self, one: str, other: str) -> str | None:
        return self.text("merge-base", one, other, ok=(0, 1, 128)) or None

    def is_tracked(self, path: str) -> bool:
        return bool(self.run("ls-files", "-z", "--", literal(path)))

    def ignored(self, paths: list[str]) -> set[str]:
        """Those of `paths` that git ignores, whether or not they exist."""
        stdin = b"".join(os.fsencode(path) + b"\0" for path in paths)
        return set(records(self.run("check-ignore", "-z", "--stdin", stdin=stdin, ok=(0, 1, 128))))

    def blob(self, name: str) -> bytes | None:
        """The content of `COMMIT:path/from/top` or of a blob id; None where there is none."""
        if "\n" in name:
            return None
        requests, replies = self._objects.stdin, self._objects.stdout
        assert requests and replies
        requests.write(os.fsencode(name) + b"\n")
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3 or not header[2].isdigit():
            return None
        content = replies.read(int(header[2]) + 1)[:-1]
        return content if header[1] == b"blob" else None

    @cached_property
    def _objects(self) -> subprocess.Popen[bytes]:
        # One process serves every read; a partial clone must not go to the network for them.
        process = start(self.folder, "cat-file", "--batch", env={"GIT_NO_LAZY_FETCH": "1"})
        weakref.finalize(self, _close, process)
        return process


def _close(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.communicate()
