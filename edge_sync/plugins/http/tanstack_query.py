"""TanStack Query, whose cache shows old data until it is told of a change."""

from __future__ import annotations

from dataclasses import replace

from edge_sync.infer.hooks import Store, exports
from edge_sync.infer.values import (
    Env,
    Foreign,
    Function,
    Member,
    Struct,
    Value,
    as_function,
    ready,
    unknown,
)
from edge_sync.plugins.calling import Call, exports_made_by
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import option
from edge_sync.syntax.project import Project

_PACKAGES = ("@tanstack/react-query", "@tanstack/vue-query")
# The position, from 1, at which each callback of a mutation is given its variables too.
_CALLBACKS = {"onMutate": 1, "onSuccess": 2, "onError": 2, "onSettled": 3}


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


def _mutation(call: Foreign, env: Env) -> Value | None:
    """Its two functions run `mutationFn`. The options may be another library's, as tRPC's are."""
    settings = call.argument(0)
    if isinstance(settings, Foreign):
        return settings if settings.name == "mutationOptions" else None
    runs = as_function(option(settings, "mutationFn"))
    if runs is None:
        return None
    is_shared = any(_takes(option(settings, name), count) for name, count in _CALLBACKS.items())
    members = {}
    for name in ("mutate", "mutateAsync"):
        function = Function(runs.code, runs.env, runs.parameters, exact=False)
        function.store = Store(hides_results=name == "mutate", is_unknown=is_shared)
        members[name] = Member(name, runs.code, ready(function))
    return Struct(members, False, call.code, unknown)


def _takes(callback: Value, count: int) -> bool:
    return isinstance(callback, Function) and len(callback.parameters or ()) >= count


PLUGIN = Plugin(refreshes=_refreshed, calls=exports(_PACKAGES, {"useMutation": _mutation}))
