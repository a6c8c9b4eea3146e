import pytest

from tests.apps import rules
from tests.rules.histories import CART, app, each, importing, play

TABLE = "src/table.ts"
KEYS = "{ own: 1, other: 2 }"


@pytest.mark.parametrize(("edit", "found"), [(("1", "7"), ["code-changed"]), (("2", "7"), [])])
@each(
    {
        "a class's fields": ("export class rates { static own = 1; static other = 2; }", "rates.own"),
        "an instance": ("class R { own = 1; other = 2; }\nexport const rates = new R();", "rates.own"),
        "an enum": ("export enum rates { own = 1, other = 2 }", "rates.own"),
        "a spread": (f"const base = {KEYS};\nexport const rates = {{ ...base }};", "rates.own"),
        "a factory": (f"const make = () => ({KEYS});\nexport const rates = make();", "rates.own"),
        "a getter": (f"const all = {KEYS};\nexport const rates = () => all;", "rates().own"),
        "a lookup": (f"const all = {KEYS};\nexport const rates = (k) => all[k] ?? 0;", "rates('own')"),
    }
)  # fmt: skip
def test_of_a_shared_table_only_the_key_that_is_read_counts(repo, case, edit, found):
    table, use = case
    cart = (
        importing("rates", "./table") + f"export function addLine(id, n) {{ keep(id, n * {use}); }}"
    )
    assert rules(play(repo, app(cart=cart) | {TABLE: table}, {TABLE: edit}), "review") == found


def test_every_key_counts_where_the_input_picks_one(repo):
    cart = importing("rate", "./table") + "export function addLine(id, n) { keep(n * rate(id)); }"
    table = f"const all = {KEYS};\nexport const rate = (key) => all[key];"
    assert rules(play(repo, app(cart=cart) | {TABLE: table}, {TABLE: ("2", "7")}), "review")


RTK = """import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query';
export const cart = createApi({ baseQuery: fetchBaseQuery({}), endpoints: (build) => ({
  add: build.mutation({ query: (id) => ({ url: '/lines', method: 'POST', body: { id, own: 1 } }) }),
  clear: build.mutation({ query: () => ({ url: '/lines', method: 'DELETE', body: { other: 2 } }) }),
}) });"""
WRAPPED = """const withUser = (run) => async (id) => { await signedIn(); return run(id); };
export const cart = withUser((id) => keep(id, 1)), clear = withUser(() => keep(2));"""
INHERITS = """class Base { add(id) { keep(id, 1); } clear() { keep(2); } }
class Cart extends Base { add(id) { super.add(id); } }
export const cart = new Cart();"""


@pytest.mark.parametrize(("edit", "found"), [(("1", "7"), ["code-changed"]), (("2", "7"), [])])
@each(
    {
        "a field": ("export const cart = { own: 1, other: 2, add(id) { keep(id, this.own); } };", "cart.add(id);"),
        "a wrapper": (WRAPPED, "cart(id);"),
        "a base class": (INHERITS, "cart.add(id);"),
        "a library's endpoints": (RTK, "store.dispatch(cart.endpoints.add.initiate(id));"),
    }
)  # fmt: skip
def test_of_an_object_only_the_members_that_a_call_reaches_count(repo, case, edit, found):
    assert rules(play(repo, app(case[1], "cart", case[0]), {CART: edit}), "review") == found
