"""Pinia's stores."""

from edge_sync.infer.hooks import Store
from edge_sync.plugins.plugin import Plugin

_STORE = Store(kept=("actions", "state"), bound=("getters",), exact=True, access=("()",))

PLUGIN = Plugin(
    stores={("pinia", "defineStore"): _STORE},
    auto_imports={name: ("pinia", name) for name in ("defineStore", "storeToRefs")},
)
