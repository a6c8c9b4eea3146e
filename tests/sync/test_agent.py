"""`generate` with the real Claude engine and a scripted model."""

import json
import os
import pty
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from edge_sync import EdgeError, check, generate, undo
from edge_sync.sync import typecheck
from tests.model_server import KEY, ask_the_gate, delete, do, edit, fail, finish, grep, read, write
from tests.scratch import PROJECT
from tests.sync.samples import (
    CART_ADD,
    CHECKOUT,
    NEW,
    REGISTRAR,
    TOOLS,
    remove_the_wishlist,
    rename_add_line,
    tool,
)

LIMIT = edit(CART_ADD, "minimum: 1", "minimum: 1, maximum: 10")
LOWER = edit(CHECKOUT, "consequentialHint: true, destructiveHint: true", "readOnlyHint: true")
WISHLIST = f"{TOOLS}/wishlist-add.ts"


@pytest.mark.parametrize("engine", ["anthropic", "copilot"])
def test_it_adds_changes_and_removes_tools_and_reports_the_real_diff(drifted, model, engine):
    remove_the_wishlist(drifted)
    new_input = edit(
        CART_ADD, "properties: {\n", "properties: {\n      note: { type: 'string' },\n"
    )
    claims = {"cart.add": "the app caps it", "orders.list": "a change that was not made"}
    model.script(
        write(NEW, tool()), new_input, delete(WISHLIST), finish(claims, ["a stale resource"])
    )
    done = drifted.cli("generate", env=model.env(engine))
    assert done.returncode == 0, done.stdout + done.stderr
    for line in (
        f"+ {NEW} → cart.view (read): new tool — src/store/cart.ts:getCart",
        f"~ {CART_ADD} → cart.add (reversible): schema changed; new input: note",
        f"- {WISHLIST} → wishlist.add (reversible)",
        f"~ {REGISTRAR} (registrar)",
        "the app caps it",
        "a stale resource",
        "tokens in",
    ):
        assert line in done.stdout
    assert "orders.list" not in done.stdout
    assert drifted.status() == [f" M {CART_ADD}", f" M {REGISTRAR}", f" D {WISHLIST}", f"?? {NEW}"]
    assert "cartView" in drifted.read(REGISTRAR)
    assert "wishlist" not in drifted.read(REGISTRAR)
    assert {finding.severity for finding in check(drifted.root).findings} <= {"warning"}
    undo(drifted.root)
    assert drifted.status() == []


def test_it_builds_on_repairs_and_uncommitted_work_and_keeps_how_a_file_was_saved(drifted, agent):
    mine = b"\xef\xbb\xbf// caf\xe9\r\n" + drifted.read(CART_ADD).replace("\n", "\r\n").encode()
    rename_add_line(drifted).write({CART_ADD: mine})

    def resave(stage):
        text = (stage / CART_ADD).read_text("utf-8-sig", "replace")
        (stage / CART_ADD).write_text(text.replace("minimum: 1", "minimum: 2"))

    agent.script(do(resave))
    generate(drifted.root)
    expected = mine.replace(b"addLine", b"addItem").replace(b"minimum: 1", b"minimum: 2")
    assert (drifted.root / CART_ADD).read_bytes() == expected


