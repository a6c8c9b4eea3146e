"""Zustand's stores."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.hooks import Store
from edge_sync.infer.values import Env, Foreign, Function, Value, ready
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.state import same
from edge_sync.plugins.verbs import Verbs

_STORE = Store(exact=True, selects=True, access=("getState", "()"))
_MAKERS = ("create", "createStore", "createWithEqualityFn", "default")


def _use_store(call: Foreign, env: Env) -> Value:
    store, select = call.argument(0), call.argument(1)
    return calls.returned(select, [ready(store)]) if isinstance(select, Function) else store


PLUGIN = Plugin(
    stores={("zustand", name): _STORE for name in _MAKERS},
    calls={("zustand", "useStore"): _use_store, ("zustand", "useShallow"): same},
    verbs={("zustand", ANY): Verbs(reads="getState (1) create", writes="setState (0)")},
)
