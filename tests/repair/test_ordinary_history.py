"""Unrelated edits, before or after a change in the app, switch off no error and no repair."""

import pytest

from tests.apps import generate, rules
from tests.rules.histories import CART, REDUCER, SWAP, TOOL, app, play, swapped

USUAL = app("const sku = usual(); const many = count(); addLine(sku, many);")
OTHER_SKU, OTHER_COUNT = {TOOL: ("usual()", "latest()")}, {TOOL: ("count()", "most()")}


@pytest.mark.parametrize(
    "history",
    [(OTHER_SKU, {CART: SWAP}), (OTHER_SKU, OTHER_COUNT, {CART: SWAP}), ({CART: SWAP}, OTHER_SKU)],
)
def test_a_swap_is_repaired_though_an_argument_comes_from_elsewhere(repo, history):
    assert generate(play(repo, USUAL, *history)).exit_code == 0
    assert "addLine(many, sku)" in repo.read(TOOL)


def test_a_swap_that_someone_followed_in_the_variables_is_no_error(repo):
    followed = ("sku = usual()", "sku = count()", "many = count()", "many = usual()")
    assert rules(play(repo, USUAL, {CART: SWAP}, {TOOL: followed}), "error") == []


EDIT, RENAME = {CART: ("...state, ", "")}, {CART: ("cart/add", "cart/put")}


@pytest.mark.parametrize("history", [(EDIT, RENAME), (RENAME, EDIT)])
def test_a_renamed_action_is_followed_though_its_case_was_edited(repo, history):
    assert generate(play(repo, REDUCER, *history)).exit_code == 0
    assert "cart/put" in repo.read(TOOL)


PAIR = (
    "export function addLine(id: string, qty: number) { lines.push({ id, qty }); }\n"
    "export function setLine(key: string, size: number) { localStorage.setItem(key, size); }\n"
)
SWAP_NAMES = {CART: ("addLine", "spare", "setLine", "addLine", "spare", "setLine")}


@pytest.mark.parametrize(
    "history",
    [
        (SWAP_NAMES, {CART: ("addLine", "storeLine")}),
        (SWAP_NAMES, {CART: None, "src/basket.ts": swapped(PAIR, SWAP_NAMES[CART])}),
    ],
)
def test_a_name_is_not_followed_once_it_has_passed_to_another_function(repo, history):
    assert not generate(play(repo, app(cart=PAIR), *history)).edits
    assert rules(repo, "error")
