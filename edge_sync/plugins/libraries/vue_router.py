"""Vue Router: its tables, and the page files that a build plug-in turns into one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    Foreign,
    root_env,
    text_of,
)
from edge_sync.plugins import vue_route
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import navigation
from edge_sync.routing import entries, patterns
from edge_sync.routing.entries import Dialect, Parent
from edge_sync.routing.reading import (
    argument,
    calls_of,
    items,
    member,
)
from edge_sync.routing.route import Route
from edge_sync.routing.serving import Serving
from edge_sync.routing.sites import (
    route_names,
    sites,
    under_base,
    ungrouped,
)
from edge_sync.syntax.project import Project

_GENERATED = (
    "vue-router/auto-routes",
    "vue-router/auto/routes",
    "~pages",
    "virtual:generated-pages",
)
_DIALECT = Dialect(
    ("component", "components"), entries.listed_children, "redirect", "alias", _GENERATED, "name"
)


def routes(project: Project) -> Iterator[Route]:
    env, base = root_env(project), None
    found = [*entries.loose_entries(project, _DIALECT), *_files(project)]
    for call in calls_of(project, "createRouter"):
        made = evaluate(calls.callee_of(call), env)
        if not isinstance(made, Foreign) or not made.package.startswith("vue-router"):
            continue
        options = argument(call, env)
        found += entries.table(items(member(options, "routes"), env), Parent(call), _DIALECT, env)
        history = member(options, "history")
        if isinstance(history, Foreign) and history.arguments and text_of(history.arguments[0]()):
            base = history.arguments[0]()
    for call in calls_of(project, "addRoute"):
        for entry in calls.arguments_of(call)[-1:]:
            parent = Parent(call, floats=len(calls.arguments_of(call)) > 1)
            found += entries.table(items(evaluate(entry, env), env), parent, _DIALECT, env)
    yield from under_base(iter(found), base)


def _files(project: Project) -> Iterator[Route]:
    makers = ("unplugin-vue-router", "vite-plugin-pages")
    project.search.prepare(_GENERATED)
    is_imported = any(map(project.search.files, _GENERATED))
    if not is_imported and project.packages.dependencies("").isdisjoint(makers):
        return
    for site in sites(project, "", "vue-router", *makers):
        for path, relative in site.files("src/pages"):
            if (names := route_names(relative, (".vue",))) is not None:
                # `users.create.vue` is `/users/create`.
                parts = [
                    part for name in ungrouped(names) for part in re.split(r"(?<![.\[])\.", name)
                ]
                yield Route("page", patterns.from_brackets(parts, rest_may_be_empty=True), path)


PLUGIN = Plugin(
    serving=Serving(vue_route.SOURCES, vue_route.PARTS),
    routes=routes,
    sends={
        ("vue-router", f"{router}.{method}"): navigation
        for router in ("useRouter", "createRouter", "Router")
        for method in ("push", "replace")
    },
)
