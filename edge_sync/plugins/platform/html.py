"""Static pages: an HTML file is served at its path, from the app's folder or from public/."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.plugins.plugin import Plugin
from edge_sync.routing import patterns
from edge_sync.routing.route import Route, only_get
from edge_sync.syntax.project import Project


def routes(project: Project) -> Iterator[Route]:
    for path in project.sources:
        if path.endswith(".html") and not path.startswith("../"):
            served = path.removeprefix("public/").removeprefix("static/")
            for address in dict.fromkeys((served, path if path.startswith("static/") else served)):
                yield Route("file", patterns.fixed(address), path, read_handlers=only_get)


PLUGIN = Plugin(routes=routes)
