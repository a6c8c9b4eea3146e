"""The query keys that a redirect rule, middleware or a hook may read before any route does."""

from __future__ import annotations

import re

from edge_sync.contract.model import Field, Fields
from edge_sync.plugins.plugin import Plugin
from edge_sync.report.results import Place
from edge_sync.routing.serving import QUERY
from edge_sync.syntax.module import whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.handlers import is_in_a_comment


def with_hooked_keys(project: Project, taken: Fields, sent: Fields) -> Fields:
    """They read a key in too many ways to follow, so it is enough that one spells it."""
    known = dict(taken.known)
    for path in sent.known:
        is_unread = path[:-1] == (QUERY,) and taken.lacks(path)
        if is_unread and (place := _spelled(project, path[1])):
            known[path] = Field(place=place)
    return taken.replace(known=known)


def _spelled(project: Project, key: str) -> Place | None:
    for file in project.once(_files):
        data = project.files.read(file) or b""
        for offset in whole_offsets(data, key):
            if not is_in_a_comment(project, file, offset):
                return Place(file, data.count(b"\n", 0, offset) + 1, key)
    return None


def _files(project: Project) -> list[str]:
    """With those that they import, as a config does its list of redirects."""
    found: set[str] = set()
    for plugin in project.plugins.active(Plugin):
        serving = plugin.serving
        for pattern in filter(None, (serving.middleware_files, serving.hook_files)):
            found.update(filter(re.compile(pattern).search, project.files.paths))
        found.update(*map(project.search.files, serving.hook_words))
    for module in filter(None, map(project.module, sorted(found))):
        targets = (project.resolve(module.path, one.specifier) for one in module.imports)
        found.update(target.path for target in targets if target.kind == "file")
    return sorted(found - set(project.tool_files))
