"""TanStack Query, whose cache shows old data until it is told of a change."""

from __future__ import annotations

from dataclasses import replace

from edge_sync.plugins.calling import Call, exports_made_by
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.project import Project

_PACKAGES = ("@tanstack/react-query", "@tanstack/vue-query")


def _refreshed(project: Project, call: Call, files: set[str]) -> Call:
    package = next((one for one in _PACKAGES if files & set(project.search.files(one))), None)
    if package is None:
        return call
    clients = [access for access, _ in exports_made_by(project, (package, "QueryClient"))]
    if len(clients) == 1:
        after = (f"await {clients[0].root}.invalidateQueries()",)
        return replace(call, imports=(*call.imports, clients[0]), after=after)
    return replace(
        call,
        packages={**call.packages, "useQueryClient": package},
        in_component=(*call.in_component, "const queryClient = useQueryClient()"),
        after=("await queryClient.invalidateQueries()",),
    )


PLUGIN = Plugin(refreshes=_refreshed)
