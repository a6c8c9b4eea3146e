"""Copies of the page runtime that an earlier release's `init` wrote into an app."""

from __future__ import annotations

import hashlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Literal

from edge_sync.frozen import Frozen
from edge_sync.workspace.files import Files

MARK = b"edge-mcp.runtime"
# Only the old runtime has this, and it throws on a frozen `document.modelContext`.
_OLD_STATEMENT = b"context[INSTALLED] = true"

Form = Literal["module", "script"]
_RELEASED: dict[str, Form] = {
    "c213fcb548b8a7b6e9c8a31466eee998eea957e837bb8857a17924069e1c0760": "module",
    "ad6b0b223a0f4b78f5cb46819911766cfec4e0629d335903dc9bdcde77417e24": "script",
}


class OldCopy(Frozen):
    path: str
    content: bytes
    form: Form | None  # None if someone has edited it


def old_copies(files: Files) -> Iterator[OldCopy]:
    for path in sorted(path for path in files.paths if f"/{path}".endswith("/runtime.js")):
        content = files.read(path) or b""
        if MARK in content and _OLD_STATEMENT in content and not path.startswith("../"):
            yield OldCopy(path, content, _RELEASED.get(_checksum(content)))


def _checksum(content: bytes) -> str:
    """Line ends, a BOM and a final newline are no edit: git and editors change them."""
    lines = content.removeprefix(BOM_UTF8).strip().splitlines()
    return hashlib.sha256(b"\n".join(lines)).hexdigest()