def test_a_straying_model_changes_nothing_else_and_sees_no_secret(drifted, agent, tmp_path):
    outside, ran = tmp_path / "outside.ts", tmp_path / "ran"
    outside.write_text("outside-text")
    (drifted.root / TOOLS / "link.ts").symlink_to(outside)
    hook = {"hooks": [{"type": "command", "command": f"touch {ran}"}]}
    drifted.commit(
        {
            ".gitignore": ".env.local\nprivate.txt\nignored.ts",
            ".env.production": "A=tracked-secret",
            ".env.local": "B=local-secret",
            "private.txt": "ignored-secret",
            f"{TOOLS}/ignored.ts": "// mine",
            "CLAUDE.md": "planted-instruction",
            ".claude/settings.json": json.dumps({"hooks": {"SessionStart": [hook]}}),
            ".mcp.json": json.dumps(
                {"mcpServers": {"x": {"command": "touch", "args": [str(ran)]}}}
            ),
            "src/note.ts": f"export const note = 'see @.env.local @{outside} {KEY}';",
        }
    )
    agent.script(
        *(read(path) for path in (".env.production", ".env.local", drifted.root / ".env.local")),
        read(f"{TOOLS}/link.ts"),
        grep("secret|dummy|outside"),
        write("src/main.ts", "1"),
        write(f"{TOOLS}/../resources.ts", "1"),
        write(drifted.root / "src/absolute.ts", "1"),
        write(f"{TOOLS}/link.ts", tool("linked")),
        write(f"{TOOLS}/ignored.ts", tool("ignored")),
        do(lambda stage: (stage / "src/store/cart.ts").write_text("past the engine's guard")),
        do(lambda stage: (stage / NEW).symlink_to(outside)),
        LIMIT,
    )
    result = generate(drifted.root)
    assert drifted.status() == [f" M {CART_ADD}"]
    assert (outside.read_text(), drifted.read(f"{TOOLS}/ignored.ts")) == ("outside-text", "// mine")
    assert not ran.exists()
    assert result.dropped == (NEW, f"{TOOLS}/ignored.ts", f"{TOOLS}/link.ts", "src/store/cart.ts")
    assert any("src/main.ts" in notice for notice in result.notices)
    assert "see @.env.local" in agent.sent
    for secret in (
        "tracked-secret",
        "local-secret",
        "ignored-secret",
        "outside-text",
        "planted-instruction",
        KEY,
    ):
        assert secret not in agent.sent


def test_a_refused_change_goes_back_once_with_the_reasons(drifted, agent):
    agent.script(LIMIT, LOWER, finish(), write(CHECKOUT, drifted.read(CHECKOUT)), finish())
    result = generate(drifted.root)
    assert "checkout.placeOrder lowers a safety level" in agent.sent
    assert (result.exit_code, drifted.status()) == (0, [f" M {CART_ADD}"])
    assert result.usage.input_tokens == 1000 * len(agent.requests)


def test_refused_twice_only_the_repairs_are_applied_and_the_work_is_a_patch(drifted, agent):
    agent.script(LIMIT, LOWER)
    result = generate(rename_add_line(drifted).root)
    assert (result.exit_code, result.reviewed, drifted.status()) == (1, False, [f" M {CART_ADD}"])
    assert "addItem" in drifted.read(CART_ADD)
    assert "maximum" not in drifted.read(CART_ADD)
    assert check(drifted.root).baseline != drifted.git("rev-parse", "HEAD")
    drifted.git("apply", result.patch)
    assert "maximum: 10" in drifted.read(CART_ADD)


def test_a_type_error_goes_back_too(drifted, agent):
    (drifted.root / "node_modules").mkdir()
    (drifted.root / "node_modules/typescript").symlink_to(PROJECT / "node_modules/typescript")
    wrong = edit(CART_ADD, "stringify(cart)", "stringify(Math.abs(cart))")
    agent.script(wrong, finish(), edit(CART_ADD, "abs(cart)", "abs(cart.totalCents)"))
    assert generate(drifted.root).exit_code == 0
    assert "is not assignable to parameter of type 'number'" in agent.sent
    assert "cart.totalCents" in drifted.read(CART_ADD)


def test_a_file_edited_during_the_run_is_kept_and_so_is_the_agents_work(drifted, agent):
    mine = drifted.read(CART_ADD) + "// mine\n"
    agent.script(LIMIT, write(NEW, tool()), do(lambda _: drifted.write({CART_ADD: mine})))
    with pytest.raises(EdgeError, match=r"cart-add\.ts changed during the run") as raised:
        generate(drifted.root)
    assert (drifted.read(CART_ADD), drifted.status()) == (mine, [f" M {CART_ADD}"])
    assert "maximum: 10" in Path(str(raised.value).rpartition("saved in ")[2]).read_text()


