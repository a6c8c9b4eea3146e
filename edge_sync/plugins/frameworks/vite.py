"""Vite: the aliases, endings and proxies in its config."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.values import (
    HOLE,
    Struct,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.setup import Setup
from edge_sync.routing import patterns
from edge_sync.routing.route import Route
from edge_sync.routing.sites import (
    sites,
)
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.bundler_config import ImportRules


def routes(project: Project) -> Iterator[Route]:
    for site in sites(project, "vite.config"):
        proxies = site.setting("server", "proxy")
        for start in proxies.members if isinstance(proxies, Struct) else ():
            pattern = patterns.below(start.removeprefix("^").replace(".*", HOLE))
            yield Route("rewrite", pattern, site.config, only="endpoint", is_for_development=True)


PLUGIN = Plugin(
    setup=Setup("vite", "Vite", "vite"), routes=routes, imports=ImportRules(config="vite.config")
)
