"""The one place that runs git."""

from __future__ import annotations

import atexit
import os
import signal
import subprocess
import sys
import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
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
    "log.follow=false", "log.showRoot=true", "diff.orderFile=/dev/null",
    "i18n.logOutputEncoding=UTF-8",
)  # fmt: skip
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"} | {
    f"GIT_{way}_PATHSPECS": "0" for way in ("LITERAL", "GLOB", "NOGLOB", "ICASE")
}
# The Action needs its GIT_CONFIG_COUNT, and an older one misreads `rev-parse --end-of-options`.
OLDEST = "2.31"
_NEWEST_OPTION = "--path-format=relative"  # of that release; an older `rev-parse` prints it back
# Keeps a partial clone from going to the network for what it lacks.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1"}
_BLOBS_AT_ONCE = (
    60  # their ids fit the smallest pipe, so we never wait for git while it waits for us
)


class GitError(EdgeError):
    """Git failed; `stderr` holds its own words."""

    def __init__(self, command: str, stderr: str) -> None:
        super().__init__(f"`git {command}` failed: {stderr or 'it gave no reason'}")
        self.stderr = stderr


def start(
    folder: Path, *args: str, env: Mapping[str, str] | None = None, apart: bool = False
) -> subprocess.Popen[bytes]:
    """Start git with all three streams piped. With `apart`, it leads a process group."""
    inherited = {k: v for k, v in os.environ.items() if k not in LOCAL_VARIABLES}
    settings = [word for setting in _PLAIN for word in ("-c", setting)]
    try:
        return subprocess.Popen(
            ["git", "-C", str(folder), *settings, *args],
            env={**inherited, **_QUIET, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=apart,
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
        _end(process)
    if process.returncode not in ok:
        raise GitError(command, err.decode(errors="replace").strip())
    return out


def _end(process: subprocess.Popen[bytes]) -> None:
    """Stop a git that still runs, with what it has started, such as its HTTP transport."""
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):  # it leads no group
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def run(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
    timeout: float | None = None,
) -> bytes:
    """Git's stdout. An exit code outside `ok` raises GitError."""
    process = start(folder, *args, env=env, apart=timeout is not None)
    # Ctrl-C reaches neither a group apart nor a thread that waits for it.
    end = atexit.register(partial(_end, process))
    try:
        return finish(process, args[0], stdin=stdin, ok=ok, timeout=timeout)
    finally:
        atexit.unregister(end)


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
    _missed: set[str] = field(default_factory=set, compare=False, repr=False)
    _blobs: dict[str, bytes] = field(default_factory=dict, compare=False, repr=False)  # by id

    @classmethod
    def around(cls, folder: Path) -> Repo | None:
        """None where `folder` is in no work tree or is ignored, or git is not installed."""
        asked = "--show-toplevel --absolute-git-dir --show-prefix --is-shallow-repository"
        asked += f" {_NEWEST_OPTION}"
        try:
            answer = os.fsdecode(run(folder, "rev-parse", *asked.split()))
        except GitError as error:
            if "safe.directory" in error.stderr:
                raise
            return None
        if _NEWEST_OPTION in answer.split("\n")[4:]:
            found = os.fsdecode(run(folder, "--version")).strip()
            raise EdgeError(f"git {OLDEST} or later is needed, and PATH has {found}; upgrade it")
        top, git_dir, prefix, shallow = answer.split("\n")[:4]
        repo = cls(folder, Path(top), Path(git_dir), prefix, shallow == "true")
        return None if prefix and repo.ignored(["."]) else repo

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

    def ignored(self, paths: list[str]) -> set[str]:
        """Those of `paths` that git ignores, whether or not they exist."""
        stdin = b"".join(os.fsencode(path) + b"\0" for path in paths)
        return set(records(self.run("check-ignore", "-z", "--stdin", stdin=stdin, ok=(0, 1, 128))))

    def blob(self, name: str) -> bytes | None:
        """The content of `COMMIT:path/from/top` or of a blob id; None where there is none."""
        if "\n" in name or name in self._blobs:
            return self._blobs.get(name)
        self._ask([name])
        return self._reply(name)

    def fetch_blobs(self, ids: Iterable[str]) -> None:
        """Have these ready for `blob`. One round trip for each would take twice as long."""
        wanted = [one for one in ids if one not in self._blobs]
        for start in range(0, len(wanted), _BLOBS_AT_ONCE):
            some = wanted[start : start + _BLOBS_AT_ONCE]
            process = self._ask(some)
            for one in some:
                if self._objects is process:
                    self._reply(one)

    def _ask(self, names: list[str]) -> subprocess.Popen[bytes]:
        process = self._objects
        assert process.stdin
        process.stdin.write(os.fsencode("\n".join(names) + "\n"))
        process.stdin.flush()
        return process

    def _reply(self, name: str) -> bytes | None:
        replies = self._objects.stdout
        assert replies
        header = replies.readline().split()
        if not header:  # some versions of git give up at an object that a partial clone lacks
            del self.__dict__["_objects"]
        if len(header) != 3 or not header[2].isdigit():
            self._missed.add(name)
            return None
        content = replies.read(int(header[2]) + 1)[:-1]
        return self._blobs.setdefault(header[0].decode(), content) if header[1] == b"blob" else None

    def lacks_blobs(self) -> bool:
        """Whether `blob` was asked for a file that exists, but that a partial clone left out."""
        is_partial = self._missed and self.run("config", "--get-regexp", r"\.promisor$", ok=(0, 1))
        verify = ("rev-parse", "--verify", "--quiet")
        return bool(is_partial) and any(
            self.run(*verify, name, env=OFFLINE, ok=(0, 1, 128)) for name in self._missed
        )

    @cached_property
    def _objects(self) -> subprocess.Popen[bytes]:
        # One process serves every read.
        process = start(self.folder, "cat-file", "--batch", env=OFFLINE)
        weakref.finalize(self, stop, process)
        return process


def stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.communicate()
