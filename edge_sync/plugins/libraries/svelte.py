"""Svelte's runes and contexts."""

from edge_sync.infer.hooks import exports
from edge_sync.plugins import state
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.lifecycle import roles
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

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
    ),
    auto_imports={"$state": ("svelte", "$state")},
    compiled_names=("$",),
    verbs={("svelte", ANY): Verbs(reads="get", writes="set update", harmless="tick")},
)
