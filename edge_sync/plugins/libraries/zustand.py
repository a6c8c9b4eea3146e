"""Zustand's stores."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.hooks import Store
from edge_sync.infer.values import Env, Foreign, Function, Value, ready
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.calling import Call, Subject, store_call
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.state import same
from edge_sync.plugins.verbs import Verbs
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code

_STORE = Store(exact=True, selects=True, access=("getState", "()"), setter="setState")
_MAKERS = ("create", "createStore", "createWithEqualityFn", "default")


def _use_store(call: Foreign, env: Env) -> Value:
    store, select = call.argument(0), call.argument(1)
    return calls.returned(select, [ready(store)]) if isinstance(select, Function) else store


def _runs(subject: Subject) -> Call | None:
    return store_call(subject, ("getState", "()"), _set_in)


def _set_in(action: Code) -> Iterator[tuple[str, Code]]:
    """`set({ a })`, and `set((state) => ({ a }))`."""
    for code in action.walk():
        if code.kind == "object" and _is_given_to_set(code):
            for entry in filter(definitions.name_of, code.children):
                yield definitions.symbol(entry), entry.field("value") or entry


def _is_given_to_set(code: Code) -> bool:
    given = code.wrapped()
    if given.parent.kind == "arrow_function":
        given = given.parent
    return given.parent.kind == "arguments" and calls.callee_of(given.parent.parent).text == "set"


PLUGIN = Plugin(
    runs=_runs,
    stores={("zustand", name): _STORE for name in _MAKERS},
    calls={("zustand", "useStore"): _use_store, ("zustand", "useShallow"): same},
    verbs={("zustand", ANY): Verbs(reads="getState (1) create", writes="setState (0)")},
)
