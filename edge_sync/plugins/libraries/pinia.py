"""Pinia's stores."""

from edge_sync.infer.hooks import Store
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_STORE = Store(
    kept=("actions", "state"), bound=("getters",), exact=True, access=("()",), unboxed="value"
)

PLUGIN = Plugin(
    stores={("pinia", "defineStore"): _STORE},
    auto_imports={name: ("pinia", name) for name in ("defineStore", "storeToRefs")},
    verbs={("pinia", ANY): Verbs(reads="defineStore storeToRefs", writes="$patch $reset")},
)
