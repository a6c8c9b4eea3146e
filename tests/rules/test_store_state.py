"""What a tool reads of a store is held to the type of the store's state."""

from tests.apps import findings, rules
from tests.rules.histories import TOOL, each, importing, play, register

STORE = "src/store.ts"
ROW = "interface Row { id: string; text: string }\n"
REDUX = """import { configureStore, createSlice } from '@reduxjs/toolkit';
import { useSelector } from 'react-redux';
const slice = createSlice({ name: 'notes', initialState: { rows: [] as Row[] }, reducers: {} });
export const store = configureStore({ reducer: { notes: slice.reducer } });
type State = ReturnType<typeof store.getState>;
export const useAppSelector = useSelector.withTypes<State>();
export const selectRows = (state: State) => state.notes.rows;"""
ZUSTAND = """import { create } from 'zustand';
interface State { rows: Row[]; open: Row }
export const store = create<State>()(() => ({ rows: [], open: load() }));"""
SVELTE = "import { writable } from 'svelte/store';\nexport const store = writable<Row[]>([]);"
ROWS = {
    "Redux": (REDUX, "app.store.getState().notes.rows"),
    "a selector": (REDUX, "app.selectRows(app.store.getState())"),
    "useSelector": (REDUX, "app.useAppSelector((state) => state.notes.rows)"),
    "Zustand": (ZUSTAND, "app.store.getState().rows"),
    "Svelte": (SVELTE, "get(app.store)"),
}


def start(store, body, path=STORE):
    head = "import * as app from './store';\n" + importing("get", "svelte/store")
    return {path: ROW * path.endswith(".ts") + store, TOOL: head + register(body)}


@each(ROWS)
def test_a_field_that_the_rows_lose_is_an_error(repo, case):
    files = start(case[0], f"return {case[1]}.map((row) => row.text);")
    [found] = findings(play(repo, files, {STORE: ("text:", "title:")}), "error")
    assert "text" in found.message


@each(ROWS)
def test_a_field_that_the_rows_gain_is_no_error(repo, case):
    files = start(case[0], f"return {case[1]}.map((row) => row.text);")
    assert not rules(play(repo, files, {STORE: ("text:", "done: boolean; text:")}), "error")


def test_a_field_of_a_store_that_may_now_be_null_is_an_error(repo):
    files = start(ZUSTAND, "return app.store.getState().open.text;")
    change = ("open: Row", "open: Row | null", "load()", "null")
    [found] = findings(play(repo, files, {STORE: change}), "error")
    assert found.message == "cart.add counts on open, which may now be missing"


def test_state_in_javascript_may_gain_members(repo):
    store = REDUX.partition("type State")[0].replace("[] as Row[]", "[], last: null")
    files = start(store, "return app.store.getState().notes.last.text;", "src/store.js")
    assert not rules(play(repo, files, {"src/store.js": (", last: null", "")}), "error")


HOOK = """import { useReducer } from 'react';
function reducer(state, action) {
  switch (action.type) {
    case 'added': return { ...state, count: state.count + 1 };
    case 'themed': return { ...state, theme: 'dark' };
  }
}
export function useCart() {
  const [state, dispatch] = useReducer(reducer, {});
  const add = (id) => dispatch({ type: 'added', id });
  const darken = () => dispatch({ type: 'themed' });
  return { state, add, darken };
}"""
VUEX = """import { createStore } from 'vuex';
export const store = createStore({
  mutations: {
    added(state) { state.count = state.count + 1; },
    themed(state) { state.theme = 'dark'; },
  },
  actions: { add({ commit }) { commit('added'); }, darken({ commit }) { commit('themed'); } },
});"""


@each(
    {"useReducer": (HOOK, "app.useCart().add(id);"), "Vuex": (VUEX, "app.store.dispatch('add');")}
)
def test_only_the_case_that_an_operation_dispatches_counts_for_its_tool(repo, case):
    play(repo, start(*case), {STORE: ("'dark'", "'dim'")})
    assert rules(repo, "review") == []
    [found] = findings(repo.replace(STORE, "+ 1", "+ 2").commit(), "review")
    assert found.message == "cart.add relies on added, which changed"
