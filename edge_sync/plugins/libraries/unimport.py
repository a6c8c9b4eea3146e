"""Auto-imports, as Nuxt, Nitro and unplugin-auto-import make them with unimport."""

from __future__ import annotations

from functools import partial

from edge_sync.infer.values import Env, Foreign, Function, Value
from edge_sync.plugins import state
from edge_sync.plugins.plugin import Plugin


def _shared_state(call: Foreign, env: Env) -> Value:
    """Nuxt's `useState(key, init)` is a ref, and shares only its name with React's."""
    is_keyed = not isinstance(call.argument(0), Function)
    return state.box("value", partial(state.initialised, call, 1 if is_keyed else 0))


_OF_NUXT = ("navigateTo", "$fetch", "useFetch", "useLazyFetch", "useRequestFetch")
PLUGIN = Plugin(
    calls={("nuxt", "useState"): _shared_state},
    auto_import_folders=("composables", "stores", "store", "utils"),
    auto_imports={
        "useRouter": ("vue-router", "useRouter"),
        "useRoute": ("vue-router", "useRoute"),
        **{name: ("nuxt", name) for name in _OF_NUXT},
    },
)
