"""SvelteKit: the files of src/routes, and its base path and hooks."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from edge_sync.infer.calls import call_of, given
from edge_sync.infer.values import Const, Env, Foreign, Function, Member, Struct, Value, root_env
from edge_sync.plugins.calling import ARGUMENTS, Call, Posting, Subject
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import Send, navigation
from edge_sync.plugins.setup import Places, Setup
from edge_sync.routing import patterns
from edge_sync.routing.patterns import Pattern
from edge_sync.routing.reading import NAMED_METHODS, export, exported_handlers
from edge_sync.routing.route import ANY_METHOD, Handler, Handlers, Route, only_get, unread
from edge_sync.routing.serving import OTHER, PATH, REST, Answer, Serving, sequence
from edge_sync.routing.sites import (
    Site,
    middleware,
    sites,
    ungrouped,
)
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.bundler_config import ImportRules
from edge_sync.workspace.file_kinds import SCRIPTS

_PAGE = re.compile(r"\+page(?:@[^/]*)?\.\w+|\+page\.server\.[jt]s")
_ESCAPE = re.compile(r"\[[xu]\+([0-9a-fA-F]{2,5})\]")
_SERVER = {**NAMED_METHODS, "fallback": (ANY_METHOD,)}
_POST = (
    f'fetch({ARGUMENTS}, {{ method: "POST", body: form,'
    ' headers: { accept: "application/json" } })'
    ".then(async (reply) => deserialize(await reply.text()))"
)
_LOADERS = ("+page.ts", "+page.js", "+page.server.ts", "+page.server.js")
_REFUSALS = (
    'if (result.type === "redirect") throw new Error(`The page leads to ${result.location}`)',
    "if (result.status >= 400) throw new Error(`The page answered ${result.status}`)",
)
_APPLY = (
    'if (result.type !== "success" && result.type !== "redirect") throw result',
    'if (result.type === "redirect") await goto(result.location, { invalidateAll: true })',
    "else await invalidateAll()",
)


def routes(project: Project) -> Iterator[Route]:
    for site in map(_as_configured, sites(project, "svelte.config", "@sveltejs/kit")):
        yield from site.based(_routes(site), "kit", "paths", "base")


def _as_configured(site: Site) -> Site:
    """Since 2.62, the settings may be given to the Vite plug-in."""
    vite = Site(site.project, site.root, "vite.config")
    module = site.project.module(vite.config)
    for call in map(call_of, module.names("sveltekit") if module else ()):
        for load in given(call, root_env(site.project))[:1] if call else ():
            vite.settings = Struct({"kit": Member("kit", call, load)}, True)
            return vite
    return site


def _resolved(call: Foreign, env: Env) -> Value | None:
    """A path, unless it is a route's id."""
    path = call.argument(0)
    return path if isinstance(path, Const) and not {*"[("} & {*str(path.value)} else None


def _routes(site: Site) -> Iterator[Route]:
    project, source = site.project, site.text("kit", "files", "src", default="src")
    yield from site.doubts(("kit", "files", "src"), ("kit", "files", "routes"))
    pages: dict[str, list[str]] = {}
    for path, relative in site.files(
        site.text("kit", "files", "routes", default=f"{source}/routes")
    ):
        folder, _, name = relative.rpartition("/")
        if name in ("+server.js", "+server.ts"):
            handlers = partial(exported_handlers, project, path, _SERVER)
            yield Route("endpoint", _pattern(folder), path, read_handlers=handlers)
        elif _PAGE.fullmatch(name):
            pages.setdefault(folder, []).append(path)
    for folder, paths in pages.items():
        shown = min(paths, key=lambda path: path.endswith(SCRIPTS))
        yield Route(
            "page", _pattern(folder), shown, read_handlers=partial(_actions, project, paths)
        )
    yield from middleware(project, site.script(f"{source}/hooks.server"))
    hooks = site.script(f"{source}/hooks")
    if hooks and export(project, hooks, "reroute"):
        yield unread(hooks)


def _pattern(folder: str) -> Pattern:
    names = [_ESCAPE.sub(_percent_encoded, name) for name in ungrouped(folder.split("/"))]
    return patterns.from_brackets(names, rest_may_be_empty=True)


def _percent_encoded(escape: re.Match[str]) -> str:
    return "".join(f"%{byte:02x}" for byte in chr(int(escape[1], 16)).encode(errors="replace"))


def _actions(project: Project, paths: list[str]) -> Handlers:
    """A page takes POST when it has form actions."""
    found = dict(only_get())
    for path in paths:
        if path.endswith((".server.js", ".server.ts")):
            found |= exported_handlers(project, path, {"load": ("get",), "actions": ("post",)})
    return found


