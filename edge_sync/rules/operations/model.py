"""An operation, and what it amounts to by its effects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from edge_sync.infer.values import HOLE, root_env
from edge_sync.report.results import Level, Place
from edge_sync.routing.route import Route
from edge_sync.rules.operations.targets import Target
from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools.effects.acts import Act
from edge_sync.tools.effects.requests import BY_METHOD
from edge_sync.tools.effects.walk import doings_of
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Trace

# How much an operation matters to a user, by the most that it does.
NOTHING, SETS_A_VIEW, LOOKS_UP, CHANGES_THE_BROWSER, CHANGES_THE_SERVER = range(5)
_DRAWS = re.compile(rb"\.(?:classList|className|style|dataset|innerHTML|innerText|textContent)\b")
_VERBS = {"reads": "reads", "writes": "changes", "deletes": "deletes from"}
_MEDIA = {"state": "the app's state", "storage": "the browser's storage"}


@dataclass(eq=False)
class Operation:
    project: Project
    target: Target
    triggers: list[Trigger] = field(default_factory=list)  # the user's actions that lead to it
    left_out: str = ""  # why it is not to be proposed: covered, withheld, auth, admin or helper

    @property
    def request(self) -> Message | None:
        """Set where the operation is an endpoint, with no function of the app's before it."""
        message = self.target.message
        return message if message and message.kind == "request" else None

    @cached_property
    def route(self) -> Route | None:
        served = paths.served(self.project, self.request) if self.request else []
        return served[0].route if served else None

    @cached_property
    def code(self) -> Code:
        """The function, the case or the endpoint's handler; failing that, the request."""
        handler = self.route.handler(self.method) if self.route else None
        return handler.code if handler and handler.code else self.target.code

    @property
    def method(self) -> str:
        return (self.request.method if self.request else "") or "get"

    @cached_property
    def symbol(self) -> str:
        """`cart.addLine`, `OPEN_CART` or `POST /api/cart`."""
        if self.request:
            path = self.route.path if self.route else self.request.text.replace(HOLE, "*")
            return f"{self.method.upper()} {path}"
        message = self.target.message
        return message.text if message else definitions.addressed(self.code)

    @property
    def place(self) -> Place:
        if self.code is self.code.module.root and self.triggers:  # a form's own address
            return Place(self.code.file, self.trigger_place.line, self.symbol)
        return Place(self.code.file, self.code.line, self.symbol)

    @property
    def trigger_place(self) -> Place:
        file, offset = self.triggers[0][:2]
        return Place(file, self.project.search.content[file].count(b"\n", 0, offset) + 1, "")

    @cached_property
    def requests(self) -> list[Message]:
        if self.request:
            return [self.request]
        trace = Trace(lambda _: False).of(self.code, root_env(self.project))
        sent = (*trace.messages, *trace.requests_behind)
        return [one for one in sent if one.kind == "request" and one.text and one.sure]

    def endpoints(self) -> Iterator[tuple[Route, str]]:
        """What serves its requests, each with the method."""
        for request in self.requests:
            for match in paths.served(self.project, request):
                yield match.route, request.method or "get"

    @cached_property
    def act(self) -> Act | None:
        """The most that it does."""
        acts = [] if self.request else list(doings_of(self.project, self.code).acts)
        for request in self.requests:
            method = request.method or "get"
            if method in BY_METHOD and not any(act.target == method for act in acts):
                acts.append(Act(BY_METHOD[method], "request", request.code, True, method))
        return max(acts, key=lambda act: (_weight(act), act.effect == "deletes"), default=None)

    @property
    def weight(self) -> int:
        return _weight(self.act) if self.act else NOTHING

    @property
    def level(self) -> Level:
        """Deleting what was stored cannot be taken back, so it needs a yes."""
        if self.act is None or self.act.effect == "reads":
            return "read"
        is_lasting = self.act.medium != "state" and self.weight > SETS_A_VIEW
        return "confirm" if is_lasting and self.act.effect == "deletes" else "reversible"

    @property
    def reason(self) -> str:
        does = f", and it {_in_words(self.act)}" if self.act and not self.request else ""
        at = self.trigger_place
        return f"a user's `{self.triggers[0].event}` at {at.file}:{at.line} reaches it{does}"


def _in_words(act: Act) -> str:
    if act.medium == "request":
        return f"sends a {act.target.upper()} request"
    return f"{_VERBS[act.effect]} {_MEDIA.get(act.medium, 'data on the server')}"


def _weight(act: Act) -> int:
    if act.medium == "page" or _DRAWS.search(act.code.raw.partition(b"(")[0].partition(b"=")[0]):
        return NOTHING
    if act.effect == "reads":
        return SETS_A_VIEW if act.medium == "storage" else LOOKS_UP
    if act.medium in ("request", "database") or act.request:
        return CHANGES_THE_SERVER
    return CHANGES_THE_BROWSER if act.is_telling else SETS_A_VIEW
