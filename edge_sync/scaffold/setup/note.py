"""The note that asks a coding agent to keep the tools in step with the app."""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path

from edge_sync.errors import EdgeError
from edge_sync.sync.journal import Swap

START = b"<!-- >>> edge-mcp keep-in-sync >>> -->"
END = b"<!-- <<< edge-mcp keep-in-sync <<< -->"

_NAMES = ("AGENTS.md", "CLAUDE.md")
# On a line of its own: prose may mention a marker.
_MARKER = re.compile(rb"(?<![^\r\n])(?:\xef\xbb\xbf)?[ \t]*(%b|%b)[ \t]*(?![^\r\n])" % (START, END))
_IMPORTS_AGENTS = re.compile(rb"@(?:\./)?AGENTS\.md")


def note_swaps(root: Path, note: str, notices: list[str]) -> Iterator[Swap]:
    """Put `note` in each instructions file that the app has, or in a new AGENTS.md."""
    found = list(filter(os.path.lexists, (root / name for name in _NAMES)))
    if not found:
        yield Swap(_NAMES[0], None, _with_note(_NAMES[0], b"", note))
    for path in dict.fromkeys(map(Path.resolve, found)):  # one often links to the other
        if not _is_markdown_in(root, path):
            notices.append(f"{path.name} is not a Markdown file in the app, so it gets no note")
            continue
        name, content = path.relative_to(root).as_posix(), path.read_bytes()
        defers = name == "CLAUDE.md" and len(found) > 1 and _IMPORTS_AGENTS.search(content)
        if not defers or _MARKER.search(content):
            yield Swap(name, content, _with_note(name, content, note))


def _is_markdown_in(root: Path, path: Path) -> bool:
    return path.is_relative_to(root) and path.suffix == ".md" and path.is_file()


def _with_note(name: str, content: bytes, note: str) -> bytes:
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise EdgeError(f"{name} is UTF-16; save it as UTF-8 and run again")
    line_end = b"\r\n" if b"\r\n" in content else b"\n"
    block = b"\n".join([START, note.strip().encode(), END]).replace(b"\n", line_end)
    markers = list(_MARKER.finditer(content))
    if not markers:
        gap = line_end * (2 - content.endswith(b"\n")) if content else b""
        return content + gap + block + line_end
    if [marker[1] for marker in markers] != [START, END]:
        raise EdgeError(
            f"{name} must have one `{START.decode()}` and then one `{END.decode()}`;"
            " fix or remove its markers and run again"
        )
    return content[: markers[0].start(1)] + block + content[markers[1].end(1) :]
