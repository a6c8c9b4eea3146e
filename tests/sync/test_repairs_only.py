"""`generate` with no agent."""

import json
import subprocess
import sys

import pytest

from edge_sync import EdgeError, generate, undo
from edge_sync.sync import journal
from edge_sync.sync.journal import Journal, Swap
from edge_sync.workspace.app import open_app
from edge_sync.workspace.state import state_folder
from tests.scratch import Scratch
from tests.sync.samples import CART_ADD, CHECKOUT, rename_add_line


@pytest.fixture
def renamed(shop):
    return rename_add_line(shop)


def test_with_no_key_it_repairs_and_says_how_to_turn_an_agent_on(renamed):
    done = renamed.cli("generate")
    assert done.returncode == 0
    assert f"~ {CART_ADD} → cart.add (reversible)" in done.stdout
    assert "src/store/cart.ts:addItem" in done.stdout
    assert "ANTHROPIC_API_KEY" in done.stderr
    assert renamed.status() == [f" M {CART_ADD}"]
    assert f"~ {CART_ADD}" in renamed.cli("undo").stdout
    assert renamed.status() == []


def test_json_is_one_object_and_a_second_run_changes_nothing(renamed):
    first, second = (json.loads(renamed.cli("generate", "--format=json").stdout) for _ in range(2))
    (change,) = first["changes"]
    assert (change["action"], change["tool"], change["file"]) == ("changed", "cart.add", CART_ADD)
    assert (first["engine"], first["usage"], second["changes"]) == ("builtin", None, [])


def test_a_dry_run_prints_the_diff_and_writes_nothing(renamed):
    done = renamed.cli("generate", "--dry-run")
    assert "+import { addItem } from '../../store/cart';" in done.stdout
    assert renamed.status() == []
    assert not (renamed.root / ".git/edge-mcp").exists()


def test_the_diff_of_a_dry_run_applies_whatever_the_users_git_config(renamed):
    for setting in ("diff.noprefix=true", "color.ui=always", "diff.external=false"):
        renamed.git("config", *setting.split("="))
    renamed.commit({CART_ADD: renamed.read(CART_ADD).replace("\n", "\r\n").encode()})
    printed = subprocess.check_output(["edge-mcp", "generate", "--dry-run"], cwd=renamed.root)
    subprocess.run(["git", "apply"], cwd=renamed.root, input=printed, check=True)
    assert "const cart = addItem(productId, quantity);\r\n" in renamed.read(CART_ADD)


def test_a_merge_in_progress_is_left_as_it_is(shop):
    shop.git("checkout", "-q", "-b", "side")
    rename_add_line(shop).commit({"notes.txt": "theirs"}).git("checkout", "-q", "main")
    shop.commit({"notes.txt": "ours"})
    subprocess.run(["git", "merge", "side"], cwd=shop.root, capture_output=True)
    before = shop.status()
    assert "AA notes.txt" in before
    generate(shop.root)
    assert set(shop.status()) == {*before, f" M {CART_ADD}"}


def test_an_error_that_remains_is_exit_1(shop):
    result = generate(
        shop.replace(CART_ADD, "addLine", "addThing").commit().commit().root, since="HEAD"
    )
    assert (result.exit_code, result.findings[0].severity) == (1, "error")


def test_a_named_engine_with_no_credentials_cannot_run(renamed):
    done = renamed.cli("generate", "--engine", "anthropic")
    assert (done.returncode, done.stdout, renamed.status()) == (2, "", [])
    assert "ANTHROPIC_API_KEY" in done.stderr


def test_with_no_tools_and_no_agent_it_cannot_run(repo):
    with pytest.raises(EdgeError, match="no WebMCP tools"):
        generate(repo.commit({"src/a.ts": "export const a = 1;"}).root)


def test_a_misspelt_file_is_named(renamed):
    with pytest.raises(EdgeError, match="there is no src/edge-mcp/tols"):
        generate(renamed.root, files=["src/edge-mcp/tols"])


def test_only_the_named_file_is_repaired(renamed):
    assert generate(renamed.root, files=[CHECKOUT]).exit_code == 1
    assert renamed.status() == []
    assert generate(renamed.root, files=[CART_ADD]).exit_code == 0


def test_it_asks_which_app_where_several_have_tools(repo):
    for name in ("one", "two"):
        app = Scratch.shop(repo.root / name)
        (app.root / ".git").rename(repo.root.parent / name)
    with pytest.raises(EdgeError, match=r"\(one, two\); choose one with -C"):
        generate(repo.commit().root)
    assert generate(repo.root / "two").exit_code == 0


def test_a_repair_does_not_follow_code_into_what_is_withheld(renamed):
    result = generate(renamed.commit({"edge-mcp.toml": 'withhold = ["*:addItem"]'}).root)
    assert (result.exit_code, renamed.status()) == (1, [])


def test_it_first_takes_back_a_write_that_was_killed(renamed):
    whole = renamed.read(CART_ADD).encode()
    killed = Journal([Swap(CART_ADD, whole, b"half of a run")])
    journal.save(state_folder(open_app(renamed.root)) / "journal.json", killed)
    result = generate(renamed.write({CART_ADD: b"half of a run"}).root)
    assert any("taken back" in notice for notice in result.notices)
    assert renamed.read(CART_ADD) == whole.decode().replace("addLine", "addItem")


def test_two_runs_at_once_make_one_repair(renamed):
    command = ["edge-mcp", "generate"]
    runs = [subprocess.Popen(command, cwd=renamed.root, stdout=subprocess.DEVNULL) for _ in "12"]
    assert [run.wait() for run in runs] == [0, 0]
    assert renamed.status() == [f" M {CART_ADD}"]
    undo(renamed.root)
    assert renamed.status() == []


def test_with_nothing_to_repair_it_loads_nothing_heavy(shop):
    code = "import sys, edge_sync; edge_sync.generate('.'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=shop.root, text=True).split()
    assert not {"claude_agent_sdk", "anthropic", "asyncio", "filelock", "rich", "yaml"} & {*loaded}
