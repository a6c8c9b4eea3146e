"""Netlify's functions and rules. Other hosts read _redirects files too."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from functools import partial

from edge_sync.infer.values import HOLE, root_env
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing import patterns
from edge_sync.routing.reading import all_texts, export, exported_handlers, member
from edge_sync.routing.route import ANY_METHOD, Route, unread
from edge_sync.routing.serving import BODY, METHOD, OTHER, PATH, QUERY, REST, Serving, others
from edge_sync.routing.sites import (
    Site,
    diversion,
    route_names,
)
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS


def routes(project: Project) -> Iterator[Route]:
    for path in ("_redirects", "public/_redirects", "static/_redirects"):
        for line in _text(project, path).splitlines():
            # Conditions on the query, as `id=:id`, stand between the source and the target.
            words = [word for word in line.split() if "=" not in word or "/" in word]
            if len(words) > 1 and words[0].startswith("/"):
                yield from _rule(words[0], words[1], words[-1].rstrip("!"), path)
    yield from _settings(project)
    yield from _functions(project)


def _functions(project: Project) -> Iterator[Route]:
    for path, relative in Site(project).files("netlify/functions"):
        names = route_names(relative, SCRIPTS) or []
        if names and names[1:] in ([], names[:1]) and project.covers(path):
            yield from _function(project, path, names[0])


def _function(project: Project, path: str, name: str) -> Iterator[Route]:
    """It is served under its name, unless its `config` gives it paths."""
    if not export(project, path, "default") and not export(project, path, "handler"):
        return
    config, env = export(project, path, "config"), root_env(project)
    settings = config.load() if config else None
    listed = [text.lower() for text in all_texts(member(settings, "method"), env)]
    methods = tuple(listed) if listed and HOLE not in listed else (ANY_METHOD,)
    exports = {"default": methods, "handler": (ANY_METHOD,)}
    handlers = partial(exported_handlers, project, path, exports)
    for text in all_texts(member(settings, "path"), env) or [f"/.netlify/functions/{name}"]:
        if HOLE in text:
            yield unread(path, patterns.below(text), "endpoint")
        else:
            yield Route("endpoint", patterns.from_colons(text), path, read_handlers=handlers)


def _settings(project: Project) -> Iterator[Route]:
    try:
        rules = tomllib.loads(_text(project, "netlify.toml")).get("redirects")
    except tomllib.TOMLDecodeError:
        yield unread("netlify.toml")
        return
    for rule in rules if isinstance(rules, list) else ():
        if isinstance(rule, dict) and "from" in rule:
            source, target, status = (str(rule.get(key, "")) for key in ("from", "to", "status"))
            yield from _rule(source, target, status, "netlify.toml")


def _text(project: Project, path: str) -> str:
    return (project.files.read(path) or b"").decode("utf-8-sig", "replace")


def _rule(source: str, target: str, status: str, path: str) -> Iterator[Route]:
    source = source.removesuffix("*") + ":splat*" if source.endswith("/*") else source
    if status not in ("404", "410"):
        yield from diversion("rewrite" if status == "200" else "redirect", source, target, path)


# The first parameter is a Request, or for an exported `handler` an event in the style of Lambda.
_SERVING = Serving(
    hook_files=r"(netlify\.toml|_redirects)$|netlify/edge-functions/",
    parts={
        "netlify request": {
            "json()": BODY,
            "formData()": "form entries",
            "text()": "body text",
            "clone()": "request",
            "url": "url",
            "method": METHOD,
            **others("headers signal path isBase64Encoded"),
            "body": "body text",
            "httpMethod": METHOD,
            "rawUrl": "url",
            "rawQuery": "query text",
            **dict.fromkeys(("queryStringParameters", "multiValueQueryStringParameters"), QUERY),
        },
        "netlify context": {"params": PATH, "url": "url", REST: OTHER},
    },
    parameters=("netlify request", "netlify context"),
)

PLUGIN = Plugin(serving=_SERVING, routes=routes, host_files=("netlify.toml", "_redirects"))
