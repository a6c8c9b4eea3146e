"""A tool's reviews compare with the app as it was when someone last looked at that tool."""

import pytest

from edge_sync import generate
from tests.apps import TOOLS, findings
from tests.rules.histories import (
    CART,
    EXPRESS,
    FOLDER,
    INDEX,
    OBJECT,
    PARAMS,
    REDUCER,
    RENAME,
    SERVER,
    SIZE,
    SWAP,
    TOOL,
    app,
    each,
    pair,
    play,
    sized,
    swapped,
)

ADD, CLEAR = f"{TOOLS}/add.ts", f"{TOOLS}/clear.ts"
CHANGE = {CART: ("push", "unshift")}
REWORD = ("a thing", "a thing, really")
HELPERS = """
const shown = (text) => ({ text: 'Done: ' + text });
const LIMIT = { add: 'At most ten', clear: 'All of them' };
function add(id, n) { addLine(id, n); return shown(LIMIT.add); }
"""
HELPED = pair("add(id, n);", HELPERS)
HELPED[TOOL] = swapped(HELPED[TOOL], ("clearCart();", "clearCart(); return shown(LIMIT.clear);"))


def reviewed(repo, **options):
    return sorted({f.tool for f in findings(repo, "review", **options)})


def edited(repo, change):
    return repo.write({path: swapped(repo.read(path), pairs) for path, pairs in change.items()})


NO_LOOK = {
    "another tool": (FOLDER, {CLEAR: REWORD}),
    "another tool in the file": (pair(), {TOOL: ("clearCart();", "clearCart(); return 1;")}),
    "a helper that tools share": (HELPED, {TOOL: ("Done: ", "All done: ")}),
    "another tool's key of a table": (HELPED, {TOOL: ("All of them", "Every one")}),
    "the registrar": (FOLDER, {INDEX: ("[add, clear]", "[clear, add]")}),
    "formatting": (app(), {TOOL: ("'", '"', "addLine(id, n);", "addLine(\n id,\n n,\n)")}),
    "a comment": (app(), {TOOL: ("addLine(id", "/* Adds it. */ addLine(id")}),
    "a cast": (app(), {TOOL: ("addLine(id", "addLine(id as string")}),
    "a helper's name": (HELPED, {TOOL: ("add(id", "put(id")}),
}


@each(NO_LOOK)
def test_a_review_outlasts_an_edit_to(repo, case):
    start, edit = case
    edited(play(repo, start, CHANGE), edit)
    assert reviewed(repo) == ["cart.add"]
    assert reviewed(repo.commit().commit({"README.md": "Later."})) == ["cart.add"]


LOOK = {
    "its description": (FOLDER, {ADD: REWORD}),
    "an argument": (app(), {TOOL: ("addLine(id, n)", "addLine(id, n + 1)")}),
    "a guard": (app(), {TOOL: ("addLine(id, n)", "if (n) addLine(id, n)")}),
    "an input's type": (app(), {TOOL: ("'string'", "'integer'")}),
    "its own helper": (HELPED, {TOOL: ("{ addLine(id, n);", "{ addLine(id, n * 2);")}),
    "its own key of a table": (HELPED, {TOOL: ("At most ten", "At most two")}),
}


@each(LOOK)
def test_a_review_ends_with_an_edit_to(repo, case):
    start, edit = case
    edited(play(repo, start, CHANGE), edit)
    assert [reviewed(repo), reviewed(repo.commit())] == [[], []]
    assert reviewed(repo.replace(CART, "unshift", "concat").commit()) == ["cart.add"]


