from tests.apps import findings, rules
from tests.rules.histories import (
    CALL,
    CART,
    EXPRESS,
    HANDLER,
    METHOD,
    NEXT,
    OBJECT,
    PARAMS,
    RENAME,
    ROUTE,
    SERVER,
    SIZE,
    SLICE,
    SWAP,
    TOOL,
    app,
    clearing,
    each,
    importing,
    play,
    register,
    sized,
)

REWORDED = {TOOL: ("a thing", "a thing, really")}
BREAKS = {
    "a new parameter": ("signature-mismatch", app(), {CART: (PARAMS, f"{PARAMS}, userId: string")}),
    "swapped parameters": ("signature-mismatch", app(), {CART: SWAP}),
    "a narrowed type": ("schema-mismatch", sized(SIZE), {CART: (" | 'm'", "")}),
    "a renamed method": ("missing-symbol", OBJECT, {CART: RENAME}),
    "a renamed route": ("missing-route", EXPRESS, {SERVER: ("/cart", "/basket")}),
    "a renamed slice": (
        "missing-action",
        {CART: SLICE, TOOL: register("store.dispatch({ type: 'cart/put' });")},
        {CART: ("'cart'", "'basket'")},
    ),
    "a method gone from a route file": ("missing-route", NEXT, {ROUTE: ("POST", "GET")}),
}


@each(BREAKS)
def test_an_error_outlasts_later_edits_of_the_tool(repo, case):
    rule, start, change = case
    play(repo, start, change, REWORDED, REWORDED)
    assert rules(repo, "error", since="HEAD") == [rule]


def test_a_change_that_was_taken_back_needs_no_review(repo):
    assert rules(play(repo, app(), {CART: ("push", "unshift")})) == ["code-changed"]
    assert not rules(repo.replace(CART, "unshift", "push").commit())


def test_a_lost_member_is_blamed_only_on_the_tool_that_calls_it(repo):
    hook = f"export function useCart() {{ function {METHOD} function clearCart() {{}} return {{ addLine, clearCart }}; }}"
    tools = f"export function useTools() {{\nconst {{ addLine, clearCart }} = useCart();\n{register(CALL)}{clearing()}}}"
    play(
        repo,
        {CART: hook, TOOL: importing("useCart") + tools},
        {CART: (f"function {METHOD}", "", "addLine, ", "")},
    )
    assert {f.tool for f in findings(repo, "error")} == {"cart.add"}


def test_a_list_shared_with_the_ui_is_flagged_when_its_type_grows(repo):
    start = sized(SIZE, "SIZES")
    start[TOOL] = (
        "const SIZES = ['s', 'm', 'l'];\nexport const menu = () => SIZES.map(option);\n"
        + start[TOOL]
    )
    assert rules(play(repo, start, {CART: ("'l'", "'l' | 'xl'")})) == ["enum-behind"]


NEW_ROUTES = {
    "in a server": (
        EXPRESS,
        {
            SERVER: (
                HANDLER,
                HANDLER
                + "app.delete('/api/cart/:id', (req, res) => res.json(db.remove(req.params.id)));",
            )
        },
    ),
    "in a file": (
        NEXT,
        {"app/api/cart/coupon/route.ts": NEXT[ROUTE].replace("insert", "discount")},
    ),
}


@each(NEW_ROUTES)
def test_a_new_route_that_no_control_requests_is_not_proposed(repo, case):
    assert rules(play(repo, *case)) == []
