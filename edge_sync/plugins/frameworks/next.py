"""Next.js: the App Router, the Pages Router, and the rules of next.config."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.infer.values import HOLE, Struct, root_env
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import navigation
from edge_sync.plugins.setup import Places, Setup, has_any
from edge_sync.plugins.state import same
from edge_sync.routing import patterns
from edge_sync.routing.patterns import Pattern, Segment
from edge_sync.routing.reading import (
    NAMED_METHODS,
    all_texts,
    called,
    exported_handlers,
    items,
    member,
)
from edge_sync.routing.route import ANY_METHOD, Handler, Handlers, Route, only_get
from edge_sync.routing.serving import PAGE_QUERY, Answer, Serving, Source, others
from edge_sync.routing.sites import (
    Site,
    listed_diversions,
    middleware,
    route_names,
    sites,
    ungrouped,
)
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.bundler_config import ImportRules
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.workspace.files import Files

_INTERCEPTS = ("(.)", "(..)", "(...)")
_METADATA = {"sitemap": "sitemap.xml", "robots": "robots.txt", "manifest": "manifest.webmanifest"}
_NO_PAGES = (["_app"], ["_document"], ["_error"])


def routes(project: Project) -> Iterator[Route]:
    for site in sites(project, "next.config", "next"):
        if _is_declared(site) or not project.packages.dependencies(site.root):
            yield from site.based(_routes(site), "basePath")


def _is_declared(site: Site) -> bool:
    return bool(site.config) or "next" in site.project.packages.dependencies(site.root)


def _routes(site: Site) -> Iterator[Route]:
    listed = all_texts(site.setting("pageExtensions"), root_env(site.project))
    if not listed or HOLE in listed:
        listed += ["tsx", "ts", "jsx", "js", *(["md", "mdx"] if listed else [])]
    extensions = tuple(f".{extension}" for extension in listed)
    yield from _app_router(site, extensions)
    # Many apps have a folder called `pages`, so it is no sign of Next.js by itself.
    if _is_declared(site):
        yield from _pages_router(site, extensions)
    yield from _rules(site)
    script = site.script("proxy", "middleware", "src/proxy", "src/middleware")
    yield from middleware(site.project, script, rewrites="rewrite")


def _app_router(site: Site, extensions: tuple[str, ...]) -> Iterator[Route]:
    for path, relative in site.files(site.folder("app", "src/app")):
        *folders, file = relative.split("/")
        name = "".join(route_names(file, extensions) or [])
        if (pattern := _folder_pattern(folders)) is None:
            continue
        if name == "page":
            yield Route("page", pattern, path, read_handlers=only_get)
        elif name == "route":
            handlers = partial(_route_handlers, site.project, path)
            yield Route("endpoint", pattern, path, read_handlers=handlers)
        elif name == "sitemap" or (name in _METADATA and not folders):
            yield Route("file", (*pattern, Segment(_METADATA[name])), path, read_handlers=only_get)


def _folder_pattern(folders: list[str]) -> Pattern | None:
    """An intercepting route only shows, during a navigation, a page that is served elsewhere."""
    if any(folder.startswith(("_", *_INTERCEPTS)) for folder in folders):
        return None
    names = [name for name in ungrouped(folders) if not name.startswith("@")]
    return patterns.from_brackets(names, rest_may_be_empty=False)


def _route_handlers(project: Project, path: str) -> Handlers:
    """Next.js answers OPTIONS itself."""
    return {"options": Handler(None), **exported_handlers(project, path, NAMED_METHODS)}


def _pages_router(site: Site, extensions: tuple[str, ...]) -> Iterator[Route]:
    locales = all_texts(site.setting("i18n", "locales"), root_env(site.project))
    prefix = patterns.one_of("locale", locales) if locales and HOLE not in locales else ()
    for path, relative in site.files(site.folder("pages", "src/pages")):
        names = route_names(relative, extensions)
        if names is None or names in _NO_PAGES:
            continue
        pattern = patterns.from_brackets(names, rest_may_be_empty=False)
        if names[:1] == ["api"]:
            handlers = partial(exported_handlers, site.project, path, {"default": (ANY_METHOD,)})
            yield Route("endpoint", pattern, path, read_handlers=handlers)
        else:
            yield Route("page", prefix + pattern, path, read_handlers=only_get)


def _rules(site: Site) -> Iterator[Route]:
    env = root_env(site.project)
    yield from listed_diversions(
        "redirect", items(called(site.setting("redirects")), env), site.config
    )
    for rule in items(called(site.setting("rewrites")), env):
        rules = [rule]
        if isinstance(rule, Struct) and "source" not in rule.members:
            phases = (member(rule, phase) for phase in ("beforeFiles", "afterFiles", "fallback"))
            rules = [one for phase in phases for one in items(phase, env)]
        yield from listed_diversions("rewrite", rules, site.config)


_IMPORTS = ImportRules(config="next.config", alias_keys=("alias", "resolveAlias"))


_LOADER = "'use client';\nimport '$folder';\nexport default function EdgeMcp() { return null; }"


def _places(files: Files) -> Places:
    """Before version 15.3, Next.js ignores `instrumentation-client`."""
    top = "src/" if has_any(files, "src/app/", "src/pages/") else ""
    parent = top.rstrip("/") or "lib"
    asked, _ = Packages(files).ranges("").get("next", ("", ""))
    stated = re.match(r"[~^]?(\d++)(?:\.(\d++))?", asked)
    if not stated or (int(stated[1]), int(stated[2] or 0)) >= (15, 3):
        return Places(parent, f"{top}instrumentation-client")
    if has_any(files, f"{top}pages/_app.") and not has_any(files, f"{top}app/"):
        return Places(parent, f"{top}pages/_app")
    step = "Import EdgeMcp from that file, and put <EdgeMcp /> in the root layout."
    return Places(parent, f"{parent}/load-edge-mcp", text=_LOADER, step=step)


_GIVE_QUERY = ("next/router", "next/compat/router", "getServerSideProps", "getInitialProps")
_SERVING = Serving(
    sources=(
        Source("query", PAGE_QUERY, beside=_GIVE_QUERY),
        Source("asPath", "url"),
        Source("resolvedUrl", "url"),
    ),
    parts={
        "request": {"nextUrl": "url", **others("getToken(_) getServerSession(_) userAgent(_)")},
        "response": others("getServerSession(,_)"),
        "url": {"clone()": "url", **others("basePath locale")},
    },
    answers={
        ("next", "NextResponse"): Answer("builds", 0, 1, is_text=True),
        ("next", "NextResponse.json"): Answer("builds", 0, 1),
        ("next", "NextResponse.redirect"): Answer("builds"),
        ("next", "redirect"): Answer("sends"),
        **{("next", name): Answer("refuses") for name in ("notFound", "forbidden", "unauthorized")},
    },
    parameters=("request", "response"),  # the App Router gives `params` in place of the second
    middleware_files=r"(?<![^/])(src/)?(middleware|proxy)\.[jt]s$",
    hook_files=r"next\.config\.\w++$",
)

PLUGIN = Plugin(
    server_only=("next/headers", "next/server", "next/og"),
    calls={("next", "unstable_cache"): same},
    serving=_SERVING,
    setup=Setup("next", "Next.js", "next", _places),
    imports=_IMPORTS,
    routes=routes,
    sends={
        ("next", "useRouter.push"): navigation,
        ("next", "useRouter.replace"): navigation,
        ("next", "redirect"): navigation,
        ("next", "permanentRedirect"): navigation,
    },
)
