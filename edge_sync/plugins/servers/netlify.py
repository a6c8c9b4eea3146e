"""The rules of netlify.toml, and of _redirects files, which other hosts read too."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator

from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.route import Route, unread
from edge_sync.routing.sites import (
    diversion,
)
from edge_sync.syntax.project import Project


def routes(project: Project) -> Iterator[Route]:
    for path in ("_redirects", "public/_redirects", "static/_redirects"):
        for line in _text(project, path).splitlines():
            source, *rest = line.split() or [""]
            target = next((word for word in rest if "=" not in word or "/" in word), "")
            if source.startswith("/"):
                yield from _rule(source, target, rest[-1].rstrip("!") if rest else "", path)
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


PLUGIN = Plugin(routes=routes)
