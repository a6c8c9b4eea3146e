"""Reads the skills of a git repository. Nothing is checked out, so no hook or filter runs."""

from __future__ import annotations

import io
import os
import posixpath
import re
import tempfile
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from edge_sync import git
from edge_sync.errors import EdgeError
from edge_sync.skills.skill import MAX_FILE_BYTES, SKILL_FILE, Snapshot, parse, tidy, too_large
from edge_sync.skills.sources import Remote, without_login

MAX_SKILLS = 5000
MAX_TOTAL_BYTES = 50_000_000

_PROTOCOLS = ("https", "http", "ssh", "git", "file")
# How to reach a host, as opposed to who is calling.
_ROUTE_SETTINGS = r"http\.(proxy|proxyauthmethod|sslbackend|sslcainfo|sslcapath|sslverify) (.*)"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-auto-gc", "--filter=blob:none")


@dataclass(frozen=True)
class _Scratch:
    """An empty bare repository to fetch into."""

    folder: Path
    env: Mapping[str, str]
    deadline: float

    def run(self, *args: str, stdin: str = "") -> bytes:
        left = round(max(self.deadline - time.monotonic(), 0.1), 1)
        return git.run(self.folder, *args, stdin=stdin.encode(), env=self.env, timeout=left)


def fetch(source: Remote, seconds: float) -> Snapshot:
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryDirectory(prefix="edge-mcp-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        try:
            git.run(folder, "init", "--quiet", "--bare", "--template=", "--object-format=sha1")
            url, env = _connection(source, folder)
            # Git's transport is a process of its own, which must give up when we do.
            patience = {
                "GIT_HTTP_LOW_SPEED_LIMIT": "1",
                "GIT_HTTP_LOW_SPEED_TIME": f"{seconds + 1:.0f}",
            }
            scratch = _Scratch(folder, env | patience, deadline)
            scratch.run("config", "--", "remote.skills.url", url)
            return _read(scratch, source)
        except git.GitError as error:
            raise EdgeError(_reason(error.stderr, source)) from None


def _connection(source: Remote, folder: Path) -> tuple[str, dict[str, str]]:
    """The URL to fetch, and the environment to do it in."""
    permitted = os.environ.get("GIT_ALLOW_PROTOCOL", ":".join(_PROTOCOLS)).split(":")
    env = {
        "GIT_DIR": str(folder),
        "GIT_ALLOW_PROTOCOL": ":".join(name for name in _PROTOCOLS if name in permitted),
        "GIT_NO_LAZY_FETCH": "1",
        "GCM_INTERACTIVE": "never",
    }
    if source.trusted:
        return source.url, env
    # Credentials hide in helpers, headers, cookies, `.netrc` and `insteadOf`. So start from no
    # config and no home, and carry over only the user's mirror, proxy and certificate authority.
    mirror = os.fsdecode(git.run(folder, "ls-remote", "--get-url", source.url, env=env)).strip()
    is_open = re.match(r"(https?|file)://[^@/]*/|/|[A-Za-z]:[/\\]", mirror)
    url = mirror if is_open else source.url
    asked = ("config", "--type=path", "--get-urlmatch", "http", url)
    route = re.findall(
        _ROUTE_SETTINGS, os.fsdecode(git.run(folder, *asked, env=env, ok=(0, 1, 128)))
    )
    route.append(("emptyAuth", "false"))  # no single sign-on either
    for index, (key, value) in enumerate(route):
        env |= {f"GIT_CONFIG_KEY_{index}": f"http.{key}", f"GIT_CONFIG_VALUE_{index}": value}
    return url, env | {
        "GIT_CONFIG_COUNT": str(len(route)),
        "GIT_CONFIG_PARAMETERS": "",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_ASKPASS": "",
        "SSH_ASKPASS": "",
        "NETRC": os.devnull,
        "HOME": str(folder),
        "XDG_CONFIG_HOME": str(folder),
    }


def _read(scratch: _Scratch, source: Remote) -> Snapshot:
    """Two round trips: the list of files, then the skills alone, however large the rest is."""
    scratch.run(*_FETCH, "--depth=1", "skills", source.ref)
    commit = scratch.run("rev-parse", "FETCH_HEAD^{commit}").decode().strip()
    blobs = _skill_files(scratch, commit)
    if not blobs:
        return Snapshot((), commit)
    _limit(len(blobs), MAX_SKILLS, "skills")
    wanted = "".join(f"{blob}\n" for blob in blobs.values())
    scratch.run("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--stdin", "skills", stdin=wanted)
    sizes = _readable_sizes(scratch, blobs, wanted)
    _limit(sum(sizes.values()), MAX_TOTAL_BYTES, "bytes of skills")
    wanted = "".join(f"{blobs[path]}\n" for path in sizes)
    stream, skills = io.BytesIO(scratch.run("cat-file", "--batch", stdin=wanted)), []
    for path, size in sizes.items():
        stream.readline()
        folder_name = posixpath.dirname(path) or without_login(source.url).removesuffix(".git")
        skills.append(parse(stream.read(size + 1)[:-1], path, posixpath.basename(folder_name)))
    return Snapshot(tuple(skills), commit, too_large(path for path in blobs if path not in sizes))


def _readable_sizes(scratch: _Scratch, paths: Iterable[str], blobs: str) -> dict[str, int]:
    """The size of each file that is not too large. `blobs` has a line for each path."""
    listed = scratch.run("cat-file", "--batch-check=%(objectsize)", stdin=blobs).splitlines()
    return {
        path: int(size)
        for path, size in zip(paths, listed, strict=True)
        if size.isdigit() and int(size) <= MAX_FILE_BYTES
    }


def _skill_files(scratch: _Scratch, commit: str) -> dict[str, str]:
    """The blob of each regular `SKILL.md`, with the usual place first where names repeat."""
    rows = (row.partition("\t") for row in git.records(scratch.run("ls-tree", "-rz", commit)))
    blobs = {
        path: entry.split()[2]
        for entry, _, path in rows
        if entry.startswith("100") and posixpath.basename(path) == SKILL_FILE
    }
    order = sorted(blobs, key=lambda path: (not path.startswith("skills/"), path.count("/")))
    return {path: blobs[path] for path in order}


def _limit(amount: int, most: int, what: str) -> None:
    if amount > most:
        raise EdgeError(f"it holds over {most:,} {what}; copy those that you need to a folder")


def _reason(stderr: str, source: Remote) -> str:
    if "terminal prompts disabled" in stderr:
        fix = "log in with git" if source.trusted else "only EDGE_MCP_SKILLS may name a private one"
        return f"no such public repository; {fix}"
    if "couldn't find remote ref" in stderr or "not our ref" in stderr:
        return f"it has no `{source.ref}`; name a branch, a tag or a full commit id"
    lines = [line for line in stderr.splitlines() if not line.startswith(("warning:", "hint:"))]
    return tidy(without_login(lines[0] if lines else "git failed").removeprefix("fatal: "), 200)
