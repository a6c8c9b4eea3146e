"""The app code behind a tool or a resource that does something else than it did."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_sync.frozen import Frozen
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts, fact
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.descriptor import Subject
from edge_sync.tools.linking.trace import Use

if TYPE_CHECKING:
    from edge_sync.history.behaviour.changes import Changed
    from edge_sync.history.revision import Revision


class ChangeBehind(Frozen):
    """What a subject reaches of one change in the app, nearest first."""

    subject: Subject
    pieces: list[Changed]

    @property
    def revisions(self) -> list[Revision]:
        return [one.revision for one in self.pieces]

    @property
    def evidence(self) -> list[Place]:
        return [place_of(code) for one in self.pieces for code in (one.code, *one.helpers)]

    @property
    def names(self) -> str:
        places = (place_of(one.code) for one in self.pieces)
        return some(list(dict.fromkeys(one.symbol or one.file for one in places)), 3)

    @property
    def site(self) -> Code:
        """Where the subject itself refers to the changed code, or else its first line."""
        changed = [one.code for one in self.pieces]
        for link in self.subject.links:
            site = link.cause.site if isinstance(link.cause, Use) else link.cause.code
            if link.code in changed and self.subject.code.contains(site):
                return site
        return self.subject.member("name", "uri")


@fact
def changes_behind(subject: Subject, snapshot: Snapshot, facts: Facts) -> Iterator[ChangeBehind]:
    changed = _changed_behind(subject, snapshot, facts)
    for one in changed:
        facts.causes.note(one.revision, one.operation)
    for group in facts.causes.grouped((one.revision for one in changed), is_one_tool=True):
        yield ChangeBehind(subject, [one for one in changed if one.revision in group])


def questions_behind(subject: Subject, snapshot: Snapshot, facts: Facts) -> list[ChangeBehind]:
    """Less the pieces that the subject follows by itself."""
    found = []
    for change in changes_behind(subject, snapshot, facts):
        if pieces := [one for one in change.pieces if not one.asks_nothing]:
            found.append(ChangeBehind(subject, pieces))
    return found


def _changed_behind(subject: Subject, snapshot: Snapshot, facts: Facts) -> list[Changed]:
    reached = facts.index.linker.reach(subject.links, snapshot.may_lie_behind)
    suspects = set(filter(snapshot.may_differ, reached))
    if not suspects:
        return []
    changed = facts.changes_since(snapshot).behind(subject, reached, suspects)
    return [one for one in changed if not _is_followed(one, subject, facts)]


def _is_followed(one: Changed, subject: Subject, facts: Facts) -> bool:
    return all(facts.looks.has_followed(subject, code) for code in (one.code, *one.helpers))
