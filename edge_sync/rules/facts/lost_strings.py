"""The routes, action types, events and selectors that have lost their other end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_sync.frozen import Frozen
from edge_sync.history.remedies import Respelled
from edge_sync.history.snapshot import Snapshot
from edge_sync.infer.values import HOLE
from edge_sync.report.results import Place
from edge_sync.routing import patterns
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.former_routes import former_routes
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers, paths
from edge_sync.tools.linking.handlers import Mention
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message

if TYPE_CHECKING:
    from edge_sync.history.successors.renamed_strings import Outcome

VERBS = {
    "page": "goes to",
    "route name": "goes to the route",
    "request": "requests",
    "action": "dispatches",
    "event": "relies on the event",
    "selector": "looks for the element",
    "storage key": "uses the storage key",
    "value": "offers",
}
_NAMES = ("event", "selector", "storage key")


class LostString(Frozen):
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
    def change(self) -> str:
        """The end of a review's message."""
        route = self.outcome.lands_on
        if route and route.kind == "redirect":
            return f"which {route.file} now redirects"
        if route:
            return f"which now leads to {route.path} in {route.file}"
        return f"which {self.had[0].file} no longer has"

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
    if tool.is_form:
        return messages_of(tool)
    return [m for m in messages_of(tool) if m.kind != "file" and facts.index.is_own(m.code)]


@fact
def lost_strings(facts: Facts) -> Iterator[LostString]:
    for tool in facts.index.tools:
        for message in own_messages(tool, facts):
            if found := _lost_route(tool, message, facts) or _lost_ends(tool, message, facts):
                yield found


def _lost_route(tool: Tool, message: Message, facts: Facts) -> LostString | None:
    found = former_routes(tool, message, facts) if message.kind in paths.PATH_KINDS else None
    if found is None:
        return None
    from edge_sync.history.successors.moved_routes import outcome  # only drift needs it

    snapshot, had = found
    ends = list(map(paths.declaration, had))
    return LostString(tool, message, snapshot, ends, outcome(message, snapshot, had, facts.history))


def _lost_ends(tool: Tool, message: Message, facts: Facts) -> LostString | None:
    """A string that the app spelled, and no longer does."""
    if facts.index.linker.ends(message):
        return None
    for snapshot in _snapshots_spelling(tool, message, facts):
        before = snapshot.index(tool.file, tool.code.file).linker.ends(message)
        if before and message.kind == "route name":
            return LostString(tool, message, snapshot, before, _of_name(before[0], snapshot, facts))
        had = [end for end in before if not end.serves]
        if had and not (message.kind in _NAMES and _is_now_composed(had[0], snapshot)):
            from edge_sync.history.successors.renamed_strings import outcome  # only drift needs it

            result = outcome(message, snapshot, had, facts.history)
            return LostString(tool, message, snapshot, had, result)
    return None


def _is_now_composed(end: Mention, snapshot: Snapshot) -> bool:
    """Whether its file has begun to put such a string together."""
    old, new = (one.files.read(end.file) or b"" for one in (snapshot, snapshot.now.project))
    marks = (one.encode(errors="replace") for one in handlers.compositions(end.text))
    return any(one in new and one not in old for one in marks)


def _of_name(end: Mention, snapshot: Snapshot, facts: Facts) -> Outcome:
    """Proved gone only if every page's name is known. Its successor has the same path."""
    from edge_sync.history.successors.renamed_strings import Outcome  # only drift needs it

    before, now, name = paths.route_table(snapshot.project), facts.index.linker.routes, end.text
    # The table leaves out some entries, such as the one for all other paths.
    given = re.compile(rf"""\bname["']?\s*+:\s*+["'`]{re.escape(name)}["'`]""".encode())
    names, text = "".join(now.names()), facts.project.files.read(end.file) or b""
    if HOLE in names or not now.pages or given.search(text):
        return Outcome(False)
    new = now.names(next(one.path for one in before.routes if one.name == name))
    new -= {"", *before.names()}
    return Outcome(True, min(new), ((name, min(new)),)) if len(new) == 1 else Outcome(True)


def _snapshots_spelling(tool: Tool, message: Message, facts: Facts) -> Iterator[Snapshot]:
    """Only a lost action type or route name can be an error, so it is sought past the baseline."""
    if message.kind in paths.PATH_KINDS and not message.sure:
        return
    history, words = facts.history, patterns.words(message.text) or [handlers.needle(message)]
    is_provable = message.kind in ("action", "route name")
    for snapshot in (
        history.earlier(message.code, False) if is_provable else [facts.compared_with(tool)]
    ):
        if snapshot and any(map(snapshot.spelling, words)):
            yield snapshot
