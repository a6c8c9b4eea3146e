"""An operation, and what it amounts to by its effects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from edge_sync.infer import calls
from edge_sync.infer.values import HOLE
from edge_sync.report.results import Level, Place
from edge_sync.routing.route import Route
from edge_sync.rules.operations.sent import Target, requests_in
from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES, binding, references
from edge_sync.tools.effects import state
from edge_sync.tools.effects.acts import Act
from edge_sync.tools.effects.requests import BY_METHOD
from edge_sync.tools.effects.walk import doings_of
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.messages import Message

# How much an operation matters to a user, by the most that it does.
NOTHING, READS_STATE, SETS_A_VIEW, LOOKS_UP, CHANGES_THE_BROWSER, CHANGES_THE_SERVER = range(6)
_DRAWS = re.compile(rb"\.(?:classList|className|style|dataset|innerHTML|innerText|textContent)\b")
_VERBS = {"reads": "reads", "writes": "changes", "deletes": "deletes"}
_MEDIA = {"state": "state in the page", "storage": "data in the browser"}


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
        return Place(self.code.file, self.code.line, self.symbol)

    @property
    def site(self) -> Code | Place:
        """What a finding points at."""
        return definitions.name_of(self.code) or self.code

    @property
    def trigger_place(self) -> Place:
        file, offset = self.triggers[0][:2]
        return Place(file, self.project.search.content[file].count(b"\n", 0, offset) + 1, "")

    @cached_property
    def requests(self) -> list[Message]:
        return [one for one in self._sent if one.text and one.sure]

    @cached_property
    def _sent(self) -> list[Message]:
        """Also the requests of which only the method is known."""
        declared = self.target.declared
        if self.request:
            return [self.request]
        if declared and declared.method:
            path = as_path(declared.address) or as_path(f"/{declared.address}") or ""
            return [Message("request", path, self.code, declared.method)]
        return list(requests_in(self.project, self.code))

    def endpoints(self) -> Iterator[tuple[Route, str]]:
        """What serves its requests, each with the method."""
        for request in self.requests:
            for match in paths.served(self.project, request):
                yield match.route, request.method or "get"

    @cached_property
    def act(self) -> Act | None:
        """The most that it does."""
        declared = self.target.declared
        if declared and declared.is_query:
            return Act("reads", "database", self.code)
        acts = [] if self.request else list(doings_of(self.project, self.code).acts)
        for request in self._sent:
            method = request.method or "get"
            is_known = request.text or request.method
            if is_known and method in BY_METHOD and not any(act.target == method for act in acts):
                acts.append(Act(BY_METHOD[method], "request", request.code, True, method))
        if self.target.is_dispatched and not acts:
            acts += _reduced_by(self.code)
        if declared:
            acts.append(Act("writes", "database", self.code))
        return max(acts, key=_gravity, default=None)

    @cached_property
    def weight(self) -> int:
        if self.act:
            return _weight(self.act)
        if gives_a_result(self.code):
            return READS_STATE if _gives_state(self.code) else NOTHING
        # A method that gives nothing is called for an effect, though we cannot read which.
        is_method = definitions.is_member(self.code) and not definitions.is_private(self.code)
        return SETS_A_VIEW if is_method else NOTHING

    @property
    def level(self) -> Level:
        """Deleting what was stored cannot be taken back, so it needs a yes."""
        if self.act is None:
            return "read" if self.weight == READS_STATE else "confirm"
        if self.act.effect == "reads":
            return "read"
        is_lasting = self.act.medium != "state" and self.weight > SETS_A_VIEW
        is_loss = is_lasting and self.act.effect == "deletes" and not self._toggles()
        return "confirm" if is_loss else "reversible"

    def _toggles(self) -> bool:
        deleted = {one.text for one in self._sent if one.method == "delete"}
        return any(one.text in deleted for one in self._sent if one.method in ("post", "put"))

    @property
    def reason(self) -> str:
        trigger, at = self.triggers[0], self.trigger_place
        does = f", and it {_in_words(self.act)}" if self.act and not self.request else ""
        if trigger.is_showing:
            return f"{at.file} uses what it gives{does}"
        if self.act is None:
            does = ", and what it does could not be read"
        return f"a user's `{trigger.event}` at {at.file}:{at.line} reaches it{does}"


def _reduced_by(reducer: Code) -> Iterator[Act]:
    """What a reducer is handed is the state, whether it changes that or gives a new one."""
    yield Act("writes", "state", reducer, False)
    yield from state.reduction(definitions.body_of(reducer) or reducer)
    for code in reducer.walk():
        if code.kind == "assignment_expression":
            yield state.assignment(code)
        elif code.kind == "member_expression" and code.children[-1].text in state.MUTATORS:
            yield state.mutation(code, code.children[-1].text, code.children[0])


def gives_a_result(definition: Code) -> bool:
    function = definitions.function_in(definition)
    return function is None or bool(calls.return_expressions(function))


def _gives_state(definition: Code) -> bool:
    """It hands out what its instance holds, or a variable that its module changes."""
    if definitions.is_private(definition):
        return False
    body = definitions.body_of(definition)
    if definition.parent.kind == "class_body":
        return body is None or b"this." in body.raw
    declared = (binding(one) for one in body.walk() if one.kind == "identifier") if body else ()
    outer = {name for name in declared if name and not name.enclosing(FUNCTIONS)}
    return any(_is_changed(use) for name in outer for use in references(name))


def _is_changed(use: Code) -> bool:
    holder = use.parent
    if holder.kind == "member_expression":
        return holder.children[-1].text in state.MUTATORS
    return holder.kind in WRITES and holder.children[0] is use


def _in_words(act: Act) -> str:
    if act.medium == "request" and act.target:
        return f"sends a {act.target.upper()} request"
    return f"{_VERBS[act.effect]} {_MEDIA.get(act.medium, 'data on the server')}"


def _gravity(act: Act) -> tuple[int, bool, bool]:
    return _weight(act), act.medium != "state", act.effect == "deletes"


def _weight(act: Act) -> int:
    if act.medium == "page" or _DRAWS.search(act.code.raw.partition(b"(")[0].partition(b"=")[0]):
        return NOTHING
    if act.effect == "reads":
        reader = act.code.enclosing(FUNCTIONS)
        is_setting = act.medium == "storage" and act.target and not (reader and reader.has("async"))
        return NOTHING if is_setting else LOOKS_UP
    if act.medium in ("request", "database") or act.request:
        return CHANGES_THE_SERVER
    return CHANGES_THE_BROWSER if act.is_telling else SETS_A_VIEW