SAVE = "function save(id, n) { return db.insert(id, n); }\n"
SAVING = EXPRESS | {SERVER: EXPRESS[SERVER].replace("db.insert", "save") + SAVE}
JOIN = "function join(lines, line) { return lines.concat(line); }\n"
JOINING = REDUCER | {
    CART: REDUCER[CART].replace("[...state, action.line]", "join(state, action.line)") + JOIN
}
GATHER = (PARAMS, "{ id, qty }: { id: string; qty: number }")
REPAIRED = {
    "a name": (app(), {CART: RENAME}, CHANGE),
    "a method's name": (OBJECT, {CART: RENAME}, CHANGE),
    "the order of parameters": (app(), {CART: SWAP}, CHANGE),
    "gathered parameters": (app(), {CART: GATHER}, CHANGE),
    "an enum": (sized(SIZE), {CART: ("'l'", "'l' | 'xl'")}, {CART: ("keep", "drop")}),
    "a route": (SAVING, {SERVER: ("/cart", "/basket")}, {SERVER: ("insert", "upsert")}),
    "an action": (JOINING, {CART: ("cart/add", "cart/put")}, {CART: ("concat", "merge")}),
}


@each(REPAIRED)
@pytest.mark.parametrize("is_changed", [False, True])
def test_a_repair_leaves_open_just_what_it_did_not_follow(repo, case, is_changed):
    start, refactoring, change = case
    play(repo, start, *[change] * is_changed, refactoring)
    generate(repo.root, engine="builtin", unsafe=is_changed)
    assert repo.status()
    assert [reviewed(repo), reviewed(repo.commit())] == [["cart.add"] * is_changed] * 2


def test_a_review_follows_its_tool_from_file_to_file(repo):
    play(repo, app(), CHANGE)
    for old, new in ((TOOL, "src/agent.ts"), ("src/agent.ts", "src/mcp/cart.ts")):
        text = repo.read(old).replace("./cart", "../cart" if "mcp" in new else "./cart")
        assert reviewed(repo.write({old: None, new: text})) == ["cart.add"]
        assert reviewed(repo.commit()) == ["cart.add"]


def test_an_edit_before_a_move_still_counts(repo):
    play(repo, app(), CHANGE, {TOOL: REWORD})
    assert not reviewed(repo.commit({TOOL: None, "src/agent.ts": repo.read(TOOL)}))


def test_a_look_on_a_branch_has_not_seen_what_the_merge_brings(repo):
    play(repo, pair(head="") | {TOOL: pair()[TOOL].replace(");\ndoc", ");\n\n\n\ndoc")})
    repo.git("checkout", "-q", "-b", "side")
    edited(repo, {TOOL: ("addLine(id, n)", "addLine(id, n + 1)")}).commit()
    repo.git("checkout", "-q", "-")
    edited(repo, CHANGE | {TOOL: ("clearCart();", "clearCart(); return 1;")}).commit()
    repo.git("merge", "-q", "--no-edit", "side")
    assert reviewed(repo) == ["cart.add"]


def test_since_bounds_the_comparison_and_reopens_nothing(repo):
    play(repo, FOLDER, CHANGE, {CLEAR: REWORD})
    assert [reviewed(repo, since=ref) for ref in ("HEAD~2", "HEAD~1")] == [["cart.add"], []]
    assert not reviewed(edited(repo, {ADD: REWORD}).commit(), since="HEAD~3")


def test_a_review_shows_in_a_checkout_with_other_line_ends(repo):
    play(repo, app("addLine(id, n); return `Added.\nThanks.`;"), CHANGE)
    repo.git("config", "core.autocrlf", "true")
    repo.write({TOOL: None, CART: None}).git("checkout", "-q", ".")
    assert "\r\n" in repo.read(TOOL)
    assert reviewed(repo) == ["cart.add"]


def test_a_repaired_name_does_not_answer_for_positions_that_swapped_their_meaning(repo):
    start = app(cart="export function addLine(a, b) { lines.push({ id: a, qty: b }); }\n")
    play(repo, start, {CART: ("id: a, qty: b", "id: b, qty: a")}, {CART: RENAME})
    generate(repo.root, engine="builtin")
    assert [one.tool for one in findings(repo)] == ["cart.add"]
