"""Vuex: `dispatch` runs an action, and `commit` a mutation."""

from edge_sync.infer.call_path import Access
from edge_sync.plugins.calling import exports_made_by
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import named_action
from edge_sync.syntax.project import Project

_STORES = ("createStore", "useStore", "Store")


def _stand_in(project: Project, callee: str) -> Access | None:
    holder, _, method = callee.rpartition(".")
    if holder != "this.$store":
        return None
    makers = [("vuex", name) for name in ("createStore", "Store")]
    stores = [access for access, _ in exports_made_by(project, *makers)]
    return stores[0].replace(steps=(method,)) if len(stores) == 1 else None


PLUGIN = Plugin(
    stand_in=_stand_in,
    sends={
        ("vuex", f"{store}.{method}"): named_action
        for store in _STORES
        for method in ("dispatch", "commit")
    },
)
