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
            # Conditions on the query, as `id=:id`, stand between the source and the target.
            words = [word for word in line.split() if "=" not in word or "/" in word]
            if len(words) > 1 and words[0].startswith("/"):
                yield from _rule(words[0], words[1], words[-1].rstrip("!"), path)
    yield from _settings(project)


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


PLUGIN = Plugin(routes=routes, host_files=("netlify.toml", "_redirects"))
