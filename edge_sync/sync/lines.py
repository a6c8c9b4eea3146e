"""Line-by-line comparisons of a file with its edited self."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher, unified_diff

from edge_sync.report.generated import Edits
from edge_sync.workspace.files import Files

_ENDS = (b"\n", b"\r\n", b"\r")


def keep_unedited(original: bytes, shown: bytes, edited: bytes) -> bytes:
    """`edited`, with each line that the engine left alone as it is in `original`.

    `shown` is `original` as the engine saw it. Engines drop a byte-order mark, change line ends
    and replace bytes that are not UTF-8; we masked the secrets. This takes all of those back.
    """
    old, seen, new = (
        content.removeprefix(BOM_UTF8).splitlines(keepends=True)
        for content in (original, shown, edited)
    )
    end = max(_ENDS, key=Counter(line[len(_bare(line)) :] for line in old).__getitem__)
    matcher = SequenceMatcher(None, list(map(_text, seen)), list(map(_text, new)))
    merged: list[bytes] = []
    for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if kind == "equal":
            merged += old[old_from:old_to]
        else:
            merged += (_bare(line) + end for line in new[new_from:new_to])
    merged = [line if line.endswith(_ENDS) else line + end for line in merged]
    if merged and old and not old[-1].endswith(_ENDS):
        merged[-1] = _bare(merged[-1])
    return (BOM_UTF8 if original.startswith(BOM_UTF8) else b"") + b"".join(merged)


def diff(files: Files, edits: Edits, mask: Callable[[bytes], bytes] = bytes) -> bytes:
    """A patch that `git apply` takes. `mask` sees whole files: a hunk may cut a key in two."""
    parts = []
    for path in sorted(edits):
        before, after = (side and mask(side) for side in (files.read(path), edits[path]))
        parts.append(_file_diff(files.to_top(path), before, after))
    return b"".join(parts)


def _file_diff(path: str, before: bytes | None, after: bytes | None) -> bytes:
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    head = f"diff --git {old} {new}\n"
    if before is None:
        head, old = f"{head}new file mode 100644\n", "/dev/null"
    elif after is None:
        head, new = f"{head}deleted file mode 100644\n", "/dev/null"
    sides = [[_decode(line) for line in _lines(side or b"")] for side in (before, after)]
    body = (
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in unified_diff(sides[0], sides[1], old, new)
    )
    return (head + "".join(body)).encode(errors="surrogateescape")


def _quoted(path: str) -> str:
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda found: f"\\{ord(found[0]):03o}", path)
    return path if escaped == path else f'"{escaped}"'


def _lines(content: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", content)


def _bare(line: bytes) -> bytes:
    return line.removesuffix(b"\n").removesuffix(b"\r")


def _text(line: bytes) -> str:
    return _bare(line).decode(errors="replace")


def _decode(line: bytes) -> str:
    return line.decode(errors="surrogateescape")
