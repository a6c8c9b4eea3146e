import pytest

from tests.apps import descriptor, links, rules, tools

CLASS = "export class Cart { addLine(id: string, n: number) { return save(id, n); } }\n"
REDUCER = """
export type Action = { type: 'add'; id: string } | { type: 'clear' };
export function reduce(state: string[], action: Action) {
  switch (action.type) { case 'add': return [...state, action.id]; case 'clear': return []; }
}
"""
IMPORTS = """
import React, { useCallback, useMemo, useReducer, useRef, useState } from 'react';
import type { Dispatch, RefObject } from 'react';
import { Cart, keep, reduce, type Action } from './cart';
"""


def component(before, body, head=IMPORTS, props=""):
    register = f"document.modelContext.registerTool({descriptor(body)});"
    return f"{head}\nexport function Shop({props}) {{\n{before}\n{register}\n}}\n".encode()


def app(repo, *parts, **more):
    cart = CLASS + REDUCER + "export function keep(id: string) { return save(id); }\n"
    return repo.commit({"src/cart.ts": cart.encode(), "src/Shop.tsx": component(*parts, **more)})


HELD = {
    "state": ("const [cart] = useState(new Cart());", "cart.addLine(id, n);"),
    "lazy state": ("const [cart] = useState(() => new Cart());", "cart.addLine(id, n);"),
    "typed state": ("const [cart] = useState<Cart | null>(null);", "cart?.addLine(id, n);"),
    "a memo": ("const cart = useMemo(() => new Cart(), []);", "cart.addLine(id, n);"),
    "a ref": ("const cart = useRef(new Cart());", "cart.current.addLine(id, n);"),
    "a ref that is set": (
        "const cart = useRef(null); cart.current = new Cart();",
        "cart.current.addLine(id, n);",
    ),
    "the default import": ("const [cart] = React.useState(new Cart());", "cart.addLine(id, n);"),
}


@pytest.mark.parametrize(("before", "body"), HELD.values(), ids=HELD)
def test_a_call_through_a_hook_is_checked(repo, before, body):
    app(repo, before, body)
    assert ("resolved", "src/cart.ts", "addLine") in links(repo)
    assert rules(repo, "error") == []
    repo.replace("src/cart.ts", "Cart { addLine(", "Cart { addItem(")
    assert rules(repo, "error") == ["missing-symbol"]


def test_a_callback_is_followed_into_the_app(repo):
    app(repo, "const add = useCallback((a: string) => keep(a), []);", "add(id);")
    assert ("resolved", "src/cart.ts", "keep") in links(repo)


def test_a_setter_takes_any_value_and_is_no_code_of_the_apps(repo):
    app(repo, "const [chosen, choose] = useState('');", "choose(id); choose((old) => old + id);")
    assert links(repo) == set()
    assert rules(repo, "error") == [
        "registered-again"
    ]  # by the render that the setter brings about


def test_the_first_state_is_not_taken_for_the_only_one(repo):
    app(repo, "const [page] = useState('/gone');", "location.assign(page);")
    assert not [link for link in tools(repo)["cart.add"].links if link.kind == "string"]


@pytest.mark.parametrize(
    ("before", "props"),
    [("const [, dispatch] = useReducer(reduce, []);", ""), ("", "dispatch: Dispatch<Action>")],
)
def test_an_action_is_checked_against_the_reducers_type(repo, before, props):
    app(repo, before, "dispatch({ type: 'add', id });", props=props)
    assert rules(repo, "error") == []
    repo.replace("src/cart.ts", "id: string } |", "id: number } |")
    assert rules(repo, "error") == ["schema-mismatch"]
