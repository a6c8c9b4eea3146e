"""Server functions that a library checks: next-safe-action's, TanStack Start's and SvelteKit's."""

from __future__ import annotations

from edge_sync.infer.objects import element
from edge_sync.infer.values import UNKNOWN, Env, Foreign, Function, Value, as_function, options
from edge_sync.plugins.declaring import Declared, Procedure
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.state import box, same
from edge_sync.syntax.definitions import named

_VALIDATE = ("schema", "inputSchema", "validator", "inputValidator")
_OF_A_QUERY = ("current", "error", "loading", "ready")


def _declared(value: Foreign, env: Env) -> Declared | None:
    resolver = as_function(value.argument(0)) or as_function(value.argument(1))
    procedure = _procedure(value, resolver) if resolver else None
    if procedure is None or value.code is None:
        return None
    return Declared(named(value.code), value.name == "query", procedure=procedure)


def _procedure(made: Foreign, resolver: Function) -> Procedure | None:
    if made.package == "$app/server" and made.name in ("query", "command"):
        return Procedure([made.argument(0)], resolver, own_members=_OF_A_QUERY)
    steps = {step.name: step.argument(0) for step in made.chain[::-1]}
    validators = [steps[name] for name in _VALIDATE if name in steps]
    if made.name == "action" and "bindArgsSchemas" not in steps:
        output = steps.get("outputSchema")
        return Procedure(validators, resolver, ("data",), output, given_at=("parsedInput",))
    if "middleware" in steps:  # which may have a validator of its own
        validators = [UNKNOWN, *([] if _may_add_data(steps["middleware"]) else validators)]
    found = Procedure(validators, resolver, input_at="data", given_at=("data",))
    return found if made.name == "handler" else None


def _may_add_data(middleware: Value) -> bool:
    """The part of it that runs in the page can."""
    each = (one for one in options(element(middleware)) if isinstance(one, Foreign))
    parts = (step.argument(0).code for one in each for step in one.chain if step.name == "client")
    return any(code is None or b"data" in code.raw for code in parts)


PLUGIN = Plugin(
    declares=_declared,
    calls={
        ("next-safe-action", "useAction"): lambda c, _: box("executeAsync", lambda: c.argument(0)),
        ("@tanstack/react-start", "useServerFn"): same,
        ("@tanstack/zod-adapter", "zodValidator"): same,
    },
)
