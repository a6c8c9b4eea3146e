"""tRPC's procedures. The client's type argument leads the evaluator to the router."""

from __future__ import annotations

import re
from functools import partial

from edge_sync.infer.call_path import Access
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.foreign import export_of
from edge_sync.infer.validators.as_type import as_type
from edge_sync.infer.validators.rules import Validator
from edge_sync.infer.values import (
    Env,
    Foreign,
    Function,
    Parameter,
    Struct,
    Value,
    as_function,
    ready,
)
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject, exports_made_by
from edge_sync.plugins.declaring import Declared, Procedure
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code

# The ways from a procedure to a call that takes its input, with whether that gives its result.
_CALLS = {
    **dict.fromkeys(("query", "mutate", "fetch", "ensureData", "useMutation.mutateAsync"), True),
    **dict.fromkeys(("useQuery", "queryOptions", "useMutation.mutate"), False),
    "mutationOptions.mutateAsync": True,
    "mutationOptions.mutate": False,
}
# A client with hooks comes first, as its cache is what the page shows.
_WITH_HOOKS = (("@trpc/react-query", "createTRPCReact"), ("@trpc/next", "createTRPCNext"))
_PLAIN = (("@trpc/client", "createTRPCClient"), ("@trpc/client", "createTRPCProxyClient"))
_MAX_DEPTH = 12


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
    output = builder[names.index("output")].argument(0) if "output" in names else None
    return Procedure(validators, resolver, () if _CALLS[way] else None, output, given_at=("input",))


def _runs(subject: Subject) -> Call | None:
    value = evaluate(subject.definition.field("value"), subject.env)
    if not isinstance(value, Foreign) or not value.package.startswith("@trpc/server"):
        return None
    declared = _declared(value, subject.env)
    if declared is None:
        return None
    verb = "query" if declared.is_query else "mutate"
    function = _takes(subject, _procedure(value.chain[::-1], verb))
    call = Call("", function, gives_data=True, declared=declared)
    for client, made in exports_made_by(subject.project, *_WITH_HOOKS, *_PLAIN):
        if way := made.types and _way(made.types[0](), subject.definition):
            return _through(client.replace(steps=(*way, verb)), made, call, subject.env)
    raise subject.declined(
        "is in no client that the app exports; export one from createTRPCClient or createTRPCReact"
    )


def _takes(subject: Subject, procedure: Procedure | None) -> Function:
    given = procedure.validators if procedure else ()
    if procedure is None or len(given) > 1 or not all(isinstance(one, Validator) for one in given):
        raise subject.declined("has an input that cannot be read; give it one validator, in place")
    name = _input_name(procedure.resolver)
    taken = [Parameter(name, None, partial(as_type, ready(one), True)) for one in given]
    return Function(None, subject.env, taken, True)


def _through(client: Access, made: Foreign, call: Call, env: Env) -> Call:
    if export_of(made, env) in _PLAIN:
        return call.replace(expression=f"{client.callee}({ARGUMENTS})", imports=(client,))
    inner = client.replace(root="utils.client")
    return call.replace(
        expression=f"{inner.callee}({ARGUMENTS})",
        imports=(client,),
        in_component=(f"const utils = {client.root}.useUtils()",),
        after=("await utils.invalidate()",) if client.steps[-1] == "mutate" else (),
    )


def _input_name(resolver: Function) -> str:
    """The `id` of `({ input: id })`."""
    first = resolver.parameters[0].code if resolver.parameters else None
    renamed = re.search(r"\binput: ?(\w++)", first.text) if first else None
    return renamed[1] if renamed else "value"


def _way(router: Value, definition: Code, depth: int = _MAX_DEPTH) -> tuple[str, ...]:
    """The keys from a router to a procedure; none if it is not in there."""
    if not depth:
        return ()
    if isinstance(router, Foreign):  # `router({…})`, or routers that are merged
        ways = (_way(load(), definition, depth - 1) for load in router.arguments or ())
        return next(filter(None, ways), ())
    for key, member in router.members.items() if isinstance(router, Struct) else ():
        value = member.load()
        if value.code is definition.children[-1].unwrapped():
            return (key,)
        if way := _way(value, definition, depth - 1):
            return (key, *way)
    return ()


PLUGIN = Plugin(declares=_declared, runs=_runs)
