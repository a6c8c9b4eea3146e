"""Gatsby: the files of src/pages and src/api."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import navigation
from edge_sync.routing import patterns
from edge_sync.routing.reading import (
    exported_handlers,
)
from edge_sync.routing.route import ANY_METHOD, Route, only_get, unread
from edge_sync.routing.sites import (
    route_names,
    sites,
)
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS

_FIELD = re.compile(r"\{([^{}]*)\}")


def routes(project: Project) -> Iterator[Route]:
    for site in sites(project, "gatsby-config", "gatsby"):
        for path, relative in site.files("src/pages"):
            names = route_names(_FIELD.sub(r"[\1]", relative), (*SCRIPTS, ".md", ".mdx"))
            if names is not None and not relative.rpartition("/")[2].startswith("_"):
                pattern = patterns.from_brackets(names, rest_may_be_empty=True)
                yield Route("page", pattern, path, read_handlers=only_get)
        for path, relative in site.files("src/api"):
            if (names := route_names(relative, SCRIPTS)) is not None:
                pattern = patterns.from_brackets(["api", *names], rest_may_be_empty=False)
                handlers = partial(exported_handlers, project, path, {"default": (ANY_METHOD,)})
                yield Route("endpoint", pattern, path, read_handlers=handlers)
        if builder := site.script("gatsby-node"):  # it can make any page
            yield unread(builder, only="page")


PLUGIN = Plugin(
    routes=routes,
    sends={
        ("gatsby", "navigate"): navigation,
    },
)
