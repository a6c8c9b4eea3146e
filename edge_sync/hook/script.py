"""The text of the hook script, and of the line that calls it from a tracked hook."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from edge_sync.workspace.write import write_whole

SHEBANG = "#!/bin/sh\n"

# Every later release must still recognise these.
_BLOCK = re.compile(r"^# >>> edge-mcp hook\b.*?^# <<< edge-mcp hook\r?$\n?", re.M | re.S)
_APPS = re.compile(r"(?<=set -- )(?:(?!set -- ).)*(?= # the apps)")
_CALLS = re.compile(r"^.*# added by edge-mcp install-hook\r?$\n?", re.M)
_NEW_HOOK = f"{SHEBANG}# Created by edge-mcp install-hook.\n"

# The comment also absorbs the CR of a checkout with CRLF.
_CALL = 'sh "${0%/*}/edge-mcp-hook" || true # added by edge-mcp install-hook\n'
# husky 8's first line runs the file a second time, so what precedes it would run twice.
_PREAMBLE = re.compile(r"(?s:.*?)^\. .*/husky\.sh.*\n|#!.*\n|", re.M)


def read(path: Path) -> str:
    """A file's text, from which `write` gives back the same bytes; empty where there is none."""
    return path.read_bytes().decode(errors="surrogateescape") if path.is_file() else ""


def write(path: Path, text: str, mode: int | None = None) -> bool:
    """Replace the file in one step, never through a link. False where it was already so."""
    current = path.stat().st_mode & 0o777 if path.exists() else None
    mode = mode or current or 0o644
    if read(path) == text and (mode == current or os.name == "nt"):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.encode(errors="surrogateescape"), mode)
    return True


def is_ours(path: Path) -> bool:
    return not path.is_symlink() and bool(_BLOCK.search(read(path)))


def render(apps: Sequence[str], installed: str = "") -> str:
    """The script for `apps`, with any lines that others added to the `installed` one."""
    source = Path(__file__).with_name("post-commit")
    if not source.exists():  # an editable install
        source = Path(__file__).parents[2] / "hooks" / "post-commit"
    fresh = _APPS.sub(lambda _: shlex.join(apps), source.read_text("utf-8"))
    if not _BLOCK.search(installed):
        return fresh
    return _BLOCK.sub(lambda _: fresh.removeprefix(SHEBANG), installed)


def apps_in(text: str) -> list[str]:
    listed = _APPS.search(text)
    return shlex.split(listed[0]) if listed else []


def without_block(text: str) -> str:
    """What others added to our script; empty where they added nothing."""
    rest = _BLOCK.sub("", text)
    return "" if rest.strip() == SHEBANG.strip() else rest


def is_shell(text: str) -> bool:
    if not text.startswith("#!"):
        return "\0" not in text
    return bool(re.match(r"#!.*\b(ba|da|k|z|a)?sh\b", text))


def has_call(text: str) -> bool:
    return bool(_CALLS.search(text))


def with_call(text: str | None) -> str:
    """The call goes first, since lines after an `exit` or an `exec` never run."""
    text = _NEW_HOOK if text is None else text
    if has_call(text):
        return text
    preamble = _PREAMBLE.match(text)
    assert preamble
    return preamble[0] + _CALL + text[preamble.end() :]


def without_call(text: str) -> str | None:
    """None where nothing is left of a file that we created."""
    rest = _CALLS.sub("", text)
    return None if rest.replace("\r", "") == _NEW_HOOK else rest