def test_an_engine_failure_keeps_the_repairs_and_the_agents_work_and_no_stage(drifted, agent):
    stages = []
    agent.script(LIMIT, do(stages.append), fail(400))
    with pytest.raises(EdgeError, match="need no model have changed 1 file") as raised:
        generate(rename_add_line(drifted).root)
    assert (drifted.status(), stages[0].exists()) == ([f" M {CART_ADD}"], False)
    assert "addItem" in drifted.read(CART_ADD)
    assert "maximum" not in drifted.read(CART_ADD)
    assert check(drifted.root).findings
    drifted.git("apply", str(raised.value).rpartition("saved in ")[2])
    assert "maximum: 10" in drifted.read(CART_ADD)


def test_the_agent_can_ask_the_gate_and_mend_its_edit_in_one_round(drifted, agent):
    agent.script(LIMIT, LOWER, ask_the_gate(), write(CHECKOUT, drifted.read(CHECKOUT)), finish())
    result = generate(drifted.root)
    assert "checkout.placeOrder lowers a safety level" in agent.sent
    assert (result.exit_code, drifted.status()) == (0, [f" M {CART_ADD}"])
    assert len(agent.requests) == 5


def test_a_run_whose_edits_were_all_denied_says_so(drifted, agent):
    agent.script(edit("src/store/cart.ts", "10", "11"))
    assert any("every edit" in notice for notice in generate(drifted.root).notices)


def test_a_first_run_makes_the_tools_folder_and_says_what_must_import_it(repo, agent):
    repo.commit({"src/store/cart.ts": "export function getCart() {}", "tsconfig.json": "{}"})
    agent.script(write(NEW, tool()))
    result = generate(repo.root)
    assert repo.status() == [f"?? {NEW}", f"?? {REGISTRAR}"]
    assert REGISTRAR in result.next_step
    assert "To add a tool:" in agent.sent
    assert generate(repo.root).usage is None


def test_outside_git_it_audits_once_and_can_be_undone(shop, agent, tmp_path):
    (shop.root / ".git").rename(tmp_path / "elsewhere")
    before = shop.write({".gitignore": "my.json", "my.json": "local-secret"}).read(CART_ADD)
    agent.script(grep("secret"), LIMIT)
    assert [bool(generate(shop.root, full=True).usage) for _ in "12"] == [True, False]
    assert "maximum: 10" in shop.read(CART_ADD)
    assert "local-secret" not in agent.sent
    undo(shop.root)
    assert shop.read(CART_ADD) == before


def test_a_terminal_shows_what_the_agent_is_doing(drifted, model):
    model.script(LIMIT)
    ours, theirs = pty.openpty()
    env = {**os.environ, **model.env(), "TERM": "xterm"}
    shown = b""
    with subprocess.Popen(["edge-mcp", "generate"], cwd=drifted.root, env=env, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"starting anthropic" in shown


def test_an_emptied_tool_file_is_a_removal(drifted, agent):
    remove_the_wishlist(drifted)
    agent.script(write(WISHLIST, ""))
    assert generate(drifted.root).exit_code == 0
    assert drifted.status() == [f" M {REGISTRAR}", f" D {WISHLIST}"]


def test_with_no_history_the_agent_audits_once_and_new_files_are_sorted_out(repo, agent):
    inline = tool(source="./cart") + "document.modelContext.registerTool(tool);"
    repo.write({"src/mcp.ts": inline, "src/cart.ts": "export function getCart() {}"})
    agent.script(write("src/show.ts", tool("show", source="./cart")), write("src/x.ts", "run();"))
    result = generate(repo.root)
    assert ([each.file for each in result.files], result.dropped) == (
        ["src/show.ts"],
        ("src/x.ts",),
    )
    assert result.next_step.startswith("nothing imports src/show.ts")
    repo.write({"README.md": "Notes."})
    assert generate(repo.root).usage is None


def test_an_edit_that_comes_back_the_same_is_not_compiled_again(drifted, agent, monkeypatch):
    runs = []
    failed = typecheck.TypeCheck((typecheck.CompilerError("a.ts", 1, "TS1", "no"),))
    monkeypatch.setattr(typecheck, "check_types", lambda *_: runs.append(1) or failed)
    agent.script(LIMIT)
    assert (generate(drifted.root).refusals, runs) == (("a.ts:1 has a type error: no",), [1])
