"""Find a server's routers, and the calls that are made on each, through imports and parameters."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import UNKNOWN, Env, Foreign, Value, root_env, text_of
from edge_sync.routing.reading import all_texts, origin
from edge_sync.routing.route import ANY_METHOD, METHODS
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declarations, references

_MAX_STEPS = 400  # in a chain of calls, which may declare every route


class Step(NamedTuple):
    """One call on a router."""

    call: Code
    path: tuple[Value, ...]  # its parts, in order
    runs: tuple[Code, ...]  # middleware and then the handler; or what is mounted
    methods: tuple[str, ...] = ()  # none for a mount or for middleware
    is_hook: bool = False  # it is middleware, whatever it looks like


Reader = Callable[[Code, Env], Iterator[Step]]


class Server(Frozen):
    """How one library builds its routes."""

    packages: tuple[str, ...]
    apps: tuple[str, ...]  # the exports that make a whole app
    parts: tuple[str, ...]  # the exports that make a router which must be mounted
    steps: Mapping[str, Reader]  # by the name of the router's method
    narrowing: tuple[str, ...] = ()  # methods that give the same router, under a path if given one
    names: tuple[str, ...] = ()  # what a router is called where we cannot see it being made
    passes_on: Callable[[Foreign], bool] = lambda _: False  # middleware that serves no route
    next_position: int = 3  # middleware of the app's takes `next` as this parameter
    # The function that a mounted value is, where the library hands the router to functions.
    plugin: Callable[[Code, Env], Code | None] = lambda *_: None


def verbs() -> dict[str, Reader]:
    """`get(path, ...middleware, handler)` and its like."""
    return dict.fromkeys((*METHODS, "all"), _verb)


def _verb(call: Code, env: Env) -> Iterator[Step]:
    name, given = calls.callee_of(call).children[-1].text, calls.arguments_of(call)
    methods = (ANY_METHOD if name == "all" else name,)
    if len(given) > 1 and not _is_code(given[0], env):
        yield Step(call, (evaluate(given[0], env),), flattened(given[1:]), methods)
    elif given and text_of(evaluate(given[0], env)) is None:  # `route(path).get(handler)`
        yield Step(call, (), flattened(given), methods)


def use(call: Code, env: Env) -> Iterator[Step]:
    """`use(path?, ...routers or middleware)`."""
    given = calls.arguments_of(call)
    if len(given) > 1 and not _is_code(given[0], env):
        yield Step(call, (evaluate(given[0], env),), flattened(given[1:]))
    else:
        yield Step(call, (), flattened(given))


def listed_methods(value: Value | None, env: Env) -> tuple[str, ...]:
    named = tuple(text.lower() for text in all_texts(value, env))
    return named if named and set(named) <= set(METHODS) else (ANY_METHOD,)


def flattened(given: list[Code]) -> tuple[Code, ...]:
    return tuple(c for one in given for c in (one.children if one.kind == "array" else [one]))


def _is_code(code: Code, env: Env) -> bool:
    """A function or a router, and so no path."""
    found = origin(code.children[0] if code.kind == "array" and code.children else code, env)
    if found.kind in CALLS:
        return text_of(evaluate(found, env)) is None
    return found.kind in FUNCTIONS or (found.is_name and isinstance(evaluate(found, env), Foreign))


class Routers:
    """A router is known by the call that makes it, or by the parameter that receives it."""

    def __init__(self, project: Project, server: Server) -> None:
        self.project, self.server, self.env = project, server, root_env(project)
        self.steps: dict[Code, list[Step]] = {}
        self.targets: dict[Code, Code] = {}  # the router that a mounted expression is
        self.handed_to: dict[Code, list[Code]] = {}  # the arguments that each router is
        self._named: set[Code] = set()
        self._modules: set[Module] = set()
        self._calls = re.compile(rb"(?<=\.)(?:%s)\s*[(<]" % "|".join(server.steps).encode())
        self._followed: set[Code] = set()
        for module in self._starting_modules():
            self._read(module)
        while pending := [
            one for one in self.steps if one not in self._followed and self._is_router(one)
        ]:
            for router in pending:
                self._follow(router)
        self.steps = {
            router: self.steps[router] for router in self.steps if router in self._followed
        }
        self.mounted = set(self.targets.values())

    def is_whole_app(self, router: Code) -> bool:
        return self._maker(router) in self.server.apps

    def is_foreign(self, router: Code) -> bool:
        """It has a router's name, and some other library made it."""
        return router.kind in CALLS and self._maker(router) is None

    def _starting_modules(self) -> list[Module]:
        """Those that import the library, and those that seem to declare a route."""
        server = self.server
        paths = self._spelling(map("".join, product("'\"", server.packages)))
        if paths:
            paths |= self._spelling(f".{m}({quote}/" for m, quote in product(server.steps, "'\"`"))
        paths |= self._spelling(f"{name}.{m}(" for name, m in product(server.names, server.steps))
        return list(filter(None, map(self.project.module, sorted(paths))))

    def _spelling(self, texts: Iterable[str]) -> set[str]:
        wanted, search = list(texts), self.project.search
        search.prepare(wanted)
        return {path for text in wanted for path in search.files(text)}

    def _read(self, module: Module) -> None:
        if module in self._modules:
            return
        self._modules.add(module)
        for name in module.spells(self._calls):
            call = calls.call_of(name)
            if call is None or name.parent.kind != "member_expression":
                continue
            receiver = name.parent.children[0]
            router, prefix = self._router(receiver)
            for step in self.server.steps[name.text](call, self.env):
                self.steps.setdefault(router, []).append(step._replace(path=prefix + step.path))
                if receiver.text in self.server.names and _declares_route(step, self.env):
                    self._named.add(router)

    def _router(self, code: Code) -> tuple[Code, tuple[Value, ...]]:
        """The router that an expression is, and the path that it was narrowed to."""
        prefix: tuple[Value, ...] = ()
        for _ in range(_MAX_STEPS):
            code = origin(code, self.env)
            if code.kind not in CALLS:
                break
            callee, given = calls.callee_of(code), calls.arguments_of(code)
            method = callee.children[-1].text if callee.kind == "member_expression" else ""
            if method in self.server.narrowing and len(given) < 2:
                prefix = (*(evaluate(path, self.env) for path in given), *prefix)
            elif method not in self.server.steps:
                if (made := self._returned(callee)) is None:
                    break
                code = made
                continue
            code = callee.children[0]
        return _first_spelling(code), prefix

    def _returned(self, callee: Code) -> Code | None:
        function = origin(callee, self.env)
        returns = calls.return_expressions(function) if function.kind in FUNCTIONS else []
        return returns[0] if len(returns) == 1 else None

    def _maker(self, router: Code) -> str | None:
        made = evaluate(calls.callee_of(router), self.env) if router.kind in CALLS else None
        if not isinstance(made, Foreign) or made.arguments is not None:
            return None
        is_ours = made.package.startswith(self.server.packages)
        return made.name if is_ours and made.name in self.server.apps + self.server.parts else None

    def _is_router(self, code: Code) -> bool:
        return code in self._named or self._maker(code) is not None

    def _follow(self, router: Code) -> None:
        """Read what is mounted in `router`, and the functions that it is handed to."""
        self._followed.add(router)
        steps = self.steps.setdefault(router, [])
        steps += self._handed_on(router)
        for code in [
            code for step in steps if not (step.methods or step.is_hook) for code in step.runs
        ]:
            target = self.targets.get(code) or self._target(code)
            if target is not None:
                self.targets[code] = target
                self._named.add(target)
                self.steps.setdefault(target, [])
                self._read(target.module)

    def _target(self, code: Code) -> Code | None:
        if function := self.server.plugin(code, self.env):
            return next(iter(calls.parameter_list(function)), function)
        router, _ = self._router(code)
        return router if self._is_router(router) else None

    def _handed_on(self, router: Code) -> Iterator[Step]:
        """`addRoutes(app)` mounts that parameter, and `app[method](…)` may add anything."""
        for name in _uses(router):
            if name.parent.kind == "subscript_expression" and calls.call_of(name.parent):
                yield Step(name.parent.parent, (UNKNOWN,), (), (ANY_METHOD,))
            if name.parent.kind != "arguments":
                continue
            call = name.parent.parent
            function = origin(calls.callee_of(call), self.env)
            parameters = calls.parameter_list(function) if function.kind in FUNCTIONS else []
            for parameter in parameters[name.parent.children.index(name) :][:1]:
                self.targets[name] = parameter
                self.handed_to.setdefault(router, []).append(name)
                yield Step(call, (), (name,))


def _first_spelling(code: Code) -> Code:
    """A global has no declaration, and is one router however often it is spelled."""
    is_global = code.kind == "identifier" and not declarations(code)
    return code.module.names(code.text)[0] if is_global else code


def _uses(router: Code) -> list[Code]:
    holder = router.wrapped().parent
    if router.kind in CALLS:
        name = holder.field("name") if holder.kind == "variable_declarator" else None
    else:
        name = router.field("pattern") or router
    return references(name) if name and name.kind == "identifier" else []


def _declares_route(step: Step, env: Env) -> bool:
    """A path and then code; a client's `get(path, options)` is none."""
    paths = all_texts(step.path[-1], env) if step.path else []
    is_path = bool(paths) and paths[0].startswith("/")
    return is_path and bool(step.runs) and origin(step.runs[-1], env).kind != "object"
