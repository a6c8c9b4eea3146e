"""tRPC's procedures. The client's type argument leads the evaluator to the router."""

from __future__ import annotations

from edge_sync.infer.values import Env, Foreign, as_function
from edge_sync.plugins.declaring import Declared, Procedure
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions

# The ways from a procedure to a call that takes its input, with whether that gives its result.
_CALLS = {
    **dict.fromkeys(("query", "mutate", "fetch", "ensureData", "useMutation.mutateAsync"), True),
    **dict.fromkeys(("useQuery", "queryOptions", "useMutation.mutate"), False),
}


def _declared(value: Foreign, env: Env) -> Declared | None:
    steps = value.chain[::-1]
    for index, link in enumerate(steps):
        if link.name in ("query", "mutation") and link.arguments and link.code:
            way = ".".join(step.name for step in steps[index + 1 :])
            called = _procedure(steps[: index + 1], way)
            return Declared(definitions.named(link.code), link.name == "query", procedure=called)
    return None


def _procedure(builder: list[Foreign], way: str) -> Procedure | None:
    resolver, names = as_function(builder[-1].argument(0)), [step.name for step in builder]
    # `concat` brings in the validators of another builder.
    if way not in _CALLS or resolver is None or any(name.endswith("concat") for name in names):
        return None
    validators = [step.argument(0) for step in builder if step.name == "input"]
    return Procedure(validators, resolver, _CALLS[way] and "output" not in names)


PLUGIN = Plugin(declares=_declared)
