from tests.apps import findings, rules
from tests.rules.histories import BUY, CART, TOOL, UI, app, each, importing, play, register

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
