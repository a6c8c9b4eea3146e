"""The app code behind a tool or a resource that reads differently than it did."""

from __future__ import annotations

from collections.abc import Iterable

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Subject
from edge_sync.tools.linking.trace import Use


def changed_behind(subject: Subject, snapshot: Snapshot, facts: Facts) -> list[Code]:
    reached = facts.index.linker.reach(subject.links, snapshot.may_lie_behind)
    touched = [code for code in reached if code.file in snapshot.files.changed]
    changed = [code for code in touched if facts.history.has_changed(code, snapshot)]
    return [code for code in changed if not facts.looks.has_followed(subject, code)]


def names_of(places: Iterable[Place]) -> str:
    return some(list(dict.fromkeys(one.symbol or one.file for one in places)), 3)


def site_of(subject: Subject, changed: list[Code]) -> Code:
    """Where the tool itself refers to the changed code, or else its first line."""
    for link in subject.links:
        site = link.cause.site if isinstance(link.cause, Use) else link.cause.code
        if link.code in changed and subject.code.contains(site):
            return site
    return subject.member("name", "uri")
