"""React Router in the browser: tables of objects, and of <Route> elements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    HOLE,
    Env,
    Value,
    root_env,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import navigation
from edge_sync.routing import entries, patterns
from edge_sync.routing.entries import Dialect, Parent
from edge_sync.routing.reading import (
    all_texts,
    calls_of,
    items,
    member,
    origin,
    texts,
)
from edge_sync.routing.route import Route
from edge_sync.routing.serving import ANY_PART, Serving, others
from edge_sync.routing.sites import (
    under_base,
)
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project

_ROUTERS = ("createBrowserRouter", "createHashRouter", "createMemoryRouter")
_VIEWS = ("element", "Component", "component", "lazy")
_TAGS = ("jsx_self_closing_element", "jsx_opening_element")
_TAG = re.compile(rb"(?<=<)(?:Route|\w*Router)\b")
_MAX_NESTING = 12
_MAX_SPELLINGS = 64
# What the package itself gives, `createRoutesFromElements`, is read from the elements.
_DIALECT = Dialect(_VIEWS, entries.listed_children, generated=("react-router", "react-router-dom"))


def routes(project: Project) -> Iterator[Route]:
    search = project.search
    search.prepare((*_ROUTERS, "useRoutes", "<Route", "basename", "path:"))
    found = [*_objects(project), *entries.loose_entries(project, _DIALECT), *_elements(project)]
    yield from under_base(iter(_nested(found, root_env(project))), _basename(project))


def _objects(project: Project) -> Iterator[Route]:
    env = root_env(project)
    for name in (*_ROUTERS, "useRoutes"):
        for call in calls_of(project, name):
            for table in calls.arguments_of(call)[:1]:
                yield from entries.table(
                    items(evaluate(table, env), env), Parent(call), _DIALECT, env
                )


def _tags(project: Project, marker: str) -> Iterator[Code]:
    for module in project.modules_with(marker):
        yield from (name.parent for name in module.spells(_TAG) if name.parent.kind in _TAGS)


def _attribute(tag: Code, name: str) -> Code | None:
    attributes = (one for one in tag.children if one.kind == "jsx_attribute")
    return next((one for one in attributes if one.children[0].text == name), None)


def _value(attribute: Code | None, env: Env) -> Value | None:
    return evaluate(attribute.children[-1], env) if attribute else None


def _elements(project: Project) -> Iterator[Route]:
    env = root_env(project)
    for tag in _tags(project, "<Route"):
        if not _is_route(tag):
            continue
        body = tuple(filter(None, (_attribute(tag, key) for key in _VIEWS)))
        paths = _paths(tag, env) or ([""] if _attribute(tag, "index") else [])
        for parent in _parents(tag, env):
            for path in paths:
                yield from entries.page(tag, path, parent, body, _redirect(tag, env))


def _paths(tag: Code, env: Env) -> list[str]:
    own = all_texts(_value(_attribute(tag, "path"), env), env)
    return own or ([HOLE] if tag.child("jsx_expression") else [])  # `{...props}`


def _redirect(tag: Code, env: Env) -> str | None:
    element = _attribute(tag, "element")
    for inner in element.walk() if element else ():
        if inner.kind in _TAGS:
            is_redirect = inner.children and inner.children[0].text == "Navigate"
            return "".join(texts(_value(_attribute(inner, "to"), env))[:1]) if is_redirect else None
    return None


def _parents(tag: Code, env: Env) -> list[Parent]:
    """One for each path that the <Route> elements around `tag` can add up to."""
    for element in tag.ancestors():
        outer = element.children[0] if element.kind == "jsx_element" else tag
        if outer is not tag and _is_route(outer):
            paths = [path for path in _paths(outer, env) or [""] if HOLE not in path]
            pairs = islice(product(_parents(outer, env), paths), _MAX_SPELLINGS)
            return [Parent(tag, patterns.stem(parent.joined(path))) for parent, path in pairs]
    return [Parent(tag)]


def _is_route(tag: Code) -> bool:
    return bool(tag.children) and tag.children[0].text == "Route"


def _nested(found: list[Route], env: Env) -> list[Route]:
    """A table inside the component of `/shop/*` goes on from `/shop`."""
    hosts: dict[Code, Route] = {}
    for route in found:
        if route.kind == "page" and route.pattern and route.pattern[-1].repeats:
            hosts |= dict.fromkeys(_components(route, env), route)
    placed, filled = [], set()
    for route in found:
        inner: Route | None = route
        for _ in range(_MAX_NESTING):
            inner = _host(inner, hosts)
            if inner is None:
                break
            filled.add(inner.code)
            route = route.replace(pattern=patterns.stem(inner.pattern) + route.pattern)
        placed.append(route)
    return [route for route in placed if route.code not in filled]


def _host(route: Route | None, hosts: dict[Code, Route]) -> Route | None:
    around = route.code.ancestors() if route and route.code else ()
    return next((hosts[code] for code in around if code in hosts), None)


def _components(route: Route, env: Env) -> Iterator[Code]:
    for view in route.body:
        for name in view.walk():
            component = _component(name, env) if name.kind == "identifier" else name
            if component.kind in FUNCTIONS and not component.contains(view):
                yield component


def _component(name: Code, env: Env) -> Code:
    """Through `lazy(() => import("./Shop"))` too."""
    found = origin(name, env)
    for code in found.walk() if found.kind in CALLS else ():
        if code.kind == "call_expression" and calls.callee_of(code).kind == "import":
            return origin(code, env)
    return found


def _basename(project: Project) -> Value | None:
    env = root_env(project)
    for tag in _tags(project, "basename"):
        if attribute := _attribute(tag, "basename"):
            return _value(attribute, env)
    for call in (call for name in _ROUTERS for call in calls_of(project, name)):
        for options in calls.arguments_of(call)[1:2]:
            return member(evaluate(options, env), "basename")
    return None


_NAVIGATORS = (
    "useNavigate",
    "NavigateFunction",
    "createBrowserRouter.navigate",
    "createHashRouter.navigate",
    "useHistory.push",
    "useHistory.replace",
)

# A list of dependencies is only compared.
_LOOK = others("useEffect(,_) useLayoutEffect(,_) useMemo(,_) useCallback(,_)")

PLUGIN = Plugin(
    serving=Serving(parts={ANY_PART: _LOOK}),
    routes=routes,
    sends={
        (package, callee): navigation
        for package in ("react-router", "react-router-dom", "@solidjs/router")
        for callee in _NAVIGATORS
    },
)
