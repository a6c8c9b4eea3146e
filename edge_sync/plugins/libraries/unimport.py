"""Auto-imports, as Nuxt, Nitro and unplugin-auto-import make them with unimport."""

from __future__ import annotations

from edge_sync.infer.values import Env, Foreign, Value
from edge_sync.plugins import state
from edge_sync.plugins.plugin import Plugin


def _shared_state(call: Foreign, env: Env) -> Value | None:
    """Nuxt's `useState(key, init)` is a ref, and shares only its name with React's."""
    return state.ref_type("value", call, env) if call.types else None


PLUGIN = Plugin(
    calls={("nuxt", "useState"): _shared_state},
    auto_import_folders=("composables", "stores", "store", "utils"),
    auto_imports={
        "useRouter": ("vue-router", "useRouter"),
        "useRoute": ("vue-router", "useRoute"),
        **{name: ("nuxt", name) for name in ("navigateTo", "$fetch", "useFetch", "useLazyFetch")},
    },
)
