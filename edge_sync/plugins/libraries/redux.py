"""Redux Toolkit's slices."""

from edge_sync.infer.hooks import Store
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import action

# An action creator takes a payload, where its reducer takes the state and the action.
_SLICE = Store(bound=("reducers", "selectors"), payload=("payload",))

PLUGIN = Plugin(
    stores={("@reduxjs/toolkit", "createSlice"): _SLICE},
    sends={
        ("@reduxjs/toolkit", "configureStore.dispatch"): action,
        ("redux", "createStore.dispatch"): action,
        ("redux", "legacy_createStore.dispatch"): action,
        ("react-redux", "useDispatch"): action,
        ("react-redux", "useStore.dispatch"): action,
    },
)
