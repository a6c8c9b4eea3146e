"""Servers whose routes are calls on routers, mounted in each other: `app.get(path, run)`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import HOLE, Foreign, root_env
from edge_sync.routing import patterns
from edge_sync.routing.patterns import ANYTHING, Pattern
from edge_sync.routing.reading import all_texts, handler_at
from edge_sync.routing.route import ANY_METHOD, Handler, Handlers, Route, unread
from edge_sync.routing.routers import Routers, Server, Step
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project

_MAX_NESTING = 12
_MAX_MOUNTS = 5000  # routers that are each mounted several times multiply


def server_routes(project: Project, server: Server) -> Iterator[Route]:
    routers = Routers(project, server)
    walk = _Walk(routers)
    for router in routers.steps:
        if router not in routers.mounted:
            yield from walk.routes(router, (), (), (router,))


class _Walk:
    def __init__(self, routers: Routers) -> None:
        self.routers, self.env, self.mounts = routers, root_env(routers.project), 0

    def routes(
        self, router: Code, prefix: Pattern, before: tuple[Code, ...], above: tuple[Code, ...]
    ) -> Iterator[Route]:
        """`before` is the middleware of the routers `above`."""
        used: list[tuple[Pattern, Code]] = []
        for step in self.routers.steps.get(router, ()):
            shared = (*before, *self._set_up(router, step))
            for path in self._paths(step):
                pattern = prefix + (
                    patterns.below(path) if HOLE in path else patterns.from_colons(path)
                )
                earlier = (*shared, *(code for start, code in used if _starts(pattern, start)))
                if step.methods:
                    yield from self._endpoint(step, pattern, HOLE in path, earlier, above)
                else:
                    yield from self._mount(step, pattern, earlier, above)
                used += [(pattern, code) for code in self._passed_through(step, path)]

    def _mount(
        self, step: Step, pattern: Pattern, before: tuple[Code, ...], above: tuple[Code, ...]
    ) -> Iterator[Route]:
        for code in step.runs:
            yield from self._use(step, code, pattern, before, above)
            if code not in self.routers.targets:
                before = (*before, code)

    def _passed_through(self, step: Step, path: str) -> list[Code]:
        """By the requests for later routes: what `use` adds, or `all` for a whole prefix."""
        if step.methods and not (step.methods == (ANY_METHOD,) and path.endswith("*")):
            return []
        return [code for code in step.runs if code not in self.routers.targets]

    def _set_up(self, router: Code, step: Step) -> Iterator[Code]:
        """The middleware that a call such as `configure(app)` has added before `step`."""
        for handed in self.routers.handed_to.get(router, ()):
            if handed.module is step.call.module and handed.end < step.call.start:
                inside = self.routers.steps.get(self.routers.targets[handed], [])
                added = (
                    code for one in inside if not (one.methods or one.path) for code in one.runs
                )
                yield from (code for code in added if code not in self.routers.targets)

    def _paths(self, step: Step) -> list[str]:
        paths = [""]
        for value in step.path:
            paths = [f"{a}/{b}" for a in paths for b in all_texts(value, self.env) or [""]]
        return paths

    def _endpoint(
        self,
        step: Step,
        pattern: Pattern,
        is_computed: bool,
        before: tuple[Code, ...],
        above: tuple[Code, ...],
    ) -> Iterator[Route]:
        if is_computed:
            yield from self._unread(step, pattern, above)
        elif not patterns.is_fallback(pattern):  # "not found", or the page of a client's router
            handlers = partial(self._handlers, step, before)
            floats = not self.routers.is_whole_app(above[0])
            call = step.call
            yield Route(
                "endpoint", pattern, call.file, call, handlers, floats=floats, body=step.runs
            )

    def _handlers(self, step: Step, before: tuple[Code, ...]) -> Handlers:
        if not step.runs:
            return dict.fromkeys(step.methods, Handler(step.call, before))
        handler = handler_at(step.runs[-1], self.env, (*before, *step.runs[:-1]))
        return dict.fromkeys(step.methods, handler)

    def _use(
        self,
        step: Step,
        code: Code,
        pattern: Pattern,
        before: tuple[Code, ...],
        above: tuple[Code, ...],
    ) -> Iterator[Route]:
        inner = self.routers.targets.get(code)
        if step.is_hook:
            return
        if inner is None:
            yield from self._middleware(step, code, pattern, above)
        elif len(above) > _MAX_NESTING or self.mounts > _MAX_MOUNTS:
            yield from self._unread(step, pattern, above)
        elif inner not in above:
            self.mounts += 1
            yield from self.routes(inner, patterns.stem(pattern), before, (*above, inner))

    def _middleware(
        self, step: Step, code: Code, pattern: Pattern, above: tuple[Code, ...]
    ) -> Iterator[Route]:
        """It passes requests on, answers them all, or does what we cannot tell."""
        value, function = evaluate(code, self.env), handler_at(code, self.env).code
        if isinstance(value, Foreign) and self.routers.server.passes_on(value):
            return
        if value.code and value.code.kind in FUNCTIONS:
            function = value.code
        if not function or function.kind not in FUNCTIONS:
            yield from self._unread(step, pattern, above)
        elif len(calls.parameter_list(function)) < self.routers.server.next_position:
            whole = step._replace(methods=(ANY_METHOD,), runs=(code,))
            yield from self._endpoint(whole, pattern + ANYTHING, False, (), above)

    def _unread(self, step: Step, pattern: Pattern, above: tuple[Code, ...]) -> Iterator[Route]:
        if not self.routers.is_foreign(above[0]):
            yield unread(step.call, patterns.stem(pattern) + ANYTHING, "endpoint")


def _starts(pattern: Pattern, start: Pattern) -> bool:
    start = patterns.stem(start)
    return [one.text for one in pattern[: len(start)]] == [one.text for one in start]
