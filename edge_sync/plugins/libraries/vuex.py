"""Vuex: `dispatch` runs an action, and `commit` a mutation."""

from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import named_action

_STORES = ("createStore", "useStore", "Store")

PLUGIN = Plugin(
    sends={
        ("vuex", f"{store}.{method}"): named_action
        for store in _STORES
        for method in ("dispatch", "commit")
    }
)
