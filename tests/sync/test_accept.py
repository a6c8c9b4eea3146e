"""`accept` ends today's reviews of a tool, for everyone who has the commit."""

import json
import shlex
import shutil

import pytest

from edge_sync import EdgeError, accept, check, generate
from tests.apps import findings, rules
from tests.model_server import finish
from tests.rules.histories import (
    CALL,
    CART,
    RENAME,
    TOOL,
    app,
    each,
    importing,
    pair,
    play,
    register,
)
from tests.rules.test_new_operation import COUPON, button
from tests.scratch import Scratch
from tests.sync.gate.judging import refusals
from tests.sync.notes_app import FILES, change_both

CHANGE = {CART: ("push", "unshift")}
BOTH = {CART: ("push", "unshift", "length = 0", "length = 1")}
FOLDER = ".edge-mcp/accepted"


def reviewed(repo):
    return sorted({f.tool or f.rule for f in findings(repo, "review")})


def records(repo):
    return sorted((repo.root / FOLDER).glob("*"))


def clone(repo, *options):
    target = repo.root.with_name("clone")
    shutil.rmtree(target, ignore_errors=True)
    repo.git("clone", "-q", *options, repo.root.as_uri(), str(target))
    return Scratch(target)


def everywhere(repo):
    return [reviewed(one) for one in (repo, clone(repo))] + [reviewed(clone(repo, "--depth=1"))]


def test_a_new_log_line_opens_nothing_again(repo):
    accept(play(repo, pair(), CHANGE).root, all=True)
    repo.commit().replace(CART, "return line;", "console.log(id); return line;")
    assert everywhere(repo.commit()) == [[]] * 3


def test_it_ends_the_reviews_of_one_tool_until_the_next_change(repo):
    play(repo, pair(), BOTH)
    result = accept(repo.root, ["cart.add"])
    assert ([one.name for one in result.accepted], result.open) == (["cart.add"], ("cart.clear",))
    assert [reviewed(repo), reviewed(repo.commit())] == [["cart.clear"]] * 2
    accept(repo.root, all=True)
    assert everywhere(repo.commit()) == [[]] * 3
    assert everywhere(repo.replace(CART, "unshift", "concat").commit()) == [["cart.add"]] * 3
    accept(repo.root, all=True)
    assert (everywhere(repo.commit()), len(records(repo))) == ([[]] * 3, 2)
    assert everywhere(repo.replace(CART, "concat", "push").commit()) == [["cart.add"]] * 3


def test_with_history_a_log_line_does_not_open_it_again(repo):
    accept(play(repo, app(), CHANGE).root, all=True)
    repo.commit().replace(CART, "return line;", "console.log(line); return line;")
    assert [reviewed(repo), reviewed(repo.commit())] == [[], []]


def test_uncommitted_changes_can_be_accepted(repo):
    play(repo, app()).replace(CART, "push", "unshift")
    accept(repo.root, ["cart.add"])
    assert (reviewed(repo), everywhere(repo.commit())) == ([], [[]] * 3)


def test_a_later_change_in_the_records_own_commit_is_not_accepted(repo):
    accept(play(repo, app(), CHANGE).root, all=True)
    assert everywhere(repo.replace(CART, "unshift", "concat").commit()) == [["cart.add"]] * 3
    accept(repo.root, all=True)
    assert everywhere(repo.commit()) == [[]] * 3


@pytest.mark.parametrize("way", ["merge", "rebase", "squash"])
@pytest.mark.parametrize("has_moved_on", [False, True])
def test_it_covers_only_what_the_branch_had(repo, way, has_moved_on):
    cart = "const MOST = 9;\n\n\n\nexport function addLine(id, n) { lines.push(id, n, MOST); }\n"
    play(repo, app(cart=cart)).git("checkout", "-q", "-b", "side")
    accept(repo.replace(CART, "push", "unshift").commit().root, all=True)
    repo.commit().git("checkout", "-q", "-")
    repo.replace(CART, "9", "5" if has_moved_on else "9").commit({"README.md": "Later."})
    if way == "squash":
        repo.git("merge", "-q", "--squash", "side")
        repo.commit()
    elif way == "rebase":
        repo.git("rebase", "-q", repo.git("branch", "--show-current"), "side")
    else:
        repo.git("merge", "-q", "--no-edit", "side")
    assert everywhere(repo) == [["cart.add"] * has_moved_on] * 3


def test_two_branches_that_are_first_to_accept_merge(repo):
    play(repo, pair(), BOTH).git("checkout", "-q", "-b", "side")
    accept(repo.root, ["cart.add"])
    repo.commit().git("checkout", "-q", "-")
    accept(repo.root, ["cart.clear"])
    repo.commit().git("merge", "-q", "--no-edit", "side")
    assert not reviewed(repo)


def test_it_never_ends_an_error(repo):
    play(repo, pair(), BOTH, {CART: RENAME})
    result = accept(repo.root, all=True)
    assert "errors cannot be accepted" in result.notices[0]
    assert rules(repo.commit()) == ["missing-symbol"]


def test_a_review_that_needs_no_history_stays_accepted_through_later_answers(repo):
    shout = "window.dispatchEvent(new CustomEvent('cart:opened'));"
    assert rules(play(repo, app(shout + CALL))) == ["lost-string"]
    accept(repo.root, all=True)
    accept(repo.commit().replace(CART, "push", "unshift").root, all=True)
    assert everywhere(repo.commit()) == [[]] * 3
    assert rules(repo.replace(TOOL, "opened", "shut")) == ["lost-string"]


