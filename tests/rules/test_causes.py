from tests.apps import findings
from tests.rules.histories import ADD, CART, CLEAR, TOOL, app, importing, pair, play, register

CAP = ("{ id, qty }", "{ id, qty: Math.min(qty, 9) }")
UNDO = ("lines.length = 0", "lines.length = 1")


def causes(repo):
    return {finding.tool: finding.cause for finding in findings(repo, "review")}


def test_the_tools_behind_one_change_share_its_cause(repo):
    tools = importing("addLine") + register("addLine(id, n);")
    tools += register("addLine(id, 2 * n);", name="cart.double")
    found = causes(play(repo, {CART: ADD, TOOL: tools}, {CART: CAP}))
    assert found["cart.add"] == found["cart.double"]


def test_unrelated_changes_in_one_commit_and_file_are_two_causes(repo):
    found = causes(play(repo, pair(), {CART: CAP + UNDO}))
    assert found["cart.add"] != found["cart.clear"]


def test_changes_that_bring_in_the_same_name_are_one_cause(repo):
    edit = ("lines.push(line);", "lines.push(line); saveCart();", "= 0;", "= 0; saveCart();")
    found = causes(play(repo, pair(), {CART: edit}))
    assert found["cart.add"] == found["cart.clear"]


def test_one_replacement_made_over_two_commits_is_one_cause(repo):
    cart = "export function addLine(id, qty) { saveLocal(id, qty); }\n"
    cart += "export function clearCart() { saveLocal(); }\n"
    steps = {CART: ("saveLocal(id", "saveRemote(id")}, {CART: ("saveLocal(", "saveRemote(")}
    found = causes(play(repo, pair() | {CART: cart}, *steps))
    assert found["cart.add"] == found["cart.clear"]


def test_a_common_line_that_comes_elsewhere_later_does_not_move_the_blame(repo):
    cart = "export function addLine(id, qty) {\n  keep(id, qty);\n}\n"
    guard = "  if (qty > 9)\n    return;\n  keep("
    play(repo, app(cart=cart), {CART: ("  keep(", guard)})
    capped = repo.git("rev-parse", "HEAD").strip()
    repo.commit({CART: repo.read(CART) + "export function later() {\n  return;\n}\n"})
    (finding,) = findings(repo, "review")
    assert finding.change.commit == capped


def test_a_tool_has_a_review_for_each_change_behind_it(repo):
    play(repo, pair("clearCart(); addLine(id, n);"), {CART: CAP}, {CART: UNDO})
    own = [one for one in findings(repo, "review") if one.tool == "cart.add"]
    assert sorted(one.evidence[0].symbol for one in own) == ["addLine", "clearCart"]
    assert own[0].cause != own[1].cause


def test_what_one_commit_does_behind_one_operation_is_one_cause(repo):
    cart = "const most = () => 9;\nconst fee = () => 1;\n"
    cart += "export const addLine = (id, n) => keep(id, most(), fee());\n"
    play(repo, pair() | {CART: cart + CLEAR}, {CART: ("9", "5", "=> 1", "=> 2")})
    (finding,) = findings(repo, "review")
    assert {place.symbol for place in finding.evidence} == {"most", "fee"}


def test_a_new_input_and_the_uis_use_of_it_are_one_cause(repo):
    cart = "export function addLine(id: string, line: { n: number }) { keep(id, line); }\n"
    ui = importing("addLine") + "export const onBuy = (id) => addLine(id, { n: 1 });"
    start = pair("addLine(id, { n });") | {CART: cart + CLEAR, "src/ui.ts": ui}
    play(
        repo,
        start,
        {CART: ("number }", "number; note?: string }")},
        {"src/ui.ts": ("1 }", "1, note: id }")},
    )
    found = findings(repo, "review")
    assert sorted(one.rule for one in found) == ["contract-changed", "usage-changed"]
    assert found[0].cause == found[1].cause


def test_a_cause_outlasts_a_commit_and_moved_lines(repo):
    first = causes(play(repo, pair()).replace(CART, *CAP))
    assert first
    assert causes(repo.commit()) == first
    assert causes(repo.commit({CART: "// Lines.\n\n" + repo.read(CART)})) == first


LINES = "export function addLine(id, qty) {\n  const most = 9;\n  keep(id, qty, most);\n}\n"


def test_a_review_names_its_commit_and_shows_the_lines_that_matter(repo):
    play(repo, pair() | {CART: LINES + CLEAR})
    repo.replace(CART, "  const most = 9;", "  console.log(id);\n  // Fewer.\n  const most = 5;")
    (finding,) = findings(repo, "review")
    assert finding.change.commit is None
    repo.git("commit", "-am", "Lower the limit")
    commit = repo.git("rev-parse", "HEAD").strip()
    repo.replace(CART, "const most = 5;", "const most=5").commit()
    (finding,) = findings(repo, "review")
    change = finding.change
    assert (change.commit, change.subject, change.file) == (commit, "Lower the limit", CART)
    assert change.lines == ("- const most = 9;", "+ const most=5")


def test_the_lines_of_a_change_are_masked(repo):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    play(repo, pair() | {CART: LINES + CLEAR}, {CART: ("= 9", f"= ask('{key}')")})
    (finding,) = findings(repo, "review")
    assert finding.change.lines[1] == "+ const most = ask('[edge-mcp:secret]');"


def test_an_error_names_the_commit_that_took_its_function_away(repo):
    play(repo, pair(), {CART: (ADD, "")})
    (finding,) = findings(repo, "error")
    assert finding.change.commit == repo.git("rev-parse", "HEAD").strip()
