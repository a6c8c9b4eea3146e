"""Remix, and React Router as a framework: routes.ts and flat route files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Foreign,
    Function,
    Struct,
    Value,
    is_nothing,
    root_env,
)
from edge_sync.plugins.calling import ARGUMENTS, Call, Posting, Subject
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.mounting import versions_at
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, methods_of, navigation, option
from edge_sync.plugins.setup import Places, Setup, has_any
from edge_sync.routing import patterns
from edge_sync.routing.patterns import ANYTHING, Pattern, Segment
from edge_sync.routing.reading import (
    export,
    exported_handlers,
    items,
    member,
    texts,
)
from edge_sync.routing.route import Handlers, Route, only_get, unread
from edge_sync.routing.serving import OTHER, PATH, REST, Answer, Serving
from edge_sync.routing.sites import (
    Site,
    sites,
)
from edge_sync.syntax import definitions
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS
from edge_sync.workspace.files import Files

_MODULES = (".js", ".jsx", ".ts", ".tsx", ".md", ".mdx")
_EXPORTS = {"loader": ("get",), "action": ("post", "put", "patch", "delete")}
_FLAT_PART = re.compile(r"(?:\[[^\[\]]*\]|[^./])++")
_ESCAPED = re.compile(r"\[([^\[\]]*)\]")
_MAX_NESTING = 12
# The parameters of each helper. Options may stand before the children.
_HELPERS = {
    "route": ("path", "file", "children", "children"),
    "index": ("file",),
    "layout": ("file", "children", "children"),
    "prefix": ("path", "children"),
}

_ASKS = {
    "get": f"await fetcher.load({ARGUMENTS})",
    "post": f'await fetcher.submit(form, {{ method: "post", action: {ARGUMENTS} }})',
}
# A fetcher's data comes with a later render. What the route throws takes the tool off the page.
_NOW = "lastRender.current.fetcher"
_WAITS = (
    "do await new Promise((resolve) => setTimeout(resolve, 50));"
    f' while ({_NOW}.state !== "idle" && !controller.signal.aborted)',
    'if (controller.signal.aborted) throw new Error("The page now shows an error; read it.")',
)

Fields = dict[str, Value | None]


def routes(project: Project) -> Iterator[Route]:
    for site in sites(project, "react-router.config", "@react-router/dev"):
        app = site.text("appDirectory", default="app")
        if table := site.script(f"{app}/routes"):
            yield from site.based(_configured(site, app, table), "basename")
    for site in sites(project, "remix.config", "@remix-run/react", "@remix-run/dev"):
        site = _with_vite_options(site)
        app = site.text("appDirectory", default="app")
        if not site.script(f"{app}/routes"):
            yield from site.based(_flat(site, f"{app}/routes", ()), "basename")
            yield from [unread(site.config)] if site.setting("routes") else []


def _with_vite_options(site: Site) -> Site:
    """Remix on Vite takes its settings as the options of a plug-in."""
    vite = Site(site.project, site.root, "vite.config")
    for plugin in items(vite.setting("plugins"), root_env(site.project)):
        if isinstance(plugin, Foreign) and plugin.package == "@remix-run/dev":
            vite.settings = plugin.arguments[0]() if plugin.arguments else None
            return vite
    return site


def _configured(site: Site, app: str, table: str) -> Iterator[Route]:
    found = export(site.project, table, "default")
    reader = _Config(site, app, table)
    yield from reader.routes(found.load() if found else UNKNOWN, (), 0)


class _Config:
    def __init__(self, site: Site, app: str, table: str) -> None:
        self.site, self.app, self.table, self.env = site, app, table, root_env(site.project)

    def routes(self, value: Value | None, prefix: Pattern, depth: int) -> Iterator[Route]:
        for entry in items(value, self.env):
            fields = _fields(entry) if depth < _MAX_NESTING else None
            if isinstance(entry, Foreign) and entry.name == "flatRoutes":
                options = entry.arguments[0]() if entry.arguments else None
                root = "".join(texts(member(options, "rootDirectory"))[:1]) or "routes"
                yield from _flat(self.site, f"{self.app}/{root}", prefix)
            elif fields is None:
                yield unread(self.table, prefix + ANYTHING)
            else:
                yield from self._entry(fields, prefix, depth)

    def _entry(self, fields: Fields, prefix: Pattern, depth: int) -> Iterator[Route]:
        is_layout = not (fields.get("path") or fields.get("index"))
        files = [] if is_layout else texts(fields.get("file"))
        for path in texts(fields.get("path")) or [""]:
            pattern = _joined(prefix, path)
            if HOLE in path:
                yield unread(self.table, pattern)
                continue
            for file in files:
                yield _module_route(self.site.project, self.site.path(self.app, file), pattern)
            yield from self.routes(fields.get("children"), pattern, depth + 1)


def _joined(prefix: Pattern, path: str) -> Pattern:
    """A child's path that starts with `/` repeats its parent's, unless that is a mere prefix."""
    own = patterns.below(path) if HOLE in path else patterns.from_colons(path)
    return own if path.startswith("/") and own[: len(prefix)] == prefix else prefix + own


def _fields(entry: Value) -> Fields | None:
    """An entry of routes.ts as the object that its helper makes."""
    if isinstance(entry, Struct):
        return {key: member(entry, key) for key in ("path", "file", "index", "children")}
    if not isinstance(entry, Foreign) or entry.owner or entry.name not in _HELPERS:
        return None
    fields: Fields = {"index": entry} if entry.name == "index" else {}
    for key, load in zip(_HELPERS[entry.name], entry.arguments or (), strict=False):
        if not isinstance(load(), Struct):  # an object there is options
            fields[key] = load()
    return fields


def _flat(site: Site, folder: str, prefix: Pattern) -> Iterator[Route]:
    if HOLE in folder:
        yield unread(site.config or site.root)
    for path, relative in site.files(folder):
        parts = _FLAT_PART.findall(_route_name(relative))
        if parts and (parts[-1] == "_index" or not parts[-1].startswith("_")):  # else a layout
            own = tuple(_segment(part) for part in parts if not part.startswith("_"))
            yield _module_route(site.project, path, prefix + own)


def _route_name(relative: str) -> str:
    """A file's name, or that of a folder with a `route` or `index` module. Empty for the rest."""
    if not relative.endswith(_MODULES) or relative.startswith("."):
        return ""
    name, _, inner = relative.rpartition(".")[0].partition("/")
    return name if inner in ("", "route", "index") else ""