def _form_action(actions: Code, query: str) -> Code | None:
    """`?/save` runs `actions.save`."""
    names = (part[1:] for part in query.split("&") if part.startswith("/"))
    name = next(names, "default")
    return next((one for one in actions.children if definitions.symbol(one) == name), None)


def _loaders(project: Project) -> Iterator[tuple[Route, Code]]:
    """Where a page has two, the one that is not only the server's has the last word."""
    for page in filter(lambda one: one.kind == "page", routes(project)):
        paths = (posixpath.join(posixpath.dirname(page.file), name) for name in _LOADERS)
        found = (export(project, path, "load") for path in paths if path in project.files.paths)
        if code := next((one.code for one in found if one and one.code), None):
            yield page, code


def _runs(subject: Subject) -> Call | None:
    return _loads(subject) if definitions.symbol(subject.definition) == "load" else _posts(subject)


def _loads(subject: Subject) -> Call | None:
    """As the router does before it shows the page."""
    for page, code in _loaders(subject.project):
        if code is subject.definition:
            route = page.replace(read_handlers=partial(dict, get=Handler(code)), serving=_SERVING)
            return Call(
                f"preloadData({ARGUMENTS})",
                Function(None, subject.env, [], True),
                packages=dict.fromkeys(("invalidate", "preloadData"), "$app/navigation"),
                before=("await invalidate(() => false)",),  # or it gives what it preloaded before
                after=_REFUSALS,
                gives_data=True,
                declared=Declared(code, is_query=True),
                posts_to=Posting(route, "", "get"),
            )
    return None


def _posts(subject: Subject) -> Call | None:
    """A form action is posted to, and its result applied, as `use:enhance` does."""
    action, folder = subject.definition, posixpath.dirname(subject.definition.file)
    name = definitions.symbol(action)
    if definitions.qualified(action) != f"actions.{name}" or "+page.server." not in action.file:
        return None
    for page in routes(subject.project):
        if page.kind == "page" and posixpath.dirname(page.file) == folder:
            only = Handler(action.field("value") or action)
            route = page.replace(read_handlers=partial(dict, post=only), serving=_SERVING)
            return Call(
                _POST,
                Function(None, subject.env, [], True),
                packages={"deserialize": "$app/forms"}
                | dict.fromkeys(("goto", "invalidateAll"), "$app/navigation"),
                after=_APPLY,
                gives_data=True,
                declared=Declared(action, is_query=False),
                posts_to=Posting(route, "" if name == "default" else f"/{quote(name)}"),
            )
    return None


_IMPORTS = ImportRules(
    aliases={"$lib": ("src/lib",)},
    config="svelte.config",
    moved_by={"lib": ("$lib",)},
    generated=("$app", "$env", "$service-worker"),
    conditions=("svelte",),
)

_SERVING = Serving(
    parts={
        "kit event": {
            "request": "request",
            "url": "url",
            "params": PATH,
            "event": "kit event",  # in a hook
            "resolve(_)": OTHER,
            REST: OTHER,
        }
    },
    answers={
        ("@sveltejs/kit", "json"): Answer("builds", 0, 1),
        ("@sveltejs/kit", "text"): Answer("builds", 0, 1, is_text=True),
        ("@sveltejs/kit", "fail"): Answer("builds", 1, 0),
        ("@sveltejs/kit", "error"): Answer("refuses"),
        ("@sveltejs/kit", "redirect"): Answer("sends"),
    },
    parameters=("kit event",),
    middleware=partial(sequence, "sequence"),
    middleware_files=r"src/hooks\.server\.[jt]s$",
    hook_files=r"src/hooks(\.server)?(/index)?\.[jt]s$",
    ambient=("getRequestEvent",),
)

PLUGIN = Plugin(
    runs=_runs,
    server_only=(
        "*/lib/server/*",
        "*.server.[jt]s",
        "*/+server.*",
        "$env/*/private",
        "$app/server",
    ),
    serving=_SERVING,
    setup=Setup(
        "sveltekit", "SvelteKit", "@sveltejs/kit", lambda _: Places("src/lib", "src/hooks.client")
    ),
    imports=_IMPORTS,
    routes=routes,
    form_action=_form_action,
    loaders=_loaders,
    calls={("$app", "resolve"): _resolved},
    sends={
        ("$app", "goto"): navigation,
        ("$app", "preloadData"): lambda call: iter([Send("request", call.address(0), ("get",))]),
    },
)
