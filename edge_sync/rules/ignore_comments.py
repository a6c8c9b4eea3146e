"""The `edge-mcp-ignore` comments by which a person accepts a finding."""

from __future__ import annotations

import re

from edge_sync.rules.rule import Diagnosis
from edge_sync.workspace.files import Files

_IGNORE = re.compile(rb"edge-mcp-ignore:[ \t]*+([\w-]++(?:[ \t]*+,[ \t]*+[\w-]++)*)")
_COMMENT_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(//|/\*|\*|<!--|\{/\*)")


def is_ignored(one: Diagnosis, files: Files) -> bool:
    places = [(one.finding.file, one.finding.line)]
    if one.tool:
        places.append((one.tool.file, one.tool.line))
    return any(one.finding.rule in _ignored_at(files.read(path) or b"", n) for path, n in places)


def _ignored_at(data: bytes, line: int) -> list[str]:
    """The rules that a comment names on `line`, or in the comment lines right above it."""
    if b"edge-mcp-ignore" not in data:
        return []
    lines = data.split(b"\n")[:line]
    near = [lines.pop()]
    while lines and _COMMENT_LINE.match(lines[-1]):
        near.append(lines.pop())
    listed = b",".join(_IGNORE.findall(b"\n".join(near)))
    return [rule.strip().decode() for rule in listed.split(b",")]
