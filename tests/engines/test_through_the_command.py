"""The engines as `edge-mcp generate` runs them."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from edge_sync.engines import ENGINES
from tests.model_server import COPILOT, delete, edit, fail, finish, hang, write
from tests.sync.samples import remove_the_wishlist

TOOLS = "src/edge-mcp/tools"
HALF_DONE = write(f"{TOOLS}/half.ts", "export const half = ")
NEW_TOOL = """\
import { listOrders } from '../../store/orders';

export const tool = {
  name: 'orders.count',
  description: 'Count the orders that the shopper has placed.',
  inputSchema: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true },
  execute: async () => ({ count: listOrders().length }),
};
"""


def processes_that_use(folder):
    """Whatever an engine starts works in the stage, which is below this folder."""
    found = []
    for cwd in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if cwd.readlink().is_relative_to(folder):
                found.append(cwd.parent.name)
    return found


def eventually(condition):
    deadline = time.monotonic() + 15
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def test_copilot_adds_changes_and_removes_a_tool_with_no_anthropic_key(shop, model):
    remove_the_wishlist(shop)
    model.script(
        write(f"{TOOLS}/orders-count.ts", NEW_TOOL),
        edit(f"{TOOLS}/cart-remove.ts", "Take a product", "Take one product"),
        delete(f"{TOOLS}/wishlist-add.ts"),
        finish({"orders.count": "shoppers ask how many"}),
    )
    env = model.env("copilot") | {"EDGE_MCP_ENGINE": ""}

    done = shop.cli("generate", "--engine", "copilot", "--full", "--format", "json", env=env)

    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert report["engine"] == "copilot"
    assert {change["tool"]: change["action"] for change in report["changes"]} == {
        "orders.count": "added",
        "cart.remove": "changed",
        "wishlist.add": "removed",
    }
    assert "shoppers ask how many" in done.stdout
    assert report["usage"]["input_tokens"] > 0
    assert "wishlist" not in shop.read(f"{TOOLS}/index.ts")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_failure_in_mid_edit_is_one_message_and_no_change(shop, model, engine):
    model.script(HALF_DONE, fail(400, message="out of credit"))
    done = shop.cli("generate", "--full", env=model.env(engine))
    assert (done.returncode, done.stdout, shop.status()) == (2, "", [])
    (message,) = (line for line in done.stderr.splitlines() if not line.startswith("note:"))
    assert "out of credit" in message


@pytest.mark.parametrize(
    ("env", "fix"),
    [
        ({"EDGE_MCP_COPILOT_BIN": "no-such-copilot"}, "npm install -g @github/copilot"),
        ({"EDGE_MCP_COPILOT_BIN": str(COPILOT)}, "run `copilot login`"),
        ({"EDGE_MCP_COPILOT_BIN": str(COPILOT), "GITHUB_TOKEN": "ghs_x"}, "Actions token"),
    ],
)
def test_a_copilot_that_cannot_start_gets_one_message_with_the_fix(shop, env, fix):
    done = shop.cli("generate", "--engine", "copilot", "--full", env=env)
    assert (done.returncode, shop.status()) == (2, [])
    (message,) = done.stderr.splitlines()
    assert fix in message


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=str)
def test_a_stopped_run_leaves_no_process_and_no_change(shop, model, tmp_path, engine, stop):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    model.script(HALF_DONE, hang())
    run = subprocess.Popen(
        ["edge-mcp", "generate", "--full"],
        cwd=shop.root,
        env={**os.environ, **model.env(engine), "TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        text=True,
        # A suite that runs in the background would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert model.hanging.wait(90)
        assert len(processes_that_use(temporary)) > 1
    finally:
        run.send_signal(stop)
        _, stderr = run.communicate(timeout=15)

    assert model.dropped.wait(15)
    assert eventually(lambda: not processes_that_use(temporary))
    assert shop.status() == []
    assert not list(temporary.glob("edge-mcp-engine-*"))
    if stop != signal.SIGKILL:
        message, _, patch = stderr.strip().partition("; the agent's work is saved in ")
        assert (run.returncode, message) == (2, "edge-mcp: interrupted; nothing was changed")
        assert "+export const half" in Path(patch).read_text()
