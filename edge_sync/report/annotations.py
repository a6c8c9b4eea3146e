"""Findings as GitHub workflow commands."""

from __future__ import annotations

import posixpath

from edge_sync.report.results import Finding

_KINDS = {"error": "error", "review": "warning", "warning": "notice"}


def command(kind: str, message: str, **properties: object) -> str:
    """One workflow command, in which the message and the properties stay text."""
    pairs = ",".join(
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{kind}{' ' if pairs else ''}{pairs}::{_escape(message)}"


def annotation(finding: Finding, prefix: str) -> str:
    """`prefix` leads from the repository's top, where GitHub's paths start, to the app."""
    return command(
        _KINDS[finding.severity],
        "\n".join(filter(None, (finding.message, finding.hint))),
        file=posixpath.normpath(prefix + finding.file),
        line=finding.line,
        title=f"edge-mcp {finding.severity}[{finding.rule}]",
    )


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
