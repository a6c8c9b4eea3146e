"""Findings as GitHub workflow commands."""

from __future__ import annotations

import posixpath

from edge_sync.report.causes import Entry, place_text

_KINDS = {"error": "error", "review": "warning", "warning": "notice"}


def command(kind: str, message: str, **properties: object) -> str:
    """One workflow command, in which the message and the properties stay text."""
    pairs = ",".join(
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{kind}{' ' if pairs else ''}{pairs}::{_escape(message)}"


def annotation(entry: Entry, prefix: str) -> str:
    """`prefix` leads from the repository's top, where GitHub's paths start, to the app."""
    finding = entry.lead
    others = [f"also at {place_text(one)}" for one in entry.other_places]
    lines = finding.message, *others, *entry.notes, entry.commit, *entry.lines, entry.hint
    return command(
        _KINDS[finding.severity],
        "\n".join(filter(None, lines)),
        file=posixpath.normpath(prefix + finding.file),
        line=finding.line,
        title=f"edge-mcp {finding.severity}[{finding.rule}]",
    )


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
