"""What a rule yields: a finding, and for a repairable one, what the repair needs to know."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from edge_sync.report.results import Finding, Place, Severity
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import title
from edge_sync.tools.descriptor import Subject, Tool

RULES: dict[str, Severity] = {
    "missing-module": "error",
    "missing-symbol": "error",
    "missing-action": "error",
    "missing-route": "error",
    "signature-mismatch": "error",
    "schema-mismatch": "error",
    "registrar-mismatch": "error",
    "invalid-descriptor": "error",
    "invalid-schema": "error",
    "code-changed": "review",
    "usage-changed": "review",
    "enum-behind": "review",
    "lost-string": "review",
    "new-operation": "review",
    "resource-changed": "review",
    "dropped-api": "warning",
    "missing-consequential-hint": "warning",
    "read-only-writes": "warning",
    "stale-description": "warning",
    "long-description": "warning",
    "narrow-enum": "warning",
}
# Found in a browser by `verify`, which shares the `ignore` setting.
PAGE_RULES = (
    "registration-rejected", "not-in-page", "not-in-source", "differs-from-source",
    "lost-confirmation", "tool-throws", "tool-returns-error", "tool-hangs", "page-error",
)  # fmt: skip


class Renamed(NamedTuple):
    site: Code  # the name in an import, a pattern or a member access
    name: str
    file: str | None  # the file to import it from; None for a member


class Respelled(NamedTuple):
    string: Code
    parts: tuple[tuple[str, str], ...]  # old and new


class Rearranged(NamedTuple):
    call: Code
    # For each parameter, the old argument that it takes, or those that it gathers by key.
    arguments: tuple[int | dict[str, int] | None, ...]
    dropped: tuple[Code, ...]  # arguments, or entries of an object argument, that nothing takes
    inputs: tuple[str, ...]  # the inputs that they carried


class Relisted(NamedTuple):
    enum: Code
    old: tuple[str | float, ...]
    new: tuple[str | float, ...]


class Obsolete(NamedTuple):
    operations: tuple[str, ...]


class Unregistered(NamedTuple):
    file: str


class Unlisted(NamedTuple):
    statement: Code  # the registrar's import of a file that is gone


Remedy = Renamed | Respelled | Rearranged | Relisted | Obsolete | Unregistered | Unlisted


class Diagnosis(NamedTuple):
    finding: Finding
    tool: Tool | None = None
    remedy: Remedy | None = None
    summary: str = ""  # what happened in the app, for the report of the repair
    altered: tuple[Place, ...] = ()  # evidence that changed in more than the repair follows


def place(code: Code) -> Place:
    return Place(code.file, code.line, title(code))


def diagnose(
    rule: str,
    subject: Subject | None,
    at: Code,
    message: str,
    evidence: Iterable[Place] = (),
    hint: str = "",
    remedy: Remedy | None = None,
) -> Diagnosis:
    tool = subject if isinstance(subject, Tool) else None
    places = tuple(dict.fromkeys(Place(p.file, p.line, p.symbol) for p in evidence))
    name = tool.name if tool else None
    finding = Finding(
        rule, RULES[rule], name, at.file, at.line, message, places, at.excerpt(), hint
    )
    return Diagnosis(finding, tool, remedy, hint or message)
