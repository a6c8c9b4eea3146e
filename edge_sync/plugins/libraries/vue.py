"""Vue's refs, reactive objects, injections and components' options."""

from __future__ import annotations

from functools import partial

from edge_sync.infer.hooks import Reader, Store, exports
from edge_sync.plugins import state
from edge_sync.plugins.lifecycle import roles
from edge_sync.plugins.plugin import Plugin

_PACKAGES = ("vue", "@vue/reactivity", "@vue/runtime-core", "vue-demi")
_CALLS: dict[str, Reader] = {
    **dict.fromkeys(("ref", "shallowRef"), partial(state.ref, "value")),
    **dict.fromkeys(("reactive", "shallowReactive"), state.held),
    **dict.fromkeys(("markRaw", "toRaw"), state.same),
    "inject": state.provided,
}
_TYPES = dict.fromkeys(("Ref", "ShallowRef", "ComputedRef"), partial(state.ref_type, "value"))
_COMPONENT = Store(kept=("methods", "data"), bound=("computed",))
_VUEX = Store(kept=("state",), bound=("actions", "getters"))

PLUGIN = Plugin(
    lifecycle=roles(
        _PACKAGES,
        {
            "mount": "onMounted onBeforeMount",
            "update": "onUpdated onBeforeUpdate onActivated",
            "tracked": "watchEffect watchPostEffect",
            "watch": "watch",
            "box": "ref shallowRef",
        },
    ),
    calls=exports(_PACKAGES, _CALLS),
    types=exports(_PACKAGES, _TYPES),
    stores={("vue", name): _COMPONENT for name in ("createApp", "defineComponent", "default")}
    | {("vuex", name): _VUEX for name in ("createStore", "Store")},
    auto_imports={"Vue": ("vue", "default")}
    | {name: ("vue", name) for name in (*_CALLS, *_TYPES, "computed")},
    compiled_names=("$", "define", "withDefaults"),
)
