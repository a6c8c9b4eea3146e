"""What is repaired unasked, what is only suggested, and what is not even that."""

import pytest

from tests.apps import TOOLS, findings, generate, rules, tools
from tests.rules.histories import (
    ADD,
    BUY,
    CART,
    CASE,
    CLEAR,
    DROP,
    EXPRESS,
    FOLDER,
    HANDLER,
    INDEX,
    NEXT,
    OBJECT,
    REDUCER,
    RENAME,
    ROUTE,
    SERVER,
    TOOL,
    UI,
    app,
    each,
    exporting,
    importing,
    pair,
    play,
    register,
)

EDIT = ("lines.push(line)", "lines.unshift(line)")
HELPED = app(cart="function keep(line) { lines.push(line); }\n" + ADD.replace("lines.push", "keep"))
SHELVES = "const kept = [];\nconst binned = [];\n" + ADD.replace("lines.push", "kept.push")


def mover(header, body="send({ source: from, target: to });"):
    return f"export function move({header}) {{ {body} }}\n"


def moving(header="from, to", call="move(id, n);", **body):
    return {"src/cart.js": mover(header, **body), TOOL: importing("move") + register(call)}


def now(header, **body):
    return {"src/cart.js": mover(header, **body)}


PRUNE = moving("id, dryRun", "move(id, true);", body="if (!dryRun) erase(id); return [id];")

SUGGESTED = {
    "a rename with an edit": (app() | {UI: BUY}, {CART: (*RENAME, *EDIT), UI: RENAME}),
    "a rename that makes it async": (app() | {UI: BUY}, {CART: ("function addLine", "async function addItem"), UI: RENAME}),
    "a rename with an edit to its helper": (HELPED, {CART: (*RENAME, "lines.push", "lines.unshift")}),
    "a rename that turns to other state": (app(cart=SHELVES) | {UI: BUY}, {CART: (*RENAME, "kept.push", "binned.push"), UI: RENAME}),
    "a moved file with an edit": (app(), {CART: None, "src/store/cart.ts": ADD.replace(*EDIT) + CLEAR}),
    "a moved route with an edit": (NEXT, {ROUTE: None, "app/api/basket/route.ts": NEXT[ROUTE].replace("insert", "erase")}),
    "a flag that is gone": (PRUNE, now("id", body="erase(id); return [id];")),
    "a swap with an edit": (moving(), now("to, from", body="send({ source: from, target: to, fast: true });")),
    "a gathering with another default": (
        moving("from, to = 1", "move(id);"),
        now("{ from, to = 2 }"),
    ),
    "a new tool file": (FOLDER, {f"{TOOLS}/wipe.ts": exporting("wipe", "clearCart", "cart.wipe")}),
    "another tool under a registered file's name": (
        FOLDER,
        {f"{TOOLS}/add.ts": exporting("wipe", "clearCart", "cart.wipe")},
    ),
}  # fmt: skip


@each(SUGGESTED)
def test_what_may_change_behaviour_waits_for_unsafe(repo, case):
    assert [f.repair for f in findings(play(repo, *case), "error")] == ["suggested"]
    careful = generate(repo)
    assert (careful.exit_code, careful.edits, repo.status()) == (1, {}, [])
    assert generate(repo, unsafe=True).edits
    assert rules(repo, "error") == []


SAFE = {
    "a rename of it and of its helper": ("addItem(id, n)", HELPED, {CART: (*RENAME, "keep", "store")}),
    "a rename with new local names": ("addItem(id, n)", app() | {UI: BUY}, {CART: (*RENAME, "const line", "const row", "(line)", "(row)", "n line;", "n row;"), UI: RENAME}),
    "a rename after an edit": ("addItem(id, n)", app(), {CART: EDIT}, {CART: RENAME}),
    "a swap": ("move(n, id)", moving(), now("to, from")),
    "a swap with new names": ("move(n, id)", moving(), now("to_, b", body="send({ source: b, target: to_ });")),
    "a swap, and later an edit": ("move(n, id)", moving(), now("to, from"), now("to, from", body="send({ source: from, target: to, fast: true });")),
    "a gathering that is read by key": (
        "move({ from: id, to: n })",
        moving(),
        now("options", body="send({ source: options.from, target: options.to });"),
    ),
    "a gathering that is unpacked first": (
        "move({ from: id, to: n })",
        moving(),
        now("options", body="const { from, to } = options; send({ source: from, target: to });"),
    ),
}  # fmt: skip


@each(SAFE)
def test_what_keeps_behaviour_is_repaired(repo, case):
    call, *history = case
    assert [f.repair for f in findings(play(repo, *history), "error")] == ["safe"]
    assert generate(repo).exit_code == 0
    assert call in repo.read(TOOL)


@pytest.mark.parametrize("more", ["", "count();"])
def test_parameters_that_only_traded_names_leave_the_call_alone(repo, more):
    play(repo, moving(), now("to, from", body=f"{more} send({{ source: to, target: from }});"))
    assert rules(repo, "error") == []
    assert not generate(repo, unsafe=True).edits


def test_a_tool_is_not_set_running_while_it_has_another_fault(repo):
    both = PRUNE | {CART.replace("cart", "log"): "export function note(text) { lines.push(text); }"}
    both[TOOL] = (
        importing("note", "./log") + importing("move") + register("note(id); move(id, true);")
    )
    play(repo, both, {"src/log.ts": ("note", "remark")}, now("id", body="erase(id); return [id];"))
    assert [f.repair for f in findings(repo, "error")] == ["suggested", "suggested"]
    assert not generate(repo).edits


