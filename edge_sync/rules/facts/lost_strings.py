"""The routes, action types, events and selectors that have lost their other end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from edge_sync.history.remedies import Respelled
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts, fact
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers, routes
from edge_sync.tools.linking.handlers import Mention
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message

if TYPE_CHECKING:
    from edge_sync.history.renamed_strings import Outcome

VERBS = {
    "page": "goes to",
    "request": "requests",
    "action": "dispatches",
    "event": "relies on the event",
    "selector": "looks for the element",
    "storage key": "uses the storage key",
    "value": "offers",
}


class LostString(NamedTuple):
    tool: Tool
    message: Message
    snapshot: Snapshot
    had: list[Mention]  # its other ends in `snapshot`
    outcome: Outcome

    @property
    def use(self) -> str:
        """The start of a finding's message."""
        return f"{self.tool.label} {VERBS[self.message.kind]} {shown(self.message)}"

    @property
    def evidence(self) -> list[Place]:
        project, text = self.snapshot.project, shown(self.message)
        return [Place(end.file, end.line(project), text) for end in self.had[:3]]

    @property
    def hint(self) -> str:
        if self.outcome.successor:
            return f"{self.had[0].text} was renamed to {self.outcome.successor}"
        return f"{shown(self.message)} was removed" if self.outcome.removed else ""

    @property
    def remedy(self) -> Respelled | None:
        return Respelled(self.message.code, self.outcome.parts) if self.outcome.parts else None


def shown(message: Message) -> str:
    return message.text.replace("\0", "*")


def own_messages(tool: Tool, facts: Facts) -> list[Message]:
    """A string that the tool takes from the app's own constant follows by itself."""
    return [m for m in messages_of(tool) if m.kind != "file" and facts.index.is_own(m.code)]


@fact
def lost_strings(facts: Facts) -> Iterator[LostString]:
    for tool in facts.index.tools:
        for message in own_messages(tool, facts):
            ends = facts.index.linker.ends(message)
            look_back = _former_mounts if _answering(message, ends) else _former_ends
            if found := look_back(tool, message, ends, facts):
                from edge_sync.history.renamed_strings import outcome  # only drift needs it

                snapshot, had = found
                result = outcome(message, snapshot, had, facts.history)
                yield LostString(tool, message, snapshot, had, result)


def _answering(message: Message, ends: list[Mention]) -> list[Mention]:
    """Of a route's ends only those that serve it count; of other strings', all."""
    return [end for end in ends if end.serves] if message.kind in ("page", "request") else ends


def _former_ends(
    tool: Tool, message: Message, ends: list[Mention], facts: Facts
) -> tuple[Snapshot, list[Mention]] | None:
    recent = facts.history.since_change_of(tool)
    is_unnamed = message.sure and all(end.is_partial for end in ends)
    for snapshot in _snapshots_spelling(message, recent, facts):
        before = snapshot.index(tool.file, tool.code.file).linker.ends(message)
        before = [end for end in before if end.serves or not end.is_partial]
        if had := _answering(message, before):
            return snapshot, had
        if before and is_unnamed and snapshot is recent:
            return snapshot, before
    return None


def _snapshots_spelling(
    message: Message, recent: Snapshot | None, facts: Facts
) -> Iterator[Snapshot]:
    is_provable = message.kind in ("page", "request", "action")
    words = routes.words(message.text) or [handlers.needle(message)]
    for snapshot in facts.history.earlier(message.code, False) if is_provable else [recent]:
        if snapshot and any(snapshot.spelling(w) or snapshot.has_path_with(w) for w in words):
            yield snapshot


def _former_mounts(
    tool: Tool, message: Message, ends: list[Mention], facts: Facts
) -> tuple[Snapshot, list[Mention]] | None:
    """The end of a path is still served, and the prefix that its router was mounted at is gone."""
    if message.kind != "request" or not all(end.is_partial for end in _answering(message, ends)):
        return None
    snapshot = facts.history.since_change_of(tool)
    if not snapshot or not any(map(snapshot.spelling, routes.words(message.text))):
        return None
    before = snapshot.index(tool.file, tool.code.file).linker.ends(message)
    now = {end.text for end in ends}
    had = [end._replace(serves=True) for end in before if end.is_partial and end.text not in now]
    return (snapshot, had) if had else None
