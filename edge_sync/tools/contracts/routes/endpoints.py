"""What the stages of an endpoint add up to."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import chain

from edge_sync.contract.model import MEDIA, Field, Fields, Path
from edge_sync.infer import calls, json_value
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.guards.demands import Demands, both, either, excludes, narrowed
from edge_sync.infer.guards.scene import Frame
from edge_sync.infer.validators.rules import Validator
from edge_sync.infer.values import Function, Value
from edge_sync.routing.route import Route
from edge_sync.routing.serving import BODY, PATH, QUERY, Serving
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.offered import schema_fields
from edge_sync.tools.contracts.routes.answers import Handling, statuses_of
from edge_sync.tools.contracts.routes.inputs import as_text, inputs_of
from edge_sync.tools.contracts.routes.parts import Spelling
from edge_sync.tools.contracts.routes.replies import endings, reply
from edge_sync.tools.contracts.routes.stages import Stage, handler_stages, shared_stages
from edge_sync.tools.contracts.routes.usage import Usage
from edge_sync.tools.contracts.routes.validation import checked_fields

_ALL: set[Path] = {(QUERY,), (BODY,), (PATH,)}
_GONE = frozenset((405, 410, 501))
_NOT_ENFORCED = ("additionalProperties", "description", "title")


class Endpoint:
    def __init__(self, project: Project, serving: Serving, method: str) -> None:
        self._spelling, self._serving, self._method = project.once(Spelling), serving, method
        self._total = Usage(self._spelling)
        self._passing: Demands = {}  # of the requests that the stages so far let through
        self._answered: list[Demands] = []
        self._bodies: list[Fields] = []
        self._scenes: list[Handling] = []
        if any(map(project.search.files, serving.ambient)):
            self._total.lost |= _ALL
        if any(map(project.search.files, serving.rewrites_replies)):
            self._bodies.append(Fields())

    def inputs(self, sent: Fields | None = None) -> Fields:
        """Of the ways to a good reply that a request with `sent` can take, if there are any."""
        ways = [
            one for one in self._answered if one is not None and sent and not excludes(one, sent)
        ]
        demands = either(ways or self._answered)
        if demands and sent:
            demands = both(demands, self._unwritten(narrowed(demands, sent)))
        return inputs_of(self._total, demands)

    @property
    def refuses_all(self) -> bool:
        return either(self._answered) is None

    @property
    def is_gone(self) -> bool:
        """It refuses all and says why. With a status that it passes on, it may only seem to."""
        answers = (one for scene in self._scenes for one in scene.seen.items())
        each = (statuses_of(answer, call, frame) for (call, frame), answer in answers)
        given = set(chain.from_iterable(each)) if self.refuses_all else set()
        return None not in given and not _GONE.isdisjoint(given)

    @cached_property
    def result(self) -> Fields:
        return reply(self._bodies, self._scenes)

    def add_shared(self, stages: Iterable[Stage]) -> None:
        """We do not know for which routes they run, so they demand nothing.

        What they hand to a library may hold a key of the query, such as a locale or a token. It
        cannot know the fields of one endpoint's body.
        """
        for stage in stages:
            usage = self._usage(stage.function) if stage.function else Usage(self._spelling)
            self._total.read = usage.read | self._total.read
            self._total.lost |= usage.lost if (BODY,) in usage.read else usage.lost - {(BODY,)}
            self._total.lost |= {(QUERY,)} if stage.is_unread else set()

    def add(self, stages: list[Stage]) -> None:
        self._passing = {}
        for stage in stages:
            if stage.is_unread:
                self._total.lost |= _ALL
                self._bodies.append(Fields())
            for part, schema in stage.schemas.items():
                self._hold_to(schema, self._spelling.part(part, ()).path)
            if stage.function:
                self._run(stage.function, is_last=stage is stages[-1])
        if not stages[-1].function:
            self._answered.append(self._passing)

    def _hold_to(self, schema: Value, path: Path) -> None:
        if isinstance(schema, Validator):
            fields = checked_fields(schema, (), path)
            self._total.take(fields, path)
        else:
            fields = _of_json_schema(schema, path)
            self._total.take(Fields(fields.known, frozenset(fields.known)), path)
        self._passing = both(self._passing, self._unwritten(fields.known))

    def _usage(self, function: Function) -> Usage:
        assert function.code
        usage = Usage(self._spelling)
        for part, parameter in zip(
            self._serving.parameters, calls.parameter_list(function.code), strict=False
        ):
            usage.follow(part, partial(follow_parameter, parameter, function.env))
        if function.code.module.names("arguments", function.code):
            usage.lost |= _ALL
        return usage

    def _run(self, function: Function, is_last: bool) -> None:
        assert function.code
        usage, total = self._usage(function), self._total
        scene = Handling(usage, self._method)
        # To put what a validator gives in the place of a channel changes nothing before that.
        total.written |= {path for path in usage.written if len(path) > 1 or not usage.checks}
        total.written |= usage.filled
        going_on = []
        for ending in endings(
            scene, Frame(function.code, function.env), self._serving.returns_data
        ):
            demands = both(self._passing, self._unwritten(ending.demands))
            if ending.is_answer or is_last:
                self._answered.append(demands)
                is_unsure = MEDIA in ending.body.known.get((), Field()).schema and usage.may_stream
                self._bodies.append(Fields() if is_unsure else ending.body)
            else:
                going_on.append(demands)
        self._passing = either(going_on)
        self._scenes.append(scene)
        self._bodies += [Fields()] if usage.changes_reply else []
        total.absorb(usage)

    def _unwritten(self, demands: Demands) -> Demands:
        """A check of what the app may have filled in says nothing of what was sent."""
        written = self._total.written
        return demands and {
            path: field
            for path, field in demands.items()
            if not any(path[: len(one)] == one for one in written)
        }


def endpoint_of(project: Project, route: Route, method: str) -> Endpoint | None:
    return project.once_for(_read, project, route, method)


def _read(project: Project, route: Route, method: str) -> Endpoint | None:
    handler = route.handler(method)
    if not handler or not handler.code or not route.serving.parameters:
        return None
    endpoint = Endpoint(project, route.serving, method)
    endpoint.add_shared(shared_stages(project, route.file, route.serving))
    for stages in handler_stages(project, handler, route.serving):
        endpoint.add(stages)
    return endpoint


def _of_json_schema(schema: Value, root: Path) -> Fields:
    """A server fills in the defaults, converts types, and drops what it does not know."""
    known = {}
    for path, field in schema_fields(json_value.read_schema(schema)).known.items():
        keywords = {k: v for k, v in field.schema.items() if k not in _NOT_ENFORCED}
        required = False if "default" in keywords else field.required
        known[root + path] = as_text(field.replace(schema=keywords, required=required))
    return Fields(known)
