"""How Nitro, which Nuxt is built on too, finds its handlers and spells a request."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.infer.values import (
    UNKNOWN,
    Struct,
    root_env,
    text_of,
)
from edge_sync.routing import patterns
from edge_sync.routing.reading import (
    exported_handlers,
    is_whole,
    items,
    member,
    texts,
)
from edge_sync.routing.route import ANY_METHOD, METHODS, Route, unread
from edge_sync.routing.serving import BODY, METHOD, OTHER, PATH, QUERY, REST, Answer, Serving
from edge_sync.routing.sites import (
    Site,
    diversion,
    middleware,
    route_names,
    ungrouped,
)
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS

_SUFFIXES = re.compile(rf"(?:\.({'|'.join(METHODS)}|connect|trace))?(?:\.(?:dev|prod|prerender))?$")


def is_ignored(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.startswith("-") or any(mark in name for mark in (".spec.", ".test.", ".stories."))


def server_files(site: Site, folder: str) -> Iterator[Route]:
    for name, prefix in (("api", "api/"), ("routes", "")):
        for path, relative in site.files(folder, name):
            if not is_ignored(relative):
                yield from _endpoint(site.project, path, prefix + relative)
    for path, _ in site.files(folder, "middleware"):
        if path.endswith(SCRIPTS):
            yield from middleware(site.project, path, rewrites="proxyRequest")


def _endpoint(project: Project, path: str, relative: str) -> Iterator[Route]:
    stem, _, extension = relative.rpartition(".")
    suffixes = _SUFFIXES.search(stem)
    assert suffixes
    names = route_names(f"{stem[: suffixes.start()]}.{extension}", SCRIPTS)
    if names is None:
        return
    pattern = patterns.from_brackets(ungrouped(names), rest_may_be_empty=names[-1:] == ["[...]"])
    handlers = partial(exported_handlers, project, path, {"default": (suffixes[1] or ANY_METHOD,)})
    yield Route("endpoint", pattern, path, read_handlers=handlers)


def route_rules(site: Site, *keys: str) -> Iterator[Route]:
    rules = site.setting(*keys, "routeRules")
    if rules and not is_whole(rules):
        yield unread(site.config)
    for source, rule in rules.members.items() if isinstance(rules, Struct) else ():
        settings = rule.load()
        if not isinstance(settings, Struct):
            yield unread(site.config, patterns.from_colons(source))
        elif "redirect" in settings.members:
            yield from diversion("redirect", source, _target(settings, "redirect"), site.config)
        elif "proxy" in settings.members:
            yield from diversion("rewrite", source, _target(settings, "proxy"), site.config)


def _target(settings: Struct, key: str) -> str:
    value = member(settings, key)
    return text_of((member(value, "to") if isinstance(value, Struct) else value) or UNKNOWN) or ""


def listed_handlers(site: Site, *keys: str) -> Iterator[Route]:
    """Handlers that the config gives a route, wherever their files are."""
    for entry in items(site.setting(*keys), root_env(site.project)):
        for path in texts(member(entry, "route")):
            yield unread(site.config, patterns.below(path), "endpoint")


_READERS = {
    **dict.fromkeys(("readBody", "readValidatedBody"), BODY),
    **dict.fromkeys(("getQuery", "getValidatedQuery"), QUERY),
    **dict.fromkeys(("getRouterParams", "getValidatedRouterParams"), PATH),
    "readFormData": "form entries",
    "readRawBody": "body text",
    "readMultipartFormData": "bytes",
    "getRequestURL": "url",
    "getMethod": METHOD,
    "toWebRequest": "request",
}
_READ_NO_DATA = """
    appendHeader appendResponseHeader deleteCookie getCookie getHeader getHeaders
    getRequestHeader getRequestHeaders getRequestHost getRequestIP getRequestProtocol getRouterParam
    getSession handleCacheHeaders handleCors isMethod parseCookies setCookie setHeader setHeaders
    setResponseHeader setResponseHeaders useSession
""".split()
# Of Nitro, nuxt-auth-utils and @nuxtjs/supabase. They take the event for its context and cookies.
_OF_OTHERS = """
    useRuntimeConfig getUserSession requireUserSession setUserSession clearUserSession
    serverSupabaseClient serverSupabaseUser serverSupabaseSession serverSupabaseServiceRole
"""
_ANSWERS = {
    "assertMethod": Answer("limits"),
    "createError": Answer("refuses"),
    "sendError": Answer("refuses"),
    "setResponseStatus": Answer("sets", status=1),
    **dict.fromkeys(("sendRedirect", "sendNoContent", "sendStream", "send"), Answer("sends")),
}
_WRAPPERS = (
    "defineEventHandler", "eventHandler", "defineHandler", "defineCachedEventHandler",
    "cachedEventHandler",
)  # fmt: skip

AUTO_IMPORTS = {name: ("h3", name) for name in (*_READERS, *_READ_NO_DATA, *_ANSWERS, *_WRAPPERS)}

SERVING = Serving(
    parts={
        "h3 event": {
            **{f"{name}(_)": part for name, part in _READERS.items()},
            **{f"{name}(_)": OTHER for name in (*_READ_NO_DATA, *_ANSWERS, *_OF_OTHERS.split())},
            **dict.fromkeys(("node", "web"), "h3 event"),
            **dict.fromkeys(("req", "request"), "request"),
            **dict.fromkeys(("path", "url"), "url"),
            "res": "response",
            "method": METHOD,
            REST: OTHER,
        }
    },
    answers={("h3", name): answer for name, answer in _ANSWERS.items()},
    parameters=("h3 event",),
    returns_data=True,
    wrappers=_WRAPPERS,
    middleware_files=r"server/middleware/[^/]+$",
    hook_files=r"server/plugins/[^/]++$",
    ambient=("useEvent(",),
    rewrites_replies=("beforeResponse", "onBeforeResponse"),
)
