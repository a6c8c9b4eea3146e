"""Astro: the pages and endpoints of src/pages, and the redirects of astro.config."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from edge_sync.infer.values import UNKNOWN, Env, Foreign, Struct, Value, as_function, text_of
from edge_sync.plugins.declaring import Declared, Procedure
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import navigation, option
from edge_sync.plugins.setup import Places, Setup, own_files
from edge_sync.routing import patterns
from edge_sync.routing.reading import (
    NAMED_METHODS,
    export,
    exported_handlers,
    is_whole,
    member,
    texts,
)
from edge_sync.routing.route import ANY_METHOD, Handler, Handlers, Route, only_get, unread
from edge_sync.routing.serving import OTHER, PATH, REST, Answer, Serving, sequence
from edge_sync.routing.sites import Site, middleware, route_names, sites
from edge_sync.syntax.definitions import named
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.bundler_config import ImportRules
from edge_sync.workspace.files import Files

_PAGES = tuple(".astro .html .md .markdown .mdown .mkdn .mkd .mdwn .mdx .mdoc".split())
_ENDPOINTS = (".js", ".ts")
_EXPORTS = {**NAMED_METHODS, "ALL": (ANY_METHOD,)}


def routes(project: Project) -> Iterator[Route]:
    for site in sites(project, "astro.config", "astro"):
        yield from site.based(_routes(site), "base")


def _routes(site: Site) -> Iterator[Route]:
    project, source = site.project, site.text("srcDir", default="src")
    yield from site.doubts(("srcDir",))
    for path, relative in site.files(source, "pages"):
        names = route_names(relative, _PAGES + _ENDPOINTS)
        if names is None or any(map(_is_private, relative.split("/"))):
            continue
        pattern = patterns.from_brackets(names, rest_may_be_empty=True)
        if path.endswith(_ENDPOINTS):
            handlers = partial(exported_handlers, project, path, _EXPORTS)
            yield Route("endpoint", pattern, path, read_handlers=handlers)
        else:
            yield Route("page", pattern, path, read_handlers=partial(_page_handlers, path))
    yield from _redirects(site)
    script = site.script(f"{source}/middleware", f"{source}/middleware/index")
    yield from middleware(project, script, rewrites="rewrite")
    config = project.files.read(site.config) or b""
    if (
        b"injectRoute" in config
        or b"@astrojs/starlight" in config
        or site.setting("i18n", "fallback")
    ):
        yield unread(site.config)


def _is_private(name: str) -> bool:
    return name.startswith(("_", ".")) and name != ".well-known"


def _page_handlers(path: str) -> Handlers:
    """A component that is rendered on demand runs for any method."""
    return {ANY_METHOD: Handler(None)} if path.endswith(".astro") else only_get()


def _redirects(site: Site) -> Iterator[Route]:
    rules = site.setting("redirects")
    if rules and not is_whole(rules):
        yield unread(site.config, only="page")
    for source, rule in rules.members.items() if isinstance(rules, Struct) else ():
        value = rule.load()
        target = member(value, "destination") if isinstance(value, Struct) else value
        pattern = patterns.from_brackets(source.split("/"), rest_may_be_empty=True)
        yield Route("redirect", pattern, site.config, target=text_of(target or UNKNOWN) or "")


def _declared(value: Foreign, env: Env) -> Declared | None:
    """`actions.cart.add` is `server.cart.add` in src/actions."""
    keys = [step.name for step in value.chain[-2::-1] if step.name != "orThrow"]
    is_action = (value.package, value.root.name) == ("astro:actions", "actions")
    made = reduce(member, keys, env.project.once(_server)) if is_action else None
    if not isinstance(made, Foreign) or made.name != "defineAction" or made.code is None:
        return None
    procedure = _procedure(made.argument(0), () if value.name == "orThrow" else ("data",))
    return Declared(named(made.code), False, procedure=procedure) if procedure else None


def _procedure(settings: Value, result_at: tuple[str, ...]) -> Procedure | None:
    get = partial(option, settings)
    handler, accepts = as_function(get("handler")), texts(get("accept"))
    if handler is None or handler.code is None or accepts not in ([], ["json"], ["form"]):
        return None
    reads_request = b"request.json(" in handler.code.raw or b"request.formData(" in handler.code.raw
    validators = [get("input"), UNKNOWN] if reads_request else [get("input")]
    return Procedure(validators, handler, result_at, takes_form=accepts == ["form"])


def _server(project: Project) -> Value | None:
    site, *others = sites(project, "astro.config", "astro")
    source = site.text("srcDir", default="src")
    found = export(project, site.script(f"{source}/actions", f"{source}/actions/index"), "server")
    return found.load() if found and not others else None


_IMPORTS = ImportRules(config="astro.config")

_SERVING = Serving(
    parts={
        "astro context": {"request": "request", "url": "url", "params": PATH, REST: OTHER},
    },
    answers={("astro context", "redirect"): Answer("builds")},
    parameters=("astro context",),
    wrappers=("defineMiddleware",),
    middleware=partial(sequence, "sequence"),
    middleware_files=r"src/middleware(/index)?\.[jt]s$",
)


def _places(files: Files) -> Places:
    layouts = [one for one in own_files(files, ".astro") if b"</body>" in (files.read(one) or b"")]
    layouts.sort(key=lambda path: "layout" not in path.lower())
    step = "Do the same in each other file that has a <body>." if len(layouts) > 1 else ""
    text = "<script>import '$folder';</script>"
    return Places(entry=layouts[0], text=text, step=step) if layouts else Places()


PLUGIN = Plugin(
    setup=Setup("astro", "Astro", "astro", _places),
    server_only=("astro:content", "astro:db", "astro:env/server"),
    serving=_SERVING,
    imports=_IMPORTS,
    routes=routes,
    declares=_declared,
    sends={
        ("astro:transitions", "navigate"): navigation,
    },
    compiled_names=("Astro",),
)
