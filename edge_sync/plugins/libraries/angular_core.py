"""Angular's dependency injection and signals."""

from edge_sync.infer import calls
from edge_sync.infer.values import Env, Foreign, Function, Value
from edge_sync.plugins import state
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_SIGNALS = ("signal", "signal.asReadonly", "computed", "Signal", "WritableSignal")
# Calling a signal repeats the last name of its path.
_READS = (
    "signal.signal", "signal.asReadonly.asReadonly", "computed.computed", "Signal.Signal",
    "WritableSignal.WritableSignal",
)  # fmt: skip


def _current(call: Foreign, env: Env) -> Value | None:
    made = call.root
    if made.types:
        return made.types[0]()
    compute = made.argument(0)
    if made.name == "computed" and isinstance(compute, Function):
        return calls.returned(compute, [])
    return None


PLUGIN = Plugin(
    calls={("@angular/core", "inject"): state.provided}
    | {("@angular/core", path): _current for path in _READS},
    sorts={("@angular/core", name): "function" for name in _SIGNALS},
    verbs={
        ("@angular/core", ANY): Verbs(
            reads="signal computed WritableSignal Signal", writes="set update"
        )
    },
)
