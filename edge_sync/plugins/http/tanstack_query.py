"""TanStack Query, whose cache shows old data until it is told of a change."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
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
from edge_sync.plugins.calling import Call, Subject, exports_made_by, plain_call
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import option
from edge_sync.syntax.project import Project

_PACKAGES = ("@tanstack/react-query", "@tanstack/vue-query", "react-query")
_QUERIES = ("useQuery", "useSuspenseQuery", "fetchQuery", "ensureQueryData")
# The position, from 1, at which each callback of a mutation is given its variables too.
_CALLBACKS = {"onMutate": 1, "onSuccess": 2, "onError": 2, "onSettled": 3}


def _refreshed(project: Project, call: Call, files: set[str]) -> Call:
    package = next((one for one in _PACKAGES if files & set(project.search.files(one))), None)
    if package is None:
        return call
    call, client = _with_the_client(project, call, package)
    return call.replace(after=(f"await {client}.invalidateQueries()",))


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


def _with_the_client(project: Project, call: Call, package: str) -> tuple[Call, str]:
    clients = [access for access, _ in exports_made_by(project, (package, "QueryClient"))]
    if len(clients) == 1:
        return call.replace(imports=(*call.imports, clients[0])), clients[0].root
    packages = {**call.packages, "useQueryClient": package}
    in_component = (*call.in_component, "const queryClient = useQueryClient()")
    return call.replace(packages=packages, in_component=in_component), "queryClient"


def _runs(subject: Subject) -> Call | None:
    """A function that gives a query's options fetches nothing until the client is given those."""
    function, project = subject.function, subject.project
    if not function or not subject.access or function.parameters is None:
        return None
    keys = _keys_given_by(function)
    package = next((one for one in _PACKAGES if project.search.files(one)), None)
    if "queryFn" not in keys or package is None:
        return None
    call, client = _with_the_client(project, plain_call(subject.access, function), package)
    method = "fetchInfiniteQuery" if "getNextPageParam" in keys else "fetchQuery"
    expression = f"{client}.{method}({call.expression})"
    return call.replace(expression=expression, result_of=Function(None, subject.env, [], True))


def _keys_given_by(function: Function) -> list[str]:
    returned = calls.return_expressions(function.code) if function.code else []
    options = evaluate(next(iter(returned), None), function.env)
    if isinstance(options, Foreign) and options.package in _PACKAGES and options.arguments:
        options = options.argument(0) if options.name.endswith("Options") else options
    return list(options.members) if isinstance(options, Struct) else []


PLUGIN = Plugin(
    runs=_runs,
    refreshes=_refreshed,
    calls=exports(_PACKAGES, {"useMutation": _mutation}),
    loads_by=dict.fromkeys(_QUERIES, "queryFn"),
)
