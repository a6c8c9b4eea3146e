"""Nuxt: pages and server files in every layer, and the rules of nuxt.config."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.call_path import Access
from edge_sync.infer.values import (
    HOLE,
    Struct,
    root_env,
)
from edge_sync.plugins import nitro_server, vue_route
from edge_sync.plugins.calling import Call
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import navigation
from edge_sync.plugins.setup import Places, Setup, has_any
from edge_sync.routing import patterns
from edge_sync.routing.patterns import Pattern
from edge_sync.routing.reading import (
    all_texts,
    argument,
    items,
    member,
    texts,
)
from edge_sync.routing.route import Route, only_get, unread
from edge_sync.routing.sites import (
    Site,
    middleware,
    route_names,
    sites,
    ungrouped,
)
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.bundler_config import ImportRules
from edge_sync.workspace.files import Files

_CONFIG = "nuxt.config"
_PAGES = (".vue", ".js", ".jsx", ".mjs", ".ts", ".tsx")
_MODE = re.compile(r"\.(?:client|server)(?=\.\w+$)")
_ADDS_ROUTES = re.compile(rb"extendPages|pages:extend|addServerHandler|extendRouteRules")
_NAMES_PATH = re.compile(rb"\b(?:path|alias)\s*:")


def routes(project: Project) -> Iterator[Route]:
    layers = {site.root: list(_layers(site, set())) for site in sites(project, _CONFIG, "nuxt")}
    inner = {layer.root for found in layers.values() for layer in found[1:]}
    for root, found in layers.items():
        if root not in inner:
            yield from found[0].based(_routes(found), "app", "baseURL")


def _layers(site: Site, seen: set[str]) -> Iterator[Site]:
    """The site, then what it extends, in falling order of priority."""
    seen.add(site.root)
    yield site
    folders = {
        f"layers/{path.partition('/')[0]}" for _, path in site.files("layers") if "/" in path
    }
    local = [name for name in _extended(site) if name.startswith(".")]
    for folder in [*sorted(folders, reverse=True), *local]:
        if (root := site.path(folder)) not in seen:
            yield from _layers(Site(site.project, root, _CONFIG), seen)


def _extended(site: Site) -> list[str]:
    return all_texts(site.setting("extends"), root_env(site.project))


def _routes(layers: list[Site]) -> Iterator[Route]:
    locale = _locale(layers[0])
    for site in layers:
        source = _source_folder(site)
        yield from _pages(site, source, locale)
        server = site.text("serverDir") or site.folder("server", f"{source}/server")
        yield from nitro_server.server_files(site, server)
        yield from nitro_server.route_rules(site)
        yield from nitro_server.route_rules(site, "nitro")
        yield from nitro_server.listed_handlers(site, "serverHandlers")
        yield from nitro_server.listed_handlers(site, "nitro", "handlers")
        yield from _unread_settings(site)
        yield from _unread_code(site, source)


def _source_folder(site: Site) -> str:
    pages = site.text("dir", "pages", default="pages")
    return site.text("srcDir") or ("app" if any(site.files("app", pages)) else ".")


def _locale(site: Site) -> Pattern:
    """The prefix that @nuxtjs/i18n gives every page."""
    settings = site.setting("i18n")
    if not isinstance(settings, Struct) or site.text("i18n", "strategy") == "no_prefix":
        return ()
    codes = []
    for locale in items(member(settings, "locales"), root_env(site.project)):
        codes += texts(member(locale, "code") if isinstance(locale, Struct) else locale)
    return patterns.one_of("locale", [] if HOLE in codes else codes)


def _pages(site: Site, source: str, locale: Pattern) -> Iterator[Route]:
    for path, relative in site.files(source, site.text("dir", "pages", default="pages")):
        names = route_names(_MODE.sub("", relative), _PAGES)
        if names is None or nitro_server.is_ignored(relative):
            continue
        names = [name for name in ungrouped(names) if name != "index"]
        own = patterns.from_brackets(names, rest_may_be_empty=True)
        for pattern in _stated_paths(site.project, path, own):
            yield Route("page", locale + pattern, path, read_handlers=only_get)


def _stated_paths(project: Project, path: str, own: Pattern) -> list[Pattern]:
    """`definePageMeta` can replace a page's path, and give it more."""
    data, env = project.files.read(path) or b"", root_env(project)
    module = (
        project.module(path) if b"definePageMeta" in data and _NAMES_PATH.search(data) else None
    )
    found = [own]
    for call in filter(None, map(calls.call_of, module.names("definePageMeta") if module else ())):
        meta = argument(call, env)
        paths, aliases = (
            [
                patterns.from_colons(t)
                for t in all_texts(member(meta, key), env)
                if t.startswith("/")
            ]
            for key in ("path", "alias")
        )
        found = (paths or found) + aliases
    return found


def _unread_settings(site: Site) -> Iterator[Route]:
    yield from site.doubts(("srcDir",), ("serverDir",), ("dir", "pages"))
    if any(not name.startswith(".") for name in _extended(site)):  # a package, or a repository
        yield unread(site.config)
    if site.setting("hooks", "pages:extend") or site.setting("i18n", "pages"):
        yield unread(site.config, only="page")


def _unread_code(site: Site, source: str) -> Iterator[Route]:
    options = site.script(f"{source}/router.options", f"{source}/app/router.options")
    module = site.project.module(options)
    if module and module.names("routes"):
        yield unread(options, only="page")
    for path, _ in site.files("modules"):
        if _ADDS_ROUTES.search(site.project.files.read(path) or b""):
            yield unread(path)
    for path, _ in site.files(source, "middleware"):
        if ".global." in path:
            yield from middleware(site.project, path)


_IMPORTS = ImportRules(
    aliases={
        "~": ("app", "."),
        "@": ("app", "."),
        "~~": (".",),
        "@@": (".",),
        "#shared": ("shared",),
        "#server": ("server",),
    },
    config="nuxt.config",
    moved_by={"srcDir": ("~", "@"), "serverDir": ("#server",)},
    generated=("#app", "#build", "#components", "#imports", "#internal"),
    globals_module="#imports",
)


def _places(files: Files) -> Places:
    if has_any(files, "app/app.vue", "app/pages/"):
        return Places("app", "app/plugins/edge-mcp.client")
    return Places("", "plugins/edge-mcp.client")


_SERVING = nitro_server.SERVING.replace(
    sources=vue_route.SOURCES,
    parts={**nitro_server.SERVING.parts, **vue_route.PARTS},
    imports_by_itself=True,
)


def _stand_in(project: Project, callee: str) -> Access | None:
    return Access("$fetch") if callee in ("useFetch", "useLazyFetch") else None


def _refreshed(project: Project, call: Call, files: set[str]) -> Call:
    is_cached = any(map(project.search.files, ("useFetch", "useAsyncData", "useLazyFetch")))
    return call.replace(after=(*call.after, "await refreshNuxtData()")) if is_cached else call


PLUGIN = Plugin(
    refreshes=_refreshed,
    stand_in=_stand_in,
    server_only=("/server/*", "h3"),
    serving=_SERVING,
    setup=Setup("nuxt", "Nuxt", "nuxt", _places, "export default defineNuxtPlugin(() => {});"),
    imports=_IMPORTS,
    routes=routes,
    auto_imports={**nitro_server.AUTO_IMPORTS, "useState": ("nuxt", "useState")},
    sends={
        ("nuxt", "navigateTo"): navigation,
    },
)
