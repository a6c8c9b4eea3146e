"""RxJS: an observable is no data, and `firstValueFrom` waits for what its type says."""

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.types import read_type
from edge_sync.infer.values import Env, Foreign, Value, as_function
from edge_sync.plugins.plugin import Plugin

_STREAMS = ("Observable", "Subject", "BehaviorSubject", "ReplaySubject")


def _emitted(call: Foreign, env: Env) -> Value | None:
    stream = _declared(call, env) or call.argument(0)
    is_typed = isinstance(stream, Foreign) and stream.name in _STREAMS and stream.types
    return stream.types[0]() if isinstance(stream, Foreign) and is_typed else None


def _declared(call: Foreign, env: Env) -> Value | None:
    """The result type of the function that gives the stream."""
    given = calls.arguments_of(call.code) if call.code else []
    is_call = given and given[0].kind == "call_expression"
    source = as_function(evaluate(calls.callee_of(given[0]), env)) if is_call else None
    written = source.code.field("return_type") if source and source.code else None
    return read_type(written, source.env) if source and written else None


PLUGIN = Plugin(
    calls={("rxjs", name): _emitted for name in ("firstValueFrom", "lastValueFrom")},
    sorts={("rxjs", name): "object" for name in _STREAMS},
)
