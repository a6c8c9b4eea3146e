"""Our commits, built with plumbing so that neither the work tree nor the index has a say."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from tempfile import TemporaryDirectory

import msgspec

from edge_sync.git import GitError, literal
from edge_sync.github.checkout import Checkout
from edge_sync.github.state import Work
from edge_sync.report.generated import Edits

_NAME = "github-actions[bot]"
_EMAIL = "41898282+github-actions[bot]@users.noreply.github.com"
# Without the hook's marker, and without any text from the repository or the model.
TITLE = "Update the WebMCP tools"


def patch_of(checkout: Checkout, head: str, edits: Edits) -> str:
    with _index(checkout, head) as index:
        for path, content in edits.items():
            path = checkout.repo.prefix + path
            if content is None:
                checkout.run("update-index", "--force-remove", "--", path, env=index)
                continue
            mode = checkout.run("ls-files", "--stage", "--", literal(path), env=index)[:6]
            blob = checkout.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=content)
            entry = f"{mode or '100644'},{blob.strip()},{path}"
            checkout.run("update-index", "--add", "--cacheinfo", entry, env=index)
        return checkout.run("diff-index", "--cached", "--patch", "--binary", head, "--", env=index)


def tree_with(checkout: Checkout, head: str, patch: str) -> str | None:
    """None where the patch does not fit."""
    with _index(checkout, head) as index:
        try:
            apply = ("apply", "--cached", "--whitespace=nowarn")
            checkout.run(*apply, stdin=os.fsencode(patch), env=index)
        except GitError:
            return None
        return checkout.run("write-tree", "--missing-ok", env=index).strip()


def commit(checkout: Checkout, tree: str, parent: str) -> str:
    """Dated as its parent is, so that two runs with one result make one commit."""
    date = checkout.run("log", "-1", "--format=@%ct +0000", parent, "--").strip()
    return _commit_tree(checkout, tree, "-p", parent, "-m", TITLE, date=date)


def is_ours(checkout: Checkout, tip: str) -> bool:
    """Our branch is one commit. Adding to it, amending it or rebasing it changes these."""
    found = checkout.run("log", "-1", "--format=%ae %ce %s", tip, "--").strip()
    return found == f"{_EMAIL} {_EMAIL} {TITLE}"


def record_of(checkout: Checkout, work: Work) -> str:
    """A commit with no files and no parent, whose message is the work."""
    tree = checkout.run("mktree").strip()
    return _commit_tree(checkout, tree, stdin=json.dumps(asdict(work)).encode())


def work_in(checkout: Checkout, record: str) -> Work | None:
    """None for a format that this release does not know, which costs one more review."""
    try:
        message = checkout.run("log", "-1", "--format=%B", record, "--")
        work = msgspec.convert(json.loads(message), Work)
    except ValueError:
        return None
    return work if work.format == Work.format else None


def _commit_tree(checkout: Checkout, *args: str, stdin: bytes = b"", date: str = "") -> str:
    fields = {"NAME": _NAME, "EMAIL": _EMAIL, "DATE": date}
    env = {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in fields.items()}
    return checkout.run("commit-tree", *args, stdin=stdin, env=env).strip()


@contextmanager
def _index(checkout: Checkout, head: str) -> Iterator[dict[str, str]]:
    with TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": f"{folder}/index"}
        checkout.run("read-tree", head, env=env)
        yield env
