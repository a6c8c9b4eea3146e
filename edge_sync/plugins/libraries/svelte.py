"""Svelte's runes and contexts."""

from edge_sync.infer.hooks import exports
from edge_sync.infer.values import Env, Foreign, Value
from edge_sync.plugins import state
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.lifecycle import roles
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs


def _current(call: Foreign, env: Env) -> Value | None:
    """What `get` gives for a store with a type."""
    store = call.argument(0)
    is_typed = isinstance(store, Foreign) and store.name.lower() in ("writable", "readable")
    return store.types[0]() if isinstance(store, Foreign) and is_typed and store.types else None


PLUGIN = Plugin(
    lifecycle=roles(
        ("svelte",),
        {
            "mount": "onMount",
            "update": "afterUpdate beforeUpdate",
            "tracked": "$effect $effect.pre",
            "variable": "$state $state.raw",
        },
    ),
    calls=exports(
        ("svelte",), {"$state": state.held, "$state.raw": state.held, "getContext": state.provided}
    )
    | {("svelte", "get"): _current},
    auto_imports={"$state": ("svelte", "$state")},
    compiled_names=("$",),
    verbs={("svelte", ANY): Verbs(reads="get", writes="set update", harmless="tick")},
)