def _segment(part: str) -> Segment:
    """A trailing `_` only leaves the parent's layout, and `[…]` stands for itself."""
    part = part.removesuffix("_")
    optional = part.startswith("(") and part.endswith(")")
    part = part[1:-1] if optional else part
    if part == "$":
        return ANYTHING[0]
    if part.startswith("$"):
        name, _, ending = part[1:].partition("[")
        return Segment(HOLE + ending.replace("]", ""), name, optional)
    return Segment(_ESCAPED.sub(r"\1", part), optional=optional)


def _module_route(project: Project, path: str, pattern: Pattern) -> Route:
    """With no component, a route module is an endpoint."""
    data = project.files.read(path) or b""
    is_page = (
        b"export default" in data or not path.endswith(SCRIPTS) or export(project, path, "default")
    )
    if not is_page:
        handlers = partial(exported_handlers, project, path, _EXPORTS)
        return Route("endpoint", pattern, path, read_handlers=handlers)
    return Route("page", pattern, path, read_handlers=partial(_page_handlers, project, path))


def _page_handlers(project: Project, path: str) -> Handlers:
    own = exported_handlers(project, path, _EXPORTS) if path.endswith(SCRIPTS) else {}
    return {**only_get(), **own}


def _runs(subject: Subject) -> Call | None:
    """A fetcher asks the server to run an action or a loader, and refreshes the page."""
    code, project = subject.definition, subject.project
    name = definitions.exported_as(code)
    found = list(routes(project)) if name in _EXPORTS else []
    route = next((one for one in found if one.file == code.file), None)
    if route is None or name is None:
        return None
    method = _EXPORTS[name][0]
    is_remix = "@remix-run/react" in versions_at(project, code.file)
    return Call(
        f"({_NOW}.data === fetcher.data ? undefined : {_NOW}.data)",
        Function(None, subject.env, [], True),
        packages={"useFetcher": "@remix-run/react" if is_remix else "react-router"},
        in_component=("const fetcher = useFetcher()",),
        before=(_ASKS[method], *_WAITS),
        gives_data=True,
        declared=Declared(code, is_query=method == "get"),
        posts_to=Posting(
            route.replace(serving=_SERVING), "index" * _is_index(route, found), method
        ),
    )


def _is_index(route: Route, found: list[Route]) -> bool:
    """It has its parent's path, so a request has to say which of the two it means."""
    first = next(one for one in found if one.pattern == route.pattern)
    return "_index" in route.file or not route.pattern or first is not route


def _places(files: Files) -> Places:
    if has_any(files, "app/entry.client."):
        return Places("app", "app/entry.client")
    return Places("app", "app/root")


def _submit(call: CallSite) -> Iterator[Send]:
    """With no `action` it goes to whichever route is shown, which we cannot tell."""
    settings, data = call.argument(1), partial(call.argument, 0)
    action, methods = option(settings, "action"), methods_of(option(settings, "method"))
    if methods == ("get",) and not is_nothing(action):
        yield Send("request", action, methods, query=data)
    elif not is_nothing(action):
        yield Send("request", action, methods, body=data)


def _load(call: CallSite) -> Iterator[Send]:
    yield Send("request", call.address(0), ("get",))


_SENDS = {"useSubmit": _submit, "useFetcher.submit": _submit, "useFetcher.load": _load}
_CLIENTS = ("react-router", "react-router-dom", "@remix-run/react")
_RUNTIMES = ("react-router", *(f"@remix-run/{name}" for name in ("node", "cloudflare", "react")))
_ANSWERS = {
    **dict.fromkeys(("json", "data"), Answer("builds", 0, 1)),
    "redirect": Answer("sends"),
}
_SERVING = Serving(
    parts={"remix arguments": {"request": "request", "url": "url", "params": PATH, REST: OTHER}},
    answers={(package, name): _ANSWERS[name] for package in _RUNTIMES for name in _ANSWERS},
    parameters=("remix arguments",),
    returns_data=True,
    hook_words=("const middleware", "const unstable_middleware"),
)

PLUGIN = Plugin(
    runs=_runs,
    setup=Setup("remix", "Remix or React Router", "@remix-run/react @react-router/dev", _places),
    server_only=("*.server.[jt]s*", "*/.server/*"),
    serving=_SERVING,
    routes=routes,
    sends={
        ("@remix-run/react", "useNavigate"): navigation,
        **{(package, name): _SENDS[name] for package in _CLIENTS for name in _SENDS},
    },
)
