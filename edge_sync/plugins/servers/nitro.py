"""Nitro on its own, without Nuxt."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.plugins import nitro_server
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.route import Route
from edge_sync.routing.sites import (
    Site,
    sites,
)
from edge_sync.syntax.project import Project


def routes(project: Project) -> Iterator[Route]:
    for site in sites(project, "nitro.config", "nitropack", "nitro"):
        yield from site.based(_routes(site), "baseURL")


def _routes(site: Site) -> Iterator[Route]:
    if not site.config:  # a framework that builds on Nitro decides what is served
        return
    yield from site.doubts(("srcDir",), ("serverDir",), ("scanDirs",))
    folder = site.text("serverDir") or site.text("srcDir", default=".")
    yield from nitro_server.server_files(site, folder)
    yield from nitro_server.route_rules(site)
    yield from nitro_server.listed_handlers(site, "handlers")


PLUGIN = Plugin(serving=nitro_server.SERVING, auto_imports=nitro_server.AUTO_IMPORTS, routes=routes)
