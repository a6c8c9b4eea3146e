from tests.apps import findings, rules
from tests.rules.histories import BUY, CART, REDUCER, TOOL, UI, app, each, importing, play, register

STORE = "src/store.ts"
KEEPS = """
export function keep(id, qty) {
  if (!session.open) return;
  lines.push({ id, qty, state: 'thing', tone: 'plain' });
  persist(lines);
}
"""
ADDS = importing("keep", "./store") + "export function addLine(id, qty) { keep(id, qty); }"
APP = app(cart=ADDS) | {STORE: KEEPS}  # the tool's description is "Does a thing."
BOOKKEEPING = {
    "another key": ("qty, state", "qty, at: clock.now, state"),
    "more state": ("persist(lines);", "persist(lines); view.last = id;"),
    "a word that the tool does not spell": ("'plain'", "'muted'"),
}


@each(BOOKKEEPING)
def test_a_tool_follows_a_helper_that_the_ui_runs_too(repo, case):
    assert rules(play(repo, APP | {UI: BUY}, {STORE: case}), "review") == []


@each(BOOKKEEPING)
def test_any_change_counts_in_a_helper_that_only_the_tool_runs(repo, case):
    assert rules(play(repo, APP, {STORE: case}), "review") == ["code-changed"]


def test_any_change_counts_in_a_helper_whose_result_the_tool_takes(repo):
    cart = ADDS.replace("{ keep(", "{ return keep(")
    start = APP | app("return addLine(id, n);", cart=cart) | {UI: BUY}
    assert rules(play(repo, start, {STORE: BOOKKEEPING["another key"]}), "review")


@each(
    {
        "a limit": ("id, qty, state", "id, qty: Math.min(qty, 9), state"),
        "arithmetic": ("id, qty, state", "id, qty: -qty, state"),
        "a switch that is turned on": ("qty, state", "qty, isPublic: true, state"),
        "another condition": ("session.open", "session.admin"),
        "the opposite condition": ("!session.open", "session.open"),
        "one more condition": ("persist(lines)", "if (session.online) persist(lines)"),
        "a refusal": ("persist(lines);", "persist(lines); if (full) throw new Error(id);"),
        "one more step": ("persist(lines);", "persist(lines); charge(id);"),
        "a step less": ("persist(lines);", ""),
        "a word that the tool spells": ("'thing'", "'draft'"),
    }
)
def test_a_shared_helper_is_a_review_where_the_tool_may_have_to_follow(repo, case):
    assert [one.tool for one in findings(play(repo, APP | {UI: BUY}, {STORE: case}), "review")] == [
        "cart.add"
    ]


def test_a_new_namesake_of_what_a_tool_calls_is_no_review(repo):
    start = {
        CART: "export const shop = { formatBody(id) { return id; } };",
        TOOL: "declare const host: any;\n" + register("return host.formatBody(id);"),
    }
    play(repo, start, {UI: "function formatBody(text) { return text.trim(); }"})
    assert rules(repo, "review") == []
    edited = repo.replace(CART, "return id", "return -id")
    assert [place.file for one in findings(edited, "review") for place in one.evidence] == [CART]


def test_only_the_members_that_are_used_count_of_a_hook(repo):
    hook = "export function useSound() {\n  function beep() { play(1); }\n"
    hook += "  function draw() { paint(1); }\n  return { beep, draw };\n}"
    cart = importing("useSound", "./store") + "const sound = useSound();\n"
    cart += "export function addLine(id, n) { sound.beep(); return n; }"
    play(repo, app(cart=cart) | {STORE: hook}, {STORE: ("paint(1)", "paint(2)")})
    assert rules(repo, "review") == []
    assert rules(repo.replace(STORE, "play(1)", "play(2)"), "review") == ["code-changed"]


TOTAL = """
export function total(rows) {
  if (rows.length > 50) return 'many';
  return rows.reduce((sum, row) => sum + row.price, 0);
}
"""
SUMS = importing("total", "./store") + "export function addLine(id, n) { return total(id); }"
TOTALS = app("return addLine(id, n);", cart=SUMS) | {STORE: TOTAL}
REWRITE = (
    "return rows.reduce((sum, row) => sum + row.price, 0);",
    "let cents = 0; for (const one of rows) { cents += Math.round(one.price * 100); }"
    " return Number((cents / 100).toFixed(2));",
)


def test_a_rewritten_helper_is_a_review_only_if_the_ui_does_not_run_it(repo):
    assert rules(play(repo, TOTALS, {STORE: REWRITE}), "review") == ["code-changed"]
    assert rules(repo.commit({UI: BUY}), "review") == []


@each(
    {
        "a number that is gone": ("50", "20"),
        "a refusal": ("let cents", "if (closed) throw new Error(); let cents"),
        "a word that the tool spells": ("'many'", "'thing'"),
        "an effect": ("let cents", "localStorage.removeItem(KEY); let cents"),
    }
)
def test_a_rewritten_shared_helper_is_a_review_where_the_tool_may_have_to_follow(repo, case):
    found = findings(play(repo, TOTALS | {UI: BUY}, {STORE: REWRITE + case}), "review")
    assert {one.tool for one in found} == {"cart.add"}


def test_a_rewritten_client_is_no_review_of_the_tools_that_hand_it_an_address(repo):
    client = "export const post = async (path) => await fetch(path, { method: 'POST' });"
    files = app("return post('/api/cart');", "post", client)
    files[UI] = importing("post") + "post('/api/order');"
    signed = "'POST', headers: { auth: vault.has(user.id) ? vault.get(user.id) : guest.token(),"
    signed += " trace: span.id, lang: user.lang }"
    assert rules(play(repo, files, {CART: ("'POST'", signed)}), "review") == []


ROWS = "export const SIZES = [{ id: 's', cm: 40 }, { id: 'm', cm: 50 }];"
LARGE = ("50 }]", "50 }, { id: 'l', cm: 60 }]")


def test_a_new_row_of_a_table_is_no_review(repo):
    assert rules(play(repo, app("return SIZES;", "SIZES", ROWS), {CART: LARGE}), "review") == []
    assert rules(repo.replace(CART, "40", "42"), "review") == ["code-changed"]


def test_a_new_row_of_an_inner_list_is_no_review(repo):
    files = app("return SIZES;", "SIZES", ROWS.replace("[", "{ thing: [").replace("]", "] }"))
    assert rules(play(repo, files, {CART: LARGE}), "review") == []


def test_a_new_type_that_spells_a_tools_action_is_no_review(repo):
    typed = "export type Action = { type: 'cart/add'; id: string } | { type: 'cart/clear' };"
    assert rules(play(repo, REDUCER, {"src/types.ts": typed}), "review") == []


def test_a_new_row_is_a_review_of_a_tool_that_spells_the_others(repo):
    files = app("return SIZES;", "SIZES", ROWS.replace("'s'", "'thing'"))
    assert rules(play(repo, files, {CART: LARGE}), "review") == ["code-changed"]


def test_a_new_setting_is_no_new_row(repo):
    settings = "export const HOW = { tone: 'plain', size: 2 };"
    files = app("keep(id, HOW);", "HOW", settings)
    assert rules(play(repo, files, {CART: ("2 }", "2, isPublic: true }")}), "review")
