"""React's hooks, which Preact shares."""

from __future__ import annotations

from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.hooks import Reader, exports
from edge_sync.infer.values import Env, Foreign, Function, Items, Lazy, Parameter, Value, ready
from edge_sync.plugins import state
from edge_sync.plugins.lifecycle import roles
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_PACKAGES = ("react", "preact")


def _state(call: Foreign, env: Env) -> Value:
    setter = Foreign("setState", "react", types=call.types)
    return Items([ready(state.initialised(call, 0)), ready(setter)])


def _setter(made: Foreign, env: Env) -> Function | None:
    return _dispatch(made.types[0], env) if made.name == "setState" and made.types else None


def _memo(call: Foreign, env: Env) -> Value | None:
    compute = call.argument(0)
    return calls.returned(compute, []) if isinstance(compute, Function) else None


def _reducer(call: Foreign, env: Env) -> Value | None:
    reduce = call.argument(0)
    if not isinstance(reduce, Function) or not reduce.parameters or len(reduce.parameters) != 2:
        return None
    before, action = reduce.parameters
    return Items([before.type, ready(_dispatch(action.type, reduce.env))])


def _dispatch(accepts: Lazy, env: Env) -> Function:
    return Function(None, env, [Parameter("action", None, accepts)], True)


_CALLS: dict[str, Reader] = {
    **dict.fromkeys(("useCallback", "useEffectEvent", "cache"), state.same),
    "useContext": state.provided,
    "useRef": partial(state.ref, "current"),
    "useState": _state,
    "useMemo": _memo,
    "useReducer": _reducer,
}
_TYPES: dict[str, Reader] = {
    **dict.fromkeys(("RefObject", "MutableRefObject"), partial(state.ref_type, "current")),
    "SetStateAction": lambda written, env: written.types[0](),
    "Dispatch": lambda written, env: _dispatch(written.types[0], env),
}

PLUGIN = Plugin(
    lifecycle=roles(
        _PACKAGES,
        {
            "effect": "useEffect useLayoutEffect",
            "memo": "useCallback useMemo",
            "pair": "useState useReducer",
            "stable": "useRef",
        },
    ),
    calls=exports(_PACKAGES, _CALLS),
    types=exports(_PACKAGES, _TYPES),
    takes_like=_setter,
    # `React` is a global for types and under a script tag. Bundler plug-ins supply the hooks.
    auto_imports={"React": ("react", "")}
    | {name: ("react", name) for name in (*_CALLS, *_TYPES) if name != "cache"},
    verbs={("react", "setState"): Verbs(writes="setState")},
)
