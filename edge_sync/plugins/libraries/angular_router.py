"""Angular's router: its tables, with children that are loaded later."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    UNKNOWN,
    Env,
    Function,
    Items,
    Struct,
    Value,
    options,
    root_env,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, joined_segments, navigation, option
from edge_sync.routing import entries
from edge_sync.routing.entries import Dialect, Parent
from edge_sync.routing.reading import (
    argument,
    calls_of,
    items,
    member,
    origin,
)
from edge_sync.routing.route import Route
from edge_sync.routing.serving import PAGE_QUERY, Serving, Source, unread_sources
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project


def routes(project: Project) -> Iterator[Route]:
    env = root_env(project)
    project.search.prepare(("provideRouter", "forRoot", "path:"))
    yield from entries.loose_entries(project, _DIALECT)
    for call in (*calls_of(project, "provideRouter"), *calls_of(project, "forRoot")):
        if calls.callee_of(call).text in ("provideRouter", "RouterModule.forRoot"):
            table = argument(call, env)
            yield from entries.table(items(table, env), Parent(call), _DIALECT, env)


def _children(entry: Struct, env: Env) -> list[Value]:
    found = entries.listed_children(entry, env)
    if "matcher" in entry.members:  # a function decides what it takes
        found.append(UNKNOWN)
    if "loadChildren" in entry.members:
        found += _loaded(member(entry, "loadChildren"), env)
    return found


def _loaded(loader: Value | None, env: Env) -> list[Value]:
    """Of `() => import("./shop")`, with or without `.then((m) => m.NAME)`."""
    code = loader.code if isinstance(loader, Function) else None
    returns = calls.return_expressions(code) if code else []
    if len(returns) != 1:
        return [UNKNOWN]
    result = returns[0].unwrapped()
    if result.kind in CALLS and calls.callee_of(result).text.endswith(".then"):
        picks = [
            c for given in calls.arguments_of(result)[:1] for c in calls.return_expressions(given)
        ]
        result = picks[0] if picks else result
    target = origin(result, env)
    if not target.kind.startswith("class"):
        return items(evaluate(target, env), env)
    return _of_module(target, env)


def _of_module(declaration: Code, env: Env) -> list[Value]:
    """An NgModule gives `forChild` its routes, itself or in a module that it imports."""
    module = declaration.module
    paths = [env.project.resolve(module.path, one.specifier).path for one in module.imports]
    for one in filter(None, (module, *map(env.project.module, paths))):
        for call in filter(None, map(calls.call_of, one.names("forChild"))):
            if calls.callee_of(call).text == "RouterModule.forChild":
                return items(argument(call, env), env)
    return [UNKNOWN]


_DIALECT = Dialect(("component", "loadComponent", "loadChildren"), _children, "redirectTo")


def _navigate(call: CallSite) -> Iterator[Send]:
    """`navigate(["/product", id], { queryParams })`."""
    for one in options(call.argument(0)):
        if isinstance(one, Items):
            target = joined_segments(one)
            yield Send("page", target, query=lambda: option(call.argument(1), "queryParams"))


_MAPPING = ("map", "switchMap", "mergeMap", "concatMap", "exhaustMap", "subscribe")
_LOOKING = ("tap", "filter")
_TIMING = "takeUntil takeUntilDestroyed take first skip debounceTime distinctUntilChanged".split()


def _listeners(stream: Code) -> list[Code]:
    """The parameters in `stream.pipe(tap((a) => …)).subscribe((b) => …)`."""
    found: list[Code] = []
    for name, call in _operators(stream):
        given = [code for code in calls.arguments_of(call) if code.kind in FUNCTIONS]
        if given and name in _MAPPING + _LOOKING:
            found += calls.parameter_list(given[0])[:1]
            if name in _MAPPING:
                return found
        elif given or name not in _TIMING:
            break
    return []


def _operators(stream: Code) -> Iterator[tuple[str, Code]]:
    while stream.parent.kind == "member_expression" and (call := calls.call_of(stream.parent)):
        name = stream.parent.children[-1].text
        if name == "pipe":
            yield from ((calls.callee_of(one).text, one) for one in calls.arguments_of(call))
        else:
            yield name, call
        stream = call


_SOURCES = (
    Source("queryParams", PAGE_QUERY, listeners=_listeners),
    Source("queryParamMap", PAGE_QUERY, listeners=_listeners),
    *unread_sources("withComponentInputBinding bindToComponentInputs injectQueryParams"),
)

PLUGIN = Plugin(
    serving=Serving(_SOURCES),
    routes=routes,
    sends={
        ("@angular/router", "Router.navigate"): _navigate,
        ("@angular/router", "Router.navigateByUrl"): navigation,
    },
)
