import pytest

from tests.apps import links, rules, tool_file

CART = "export class Cart { addLine(id: string) { return save(id); } }\n"
VUE = '{"dependencies": {"nuxt": "4"}}'
HOLDERS = {
    "a renamed hook": ("import { useRef as box } from 'react';", "box(new Cart()).current"),
    "Preact": ("import { useMemo } from 'preact/hooks';", "useMemo(() => new Cart())"),
    "React from a script tag": ("const { useRef } = React;", "useRef(new Cart()).current"),
    "a Vue ref": ("import { ref as r } from 'vue';", "r(new Cart()).value"),
    "a rune": ("", "$state.raw(new Cart())"),
    "Angular": ("import { inject as get } from '@angular/core';", "get(Cart)"),
    "Solid": (
        "import { createContext, useContext } from 'solid-js';",
        "useContext(createContext<Cart>())",
    ),
}


def app(repo, head, holder, **files):
    tools = tool_file(f"import {{ Cart }} from './cart';\n{head}", f"{holder}.addLine(id);")
    return repo.commit({"src/cart.ts": CART, "src/tools.ts": tools, **files})


@pytest.mark.parametrize(("head", "holder"), HOLDERS.values(), ids=HOLDERS)
def test_a_librarys_function_is_known_by_its_package(repo, head, holder):
    assert ("resolved", "src/cart.ts", "addLine") in links(app(repo, head, holder))


def test_another_packages_function_of_the_same_name_is_not(repo):
    app(repo, "import { inject } from 'analytics';", "inject(load(), Cart.name)")
    assert ("resolved", "src/cart.ts", "addLine") not in links(repo)


@pytest.mark.parametrize(("manifest", "known"), [(VUE, True), ("{}", False)])
def test_a_name_is_auto_imported_only_in_an_app_that_does_so(repo, manifest, known):
    app(repo, "", "ref(new Cart()).value", **{"package.json": manifest})
    assert (("resolved", "src/cart.ts", "addLine") in links(repo)) == known


def test_the_apps_own_composable_comes_before_the_librarys(repo):
    own = "export function ref(x) { return { value: { addLine(id) { go(id); } } }; }"
    app(repo, "", "ref(new Cart()).value", **{"package.json": VUE, "composables/ref.ts": own})
    assert {file for _, file, symbol in links(repo) if symbol == "addLine"} == {
        "composables/ref.ts"
    }


ZUSTAND = """import { create as make } from 'zustand';
export const panel = make(() => ({ open: (state: number) => go(state) }));"""


@pytest.mark.parametrize(
    "call",
    ["panel.getState().open", "panel((s) => s.open)", "useStore(panel, (s) => s.open)"],
)
def test_a_parameter_called_state_is_checked_like_any_other(repo, call):
    head = "import { useStore } from 'zustand';\nimport { panel } from './panel';"
    tools = tool_file(head, f"const open = {call}; open(id);")
    repo.commit({"src/panel.ts": ZUSTAND, "src/tools.ts": tools})
    assert rules(repo, "error") == ["schema-mismatch"]


def test_a_reducers_parameters_are_not_its_action_creators(repo):
    code = """import { createSlice } from '@reduxjs/toolkit';
        export const cart = createSlice({ reducers: { add(draft, action) { draft.push(action); } } });"""
    tools = tool_file("import { cart } from './cart';", "send(cart.actions.add(id));")
    repo.commit({"src/cart.ts": code, "src/tools.ts": tools})
    assert ("resolved", "src/cart.ts", "add") in links(repo)
    repo.replace("src/cart.ts", "(draft, action)", "(draft, action, more)")
    assert rules(repo, "error") == []


def test_nuxts_state_is_a_ref_and_not_reacts_pair(repo):
    app(repo, "", "useState('cart', () => new Cart()).value", **{"package.json": VUE})
    assert ("resolved", "src/cart.ts", "addLine") in links(repo)
