"""An operation, and what it amounts to by its effects."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import msgspec

from edge_sync.infer.values import HOLE, root_env
from edge_sync.plugins.calling import holds_server_actions, loaded_fields
from edge_sync.report.results import Level, Place
from edge_sync.routing.route import Route
from edge_sync.rules.operations import reads, weights
from edge_sync.rules.operations.glance import glance_at
from edge_sync.rules.operations.payments import is_payment
from edge_sync.rules.operations.sent import Target, requests_in
from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.openapi.matching import described
from edge_sync.tools.effects.acts import Act, Doings
from edge_sync.tools.effects.requests import BY_METHOD
from edge_sync.tools.effects.walk import doings_of
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.messages import Message

_VERBS = {"reads": "reads", "writes": "changes", "deletes": "deletes"}
_MEDIA = {"state": "state in the page", "storage": "data in the browser"}


class Operation(msgspec.Struct, eq=False, dict=True):
    project: Project
    target: Target
    triggers: list[Trigger] = []  # the user's actions that lead to it
    left_out: str = ""  # why it is not to be proposed: covered, withheld, auth, admin or helper
    labels: set[str] = set()  # the strings that its callers give it first

    @property
    def request(self) -> Message | None:
        """Set where the operation is an endpoint, with no function of the app's before it."""
        message = self.target.message
        return message if message and message.kind == "request" else None

    @cached_property
    def route(self) -> Route | None:
        served = paths.served(self.project, self.request) if self.request else []
        # One that takes all below a path would make one operation of many.
        if not served or any(segment.repeats for segment in served[0].route.pattern):
            return None
        return served[0].route

    @cached_property
    def code(self) -> Code:
        """The function, the case or the endpoint's handler; failing that, the request."""
        handler = self.route.handler(self.method) if self.route else None
        return handler.code if handler and handler.code else self.target.code

    @property
    def document(self) -> str:
        return self.target.declared.document if self.target.declared else ""

    @property
    def method(self) -> str:
        return self._known_method or "get"

    @property
    def _known_method(self) -> str:
        """Where a wrapper hides it, that of an endpoint which takes only one."""
        served = list(self.route.handlers) if self.route else []
        only = served[0] if len(served) == 1 and served[0] in (*BY_METHOD, "post") else ""
        return (self.request.method if self.request else "") or only

    @cached_property
    def symbol(self) -> str:
        """`cart.addLine`, `OPEN_CART` or `POST /api/cart`."""
        if self.request:
            path = self.route.path if self.route else self.request.text.replace(HOLE, "*")
            return f"{self.method.upper()} {path}"
        message = self.target.message
        return message.text if message else _address(self.code)

    @cached_property
    def place(self) -> Place:
        """An endpoint whose code is out of sight is where an OpenAPI file describes it."""
        found = described(self.project, self.request) if self.request and not self.route else None
        address = found.contract.address if found else None
        if address and address.place and address.method == self.method.upper():
            return replace(address.place, symbol=str(address))
        return Place(self.code.file, self.code.line, self.symbol)

    @property
    def site(self) -> Code | Place:
        """What a finding points at."""
        return definitions.name_of(self.code) or self.code

    @property
    def trigger_place(self) -> Place:
        file, offset = self.triggers[0].file, self.triggers[0].offset
        return Place(file, self.project.search.content[file].count(b"\n", 0, offset) + 1, "")

    @cached_property
    def requests(self) -> list[Message]:
        return [one for one in self._sent if one.text]

    @cached_property
    def _sent(self) -> list[Message]:
        """Also the requests of which only the method is known."""
        declared = self.target.declared
        if self.request:
            return [self.request.replace(method=self._known_method)]
        if declared and declared.method:
            path = as_path(declared.address) or as_path(f"/{declared.address}") or ""
            return [Message("request", path, self.code, declared.method)]
        return list(requests_in(root_env(self.project), self.code))

    def endpoints(self) -> Iterator[tuple[Route, str]]:
        """What serves its requests, each with the method."""
        for request in self.requests:
            for match in paths.served(self.project, request):
                yield match.route, request.method or "get"

    def handlers(self) -> Iterator[Code]:
        for route, method in self.endpoints():
            handler = route.handler(method)
            if handler and handler.code:
                yield handler.code

    @cached_property
    def act(self) -> Act | None:
        """The most that it does."""
        return self._gravest(doings_of)

    @cached_property
    def point(self) -> Act | None:
        """The most that it does by itself or waits for."""
        return self._gravest(glance_at)

    def _gravest(self, read: Callable[[Project, Code], Doings]) -> Act | None:
        declared = self.target.declared
        if declared and declared.is_query:
            return Act("reads", "database", self.code)
        acts = [] if self.request else list(read(self.project, self.code).acts)
        acts += self._acts_of_requests(known={act.target for act in acts})
        if self.target.is_dispatched and not acts:
            acts += weights.acts_of_reducer(self.code)
        if declared:
            acts.append(Act("deletes" if declared.deletes else "writes", "database", self.code))
        return max(acts, key=_gravity, default=None)

    def _acts_of_requests(self, known: set[str]) -> Iterator[Act]:
        """Effects leave out what goes through a client that no plug-in knows."""
        for request in self._sent:
            if request.method in BY_METHOD.keys() - known:
                yield Act(BY_METHOD[request.method], "request", request.code, True, request.method)
            elif request.text and not request.method:  # it is not known to be a read
                yield Act("writes", "request", request.code)

    @cached_property
    def weight(self) -> int:
        if self._is_plumbing():
            return weights.NOTHING
        is_slight = not self.point or weights.of_act(self.point) < weights.LOOKS_UP
        if is_slight and reads.promises_records(self.project, self.code):
            return weights.LOOKS_UP
        if self.point and self.point.medium == "state" and self._only_loads():
            return weights.LOOKS_UP
        if self.point:
            return min(self._weight_of(self.point), weights.most_with_labels(self.labels))
        if self.target.kind == "state":
            return weights.READS_STATE
        return weights.without_acts(self.project, self.code)

    def _only_loads(self) -> bool:
        """A store's method that reads something, and keeps that in its own fields."""
        if not loaded_fields(self.code):
            return False
        acts = [*glance_at(self.project, self.code).acts, *self._acts_of_requests(set())]
        return {act.effect for act in acts if act.medium != "state"} == {"reads"}

    def _is_plumbing(self) -> bool:
        if self.request is None:
            return weights.is_plumbing(self.project, self.code, self.point)
        is_a_file = "." in self.request.text.rpartition("/")[2]  # which the app serves as it is
        if is_a_file and self.method in ("get", "head") and not self.route:
            return True
        return weights.is_a_beacon(self.target.code)

    def _weight_of(self, act: Act) -> int:
        if self.target.kind == "loaded" and act.target == "post":  # as a query may be sent
            return weights.LOOKS_UP
        if self.target.is_handler and act.medium == "state" and not act.request:
            return min(weights.of_act(act), weights.SETS_A_VIEW)
        return weights.of_act(act)

    @property
    def level(self) -> Level:
        """Deleting what was stored cannot be taken back, so it needs a yes."""
        if self.act is None:
            is_asked = self.weight in weights.READS or self._gives_data()
            return self._level_of_a_read() if is_asked else "confirm"
        if self.act.effect == "reads":
            return self._level_of_a_read()
        is_lasting = self.act.medium != "state" and weights.of_act(self.act) > weights.SETS_A_VIEW
        is_loss = is_lasting and self.act.effect == "deletes" and not self._toggles()
        return "confirm" if is_loss or self._pays() else "reversible"

    def _gives_data(self) -> bool:
        return reads.gives_a_result(self.code) and reads.gives_data(self.project, self.code)

    def _pays(self) -> bool:
        if not self.act or weights.of_act(self.act) != weights.CHANGES_THE_SERVER:
            return False
        return is_payment(self.project, self.target.code, [self.code, *self.handlers()])

    def _level_of_a_read(self) -> Level:
        """An agent may run a read without asking, so code that we cannot see is none."""
        if self.target.declared or self.request or (self.act and self.act.medium == "request"):
            return "read"
        if not self.act and not definitions.body_of(self.code):  # state, and no function
            return "read"
        return "read" if doings_of(self.project, self.code).is_complete else "confirm"

    def _toggles(self) -> bool:
        deleted = {one.text for one in self._sent if one.method == "delete"}
        return any(one.text in deleted for one in self._sent if one.method in ("post", "put"))

    @property
    def by_hand(self) -> str | None:
        """Why no tool can call it, where only its uses show that."""
        is_shared = self.request or holds_server_actions(self.code.module)
        if all(one.is_on_server for one in self.triggers) and not is_shared:
            return "only the server calls it; wrap it in a server action, and name that"
        return None

    @property
    def reason(self) -> str:
        trigger, at = self.triggers[0], self.trigger_place
        does = f", and it {_in_words(self.act)}" if self.act and not self.request else ""
        if self.target.kind == "unused":
            return f"the UI does not call it, but {at.file} uses the object that has it{does}"
        if trigger.is_showing:
            return f"{at.file} uses what it gives{does}"
        if self.act is None:
            does = ", and what it does could not be read"
        return f"a user's `{trigger.event}` at {at.file}:{at.line} reaches it{does}"


def _address(definition: Code) -> str:
    """`api.update`, or `api.items.update` where that alone tells it from its namesakes."""
    short = definitions.addressed(definition)
    others = definitions.definitions(definition.module, definitions.symbol(definition))
    names = {
        definitions.qualified(one)
        for one in others
        if definitions.body_of(one) and definitions.addressed(one) == short
    }
    return definitions.qualified(definition) if len(names) > 1 else short


def _in_words(act: Act) -> str:
    if act.effect == "navigates":
        return "opens another page"
    if act.medium == "request" and act.target:
        return f"sends a {act.target.upper()} request"
    return f"{_VERBS[act.effect]} {_MEDIA.get(act.medium, 'data on the server')}"


def _gravity(act: Act) -> tuple[int, bool, bool]:
    is_kept = act.medium != "state" and (act.is_telling or act.effect != "deletes")
    return weights.of_act(act), is_kept, act.effect == "deletes" and act.is_telling