def test_a_move_is_not_followed_where_it_hides_a_lost_flag(repo):
    moved = {"src/cart.js": None, "src/store/cart.js": PRUNE["src/cart.js"]}
    play(repo, PRUNE, moved, {"src/store/cart.js": (", dryRun", "", "if (!dryRun) ", "")})
    careful = generate(repo)
    assert not careful.edits
    assert [finding.repair for finding in careful.findings] == ["suggested"]


def test_the_import_of_a_deleted_tool_file_is_dropped_unasked(repo):
    assert generate(play(repo, FOLDER, {f"{TOOLS}/add.ts": None})).exit_code == 0
    assert "./add" not in repo.read(INDEX)


LINES = "export interface Line { label: string; count: number }\nexport function getLine(): Line { return load(); }\nexport function save(line) { send(line.label, line.count); }\n"


def counting(rest):
    body = f"const line = getLine(); const seen = line.count; {rest}"
    return app(body, "getLine, save", LINES), {CART: ("count", "amount")}


def test_a_field_that_is_both_read_and_sent_is_a_suggestion_for_both(repo):
    assert not generate(play(repo, *counting("save({ label: id, count: n });"))).edits
    generate(repo, unsafe=True)
    assert "line.amount; save({ label: id, amount: n });" in repo.read("src/tools.ts")


@pytest.mark.parametrize(
    "rest",
    [
        "return pick(line).count;",
        "const { count } = pick(line); return count;",
        "return pick(line)['count'];",
        "pick(line).count = 2;",
        "return 'count' in line;",
        "keep({ ...line, count: n });",
    ],
)
def test_a_field_is_not_renamed_while_a_use_cannot_be_followed(repo, rest):
    assert not generate(play(repo, *counting(rest)), unsafe=True).edits
    assert "missing-symbol" in rules(repo, "error")


def test_a_field_is_renamed_where_it_is_written_and_not_in_the_result(repo):
    play(repo, *counting("line.count += n; console.count(id); return { count: seen };"))
    assert generate(repo).exit_code == 0
    assert "line.amount; line.amount += n; console.count(id); return { count: seen }" in repo.read(
        TOOL
    )


def commented(text):
    return text, "".join(f"// {line}\n" for line in text.splitlines())


ONE_WORD = {path: text.replace("addLine", "put") for path, text in (pair() | {UI: BUY}).items()}
IN_A_PACKAGE = {"package.json": '{"dependencies": {"cart-kit": "1"}}'}

NOT_GONE = {
    "commented out by line": (pair(), {CART: commented(ADD)}),
    "commented out in a block": (pair(), {CART: (ADD, f"/*\n{ADD}*/\n")}),
    "a route that is commented out": (EXPRESS, {SERVER: commented(HANDLER)}),
    "a case that is commented out": (REDUCER, {CART: (CASE, f"/* {CASE} */")}),
    "still imported by the app": (pair() | {UI: BUY}, {CART: DROP}),
    "still imported under a one-word name": (ONE_WORD, {CART: CLEAR}),
    "still called as a method": (
        OBJECT | {UI: importing("cart") + "export const buy = (id) => cart.addLine(id, 1);"},
        {CART: "export const cart = {};"},
    ),
    "called from a package": (
        pair() | {UI: "import * as cart from './cart';\nexport const buy = (id) => cart.addLine(id, 1);"},
        {CART: DROP, UI: ("./cart", "cart-kit")},
    ),
    "passed on from a package": (pair(), {CART: (ADD, "export { addLine } from 'cart-kit';\n")}),
    "taken out as a package comes in": (pair() | {"package.json": "{}"}, {CART: DROP} | IN_A_PACKAGE),
    "rewritten under another name": (pair(), {CART: (ADD, "export const order = (key) => fetch(key);\n")}),
    "a route whose file is ignored now": (NEXT, {ROUTE: None, ".gitignore": "app/api/cart/\n"}),
}  # fmt: skip


@each(NOT_GONE)
def test_deleting_a_tool_is_not_even_suggested_while_its_code_may_be_there(repo, case):
    found = findings(play(repo, *case))
    assert {finding.repair for finding in found if finding.tool == "cart.add"} == {None}
    assert not generate(repo, unsafe=True).edits
    assert "cart.add" in tools(repo)


def test_a_function_that_moved_outside_a_sparse_checkout_is_not_gone(repo):
    play(repo, pair(), {CART: DROP, "lib/lines.ts": ADD})
    repo.git("sparse-checkout", "set", "src")
    assert not generate(repo, unsafe=True).edits
    assert [finding.repair for finding in findings(repo, "error")] == [None]


def test_only_narrows_the_repairs_to_a_tool_or_a_rule(repo):
    play(repo, FOLDER, {CART: (*RENAME, "clearCart", "emptyCart")})
    assert not generate(repo, only=["missing-module"]).edits
    assert list(generate(repo, only=["cart.add"]).edits) == [f"{TOOLS}/add.ts"]
    assert list(generate(repo, only=["missing-symbol"]).edits) == [f"{TOOLS}/clear.ts"]
