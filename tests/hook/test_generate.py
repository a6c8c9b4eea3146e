"""A marked commit, through to the real `generate`."""

import subprocess

from tests.model_server import edit, finish, model  # noqa: F401

MARKED = "Rename addLine [edge-mcp]"
TOOL = "src/edge-mcp/tools/cart-add.ts"
OTHER_TOOL = "src/edge-mcp/tools/orders-list.ts"


def commit(shop):
    done = subprocess.run(["git", "commit", "-qm", MARKED], cwd=shop.root, capture_output=True)
    assert done.returncode == 0
    return done.stderr.decode()


def test_drift_is_repaired_and_left_uncommitted_beside_other_work(shop):
    shop.cli("install-hook")
    for name in ("src/store/cart.ts", "src/ui/cart.ts"):
        shop.replace(name, "addLine", "addItem")
    shop.git("add", "-A")
    shop.replace(TOOL, "Add a product", "Put a product")
    assert "cart.add" in commit(shop)
    assert shop.status() == [f" M {TOOL}"]
    assert "addItem(productId" in shop.read(TOOL) and "Put a product" in shop.read(TOOL)
    assert shop.git("log", "-1", "--format=%s") == MARKED


def test_app_changes_are_reviewed_when_the_commit_also_edits_a_tool(shop, model, monkeypatch):  # noqa: F811
    shop.cli("install-hook")
    model.script(edit(TOOL, "minimum: 1,", "minimum: 2,"), finish()).use(monkeypatch)
    shop.replace("src/store/cart.ts", "quantity < 1", "quantity < 2")
    shop.replace(OTHER_TOOL, "description: '", "description: 'Newest first. ").git("add", "-A")
    commit(shop)
    assert "quantity < 2" in model.sent
    assert shop.status() == [f" M {TOOL}"]


def test_a_run_that_cannot_start_says_why_and_keeps_the_commit(shop):
    shop.cli("install-hook")
    shop.write({"edge-mcp.toml": "engin = 'builtin'"}).git("add", "-A")
    assert "did you mean `engine`?" in commit(shop)
    assert (shop.git("log", "-1", "--format=%s"), shop.status()) == (MARKED, [])