@pytest.mark.parametrize("is_recent", [True, False])
def test_a_declined_proposal_stays_declined_however_it_changes(repo, is_recent):
    play(repo, app(), {"src/coupons.ts": COUPON, "src/Box.tsx": button()})
    first = repo.git("rev-parse", "HEAD^")
    if not is_recent:
        repo.replace(TOOL, "a thing", "one thing").commit()
    assert (rules(repo), rules(repo, since=first)) == (
        ["new-operation"] * is_recent,
        ["new-operation"],
    )
    accept(repo.root, ["src/coupons.ts:applyCoupon"])
    assert not rules(repo.replace("src/coupons.ts", "'coupon'", "'code'").commit(), since=first)


def test_each_name_gets_a_file_that_any_file_system_can_hold(repo):
    names = ["Add", "add", "../a/b", "con", "é" * 200]
    tools = importing("addLine") + "".join(register(CALL, name=name) for name in names)
    other = importing("addLine") + register(CALL, name="add")
    repo.commit(app() | {TOOL: tools, "src/other.ts": other}).replace(CART, "push", "unshift")
    accept(repo.root, ["src/other.ts:add"])
    assert [f.file for f in findings(repo, "review")] == [TOOL] * 5
    accept(repo.root, all=True)
    files = [path.name for path in records(repo)]
    assert (len({name.lower() for name in files}), reviewed(repo)) == (6, [])
    assert all(name.isascii() and len(name) < 60 for name in files)


OTHER_SHAPES = {
    "a component's script": {
        TOOL: None,
        "src/Cart.vue": f"<script setup lang='ts'>\n{app()[TOOL]}</script>\n<template><p/></template>",
    },
    "a computed name": {TOOL: app()[TOOL].replace("'cart.add'", "location.hash")},
    "a name like an option": {TOOL: app()[TOOL].replace("cart.add", "-add")},
}


@each(OTHER_SHAPES)
def test_the_hints_command_works_for(repo, case):
    play(repo, {path: text for path, text in (app() | case).items() if text}, CHANGE)
    [review] = findings(repo, "review")
    assert repo.cli(*shlex.split(review.hint.split("`")[-2])[1:]).returncode == 0
    assert everywhere(repo.commit()) == [[]] * 3
    assert all(everywhere(repo.replace(CART, "unshift", "concat").commit()))


def test_a_record_follows_its_tool_to_another_file(repo):
    accept(play(repo, app(), CHANGE).root, all=True)
    assert not reviewed(repo.commit().commit({TOOL: None, "src/agent.ts": repo.read(TOOL)}))
    accept(repo.replace(CART, "unshift", "concat").root, all=True)
    assert len(records(repo)) == 1


def test_a_stored_record_keeps_its_meaning_however_it_is_saved(repo):
    stored = {
        "version": 1,
        "name": "cart.add",
        "file": TOOL,
        "reviews": [],
        "definition": "10b9ac4eea3d823de8a2",
        "code": {"src/cart.ts:addLine": "ae8661c015"},
    }
    text = "\ufeff" + json.dumps(stored, indent="\t").replace("\n", "\r\n")
    assert not reviewed(repo.commit(app() | {f"{FOLDER}/add.json": text.encode()}))
    changed = repo.replace(CART, "push", "unshift").commit()
    assert reviewed(clone(changed, "--depth=1")) == ["cart.add"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("{", "is damaged"),
        ("[]", "is damaged"),
        ('{"version": 1, "name": 1, "file": "", "reviews": [], "definition": ""}', "is damaged"),
        ("<<<<<<< HEAD\n{}", "has a merge conflict"),
        ('{"version": 2}', "newer edge-mcp; upgrade"),
    ],
)
def test_a_record_that_cannot_be_read_is_named(repo, content, said):
    with pytest.raises(EdgeError, match=f"{FOLDER}/add.json .*{said}"):
        check(repo.commit(app() | {f"{FOLDER}/add.json": content}).root)


def test_nothing_is_written_for_a_wrong_name_or_where_git_would_ignore_it(repo):
    play(repo, app(), CHANGE)
    with pytest.raises(EdgeError, match=r"did you mean `cart\.add`"):
        accept(repo.root, ["cart.add", "cart.ad"])
    with pytest.raises(EdgeError, match="git ignores"):
        accept(repo.commit({".gitignore": ".edge-mcp\n"}).root, all=True)
    assert not records(repo)


def test_judged_shares_just_what_an_agent_said_holds(repo, agent):
    change_both(repo.commit(FILES)).commit()
    agent.script(finish(verdicts={"pin": "holds", "erase": "stale"}))
    generate(repo.root)
    assert (records(repo), reviewed(clone(repo))) == ([], ["erase", "pin"])
    assert accept(repo.root, judged=True).open == ("erase",)
    assert reviewed(clone(repo.commit())) == ["erase"]


def test_the_gate_refuses_a_record(repo):
    [one] = accept(play(repo, app(), CHANGE).root, all=True).accepted
    for path in (one.record, f"{FOLDER}/new.json"):
        assert "is not a tool file" in refusals(repo, {path: "{}"})
