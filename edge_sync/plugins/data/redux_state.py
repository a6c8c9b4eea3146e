"""The state of a Redux Toolkit store, as `getState` and `useSelector` give it."""

from __future__ import annotations

from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.types.inference import type_of
from edge_sync.infer.values import (
    UNKNOWN,
    Env,
    Foreign,
    Function,
    Lazy,
    Struct,
    Value,
    ready,
    root_env,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import is_typescript


def _of_store(made: Foreign, env: Env) -> Value:
    settings = made.root.argument(0)
    reducer = settings.members.get("reducer") if isinstance(settings, Struct) else None
    return _of_reducer(reducer.load, env) if reducer else UNKNOWN


def _of_reducer(load: Lazy, env: Env) -> Value:
    reducer = load()
    if isinstance(reducer, Foreign) and reducer.name == "combineReducers":
        reducer = reducer.argument(0)
    if isinstance(reducer, Struct):
        members = {
            name: one.replace(load=partial(_of_reducer, one.load, env))
            for name, one in reducer.members.items()
        }
        return Struct(members, False, reducer.code)  # a reducer may be added later
    is_of_a_slice = isinstance(reducer, Foreign) and reducer.root.name == "createSlice"
    return (
        _of_slice(reducer.root, env) if isinstance(reducer, Foreign) and is_of_a_slice else UNKNOWN
    )


def _of_slice(made: Foreign, env: Env) -> Value:
    """Only a compiler holds the state to the shape that it starts with."""
    settings = made.argument(0)
    first = settings.members.get("initialState") if isinstance(settings, Struct) else None
    if not first or not first.code or not is_typescript(first.code.file):
        return UNKNOWN
    return type_of(first.code.field("value") or first.code, env.root, exact=False)


def _only_state(project: Project) -> Value:
    env = root_env(project)
    names = (
        name
        for one in project.modules_with("configureStore")
        for name in one.names("configureStore")
    )
    made = [evaluate(call, env) for call in filter(None, map(calls.call_of, names))]
    return _of_store(made[0], env) if len(made) == 1 and isinstance(made[0], Foreign) else UNKNOWN


def _selected(call: Foreign, env: Env) -> Value | None:
    select = call.argument(0)
    state = env.project.once(_only_state) if isinstance(select, Function) else None
    if not isinstance(select, Function) or not isinstance(state, Struct):
        return None
    return calls.returned(select, [ready(state)])


PLUGIN = Plugin(
    calls={
        ("@reduxjs/toolkit", "configureStore.getState"): _of_store,
        ("react-redux", "useSelector"): _selected,
        ("react-redux", "useSelector.withTypes.withTypes"): _selected,
    }
)
