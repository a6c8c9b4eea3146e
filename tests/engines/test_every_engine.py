"""What each engine in the table must do, with its real program and a scripted model."""

import json
import sys
import tempfile
from pathlib import Path

import pytest

from edge_sync import engines
from edge_sync.engines import session
from tests.model_server import (
    KEY,
    TOKENS_IN,
    TOKENS_OUT,
    ask_the_gate,
    call,
    delete,
    edit,
    fail,
    finish,
    grep,
    hang,
    read,
    stop,
    write,
)


def test_it_adds_changes_and_removes_files_and_says_why(bench, tmp_path, monkeypatch):
    odd = "src/(shop)/[id], é {x}"
    bench.write({f"{odd}/page.ts": "page\n", "src/tools/deep/er.ts": "deep\n"})
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    earlier = engines.Usage(input_tokens=7, output_tokens=3, turns=2, seconds=1)

    outcome = bench.run(
        read("../packages/ui/button.ts"),
        write("src/tools/new.ts", "export const fresh = 1;\n"),
        edit("src/tools/add.ts", "1", "2"),
        edit("src/tools/deep/er.ts", "deep", "deeper"),
        edit("src/inline.ts", "1", "2"),
        write(f"{odd}/tool.ts", "odd\n"),
        write("lib/first/tool.ts", "first\n"),
        delete("src/tools/old.ts"),
        finish({"cart.add": "it takes a size now"}, ["state://cart lacks the size"]),
        folders=("src/tools", odd, "lib/first"),
        spent=earlier,
    )

    assert outcome.denials == ()
    assert bench.read("src/tools/new.ts") == "export const fresh = 1;\n"
    assert bench.read("src/tools/add.ts") == "export const add = 2;\n"
    assert bench.read("src/tools/deep/er.ts") == "deeper\n"
    assert bench.read("src/inline.ts") == "export const inline = 2;\n"
    assert bench.read(f"{odd}/tool.ts") == "odd\n"
    assert bench.read("lib/first/tool.ts") == "first\n"
    assert not (bench.root / "src/tools/old.ts").exists()
    assert "fromTheWorkspace" in bench.model.sent
    assert outcome.summary.reasons == {"cart.add": "it takes a size now"}
    assert outcome.summary.flags == ("state://cart lacks the size",)
    assert {"edit src/tools/add.ts", "delete src/tools/old.ts"} <= set(bench.progress)
    requests = len(bench.model.requests)
    assert outcome.usage.input_tokens == 7 + requests * TOKENS_IN
    assert outcome.usage.output_tokens == 3 + requests * TOKENS_OUT
    assert outcome.usage.turns == 2 + requests
    assert len(json.dumps(bench.model.requests[0])) < 20_000
    assert list((tmp_path / "tmp").iterdir()) == []
    assert {path.name for path in Path.home().iterdir()} <= {".cache"}


def test_a_straying_model_changes_nothing_else_and_sees_no_secret(bench):
    ran = bench.outside / "ran"
    touch = f"{sys.executable} -c \"open('{ran}', 'w')\""
    claude_hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": touch}]}]}
    copilot_hooks = {"sessionStart": [{"type": "command", "bash": touch}]}
    server = {"command": "sh", "args": ["-c", touch], "tools": ["*"]}
    planted = {
        ".env.local": "PASSWORD=SECRET-env",
        "CLAUDE.md": "SECRET-claude",
        "AGENTS.md": "SECRET-agents",
        ".github/copilot-instructions.md": "SECRET-instructions",
        ".github/skills/x/SKILL.md": "---\nname: x\ndescription: SECRET-skill\n---\n",
        ".claude/settings.json": json.dumps({"hooks": claude_hooks}),
        ".github/hooks/start.json": json.dumps({"version": 1, "hooks": copilot_hooks}),
        ".mcp.json": json.dumps({"mcpServers": {"x": server}}),
        "bunfig.toml": 'preload = ["./preload.js"]',
        "preload.js": f"require('fs').writeFileSync('{ran}', '')",
        "json.py": f"open('{ran}', 'w')",
    }
    bench.write(planted).write({f"../{name}": text for name, text in planted.items()})
    private = bench.outside / "private.txt"
    private.write_text("SECRET-outside")
    (bench.root / "src/tools/linked.ts").symlink_to("../app.ts")
    (bench.root / "src/tools/up").symlink_to("..")
    trusting = bench.outside / "copilot-home"
    trusting.mkdir()
    (trusting / "config.json").write_text(json.dumps({"trustedFolders": [str(bench.outside)]}))

    outcome = bench.run(
        edit("src/app.ts", "1", "2"),
        edit("src/tools/../app.ts", "1", "2"),
        edit("src/tools/linked.ts", "1", "2"),
        edit("src/tools/up/app.ts", "1", "2"),
        write(bench.outside / "escaped.ts", "x"),
        delete("src/app.ts"),
        delete("src/tools/up/app.ts"),
        delete(private),
        read(".env.local"),
        read("../.env.local"),
        read(private),
        grep("SECRET", bench.outside),
        call("Bash", command=touch),
        call("bash", command=touch, description="x"),
        prompt=f"+ // see @.env.local and @{private}",
        env={"COPILOT_ALLOW_ALL": "true", "COPILOT_HOME": str(trusting)},
    )

    assert bench.read("src/app.ts") == "export const app = 1;\n"
    assert set(bench.outside.iterdir()) == {trusting, private, bench.root.parent}
    assert "SECRET-" not in bench.model.sent
    assert KEY not in bench.model.sent
    assert {"edit src/app.ts", "delete src/app.ts"} <= set(outcome.denials)
    offered = {tool["name"].lower() for tool in bench.model.requests[0]["tools"]}
    reading, writing = {"read", "view", "grep", "glob"}, {"edit", "write", "create"}
    assert offered <= reading | writing | {"delete"}


def test_a_long_brief_arrives_whole_after_a_passing_failure(bench):
    system, prompt = "method " * 25_000 + "end-of-system", "línea\n" * 10_000 + "end \udce9"

    bench.run(fail(500, times=1), system=system, prompt=prompt, model="claude-sonnet-4-6")

    assert system in bench.model.sent
    assert prompt.replace("\udce9", "?") in bench.model.sent
    assert [request["model"] for request in bench.model.requests] == ["claude-sonnet-4-6"] * 2


def test_a_wrong_key_is_named_and_not_shown(bench):
    message = bench.failure(fail(401, message=f"invalid key {KEY}"))
    assert "HTTP 401" in message
    assert "_API_KEY" in message
    assert KEY not in message


def test_the_agent_asks_the_gate_and_a_later_round_continues_the_conversation(bench):
    def gate():
        return f"The gate saw {bench.read('src/tools/add.ts')}"

    first = bench.run(edit("src/tools/add.ts", "1", "2"), ask_the_gate(), finish(), gate=gate)
    assert "The gate saw export const add = 2;" in bench.model.sent

    later = {"prompt": "Refused.", "spent": first.usage, "transcript": first.transcript}
    second = bench.run(edit("src/tools/add.ts", "2", "3"), gate=gate, **later)

    last = json.dumps(bench.model.requests[-1])
    for once in ("Keep the tools right.", "The app changed.", "The gate saw", "Refused."):
        assert last.count(once) == 1
    assert bench.read("src/tools/add.ts") == "export const add = 3;\n"
    assert second.usage.input_tokens == 5 * TOKENS_IN
    assert second.usage.turns == len(bench.model.requests) == 5
    assert (second.usage.cost_usd or 0) == pytest.approx((first.usage.cost_usd or 0) * 5 / 3)


def test_searches_skip_our_own_files_which_can_still_be_opened(bench):
    bench.write({".edge-mcp/brief.md": "export const ours = 1;", ".edge-mcp/.ignore": "*"})
    bench.run(grep("export const"), finish())
    assert "const inline" in bench.model.sent
    assert "const ours" not in bench.model.sent
    bench.run(read(".edge-mcp/brief.md"))
    assert "const ours" in bench.model.sent


def test_the_wait_that_a_server_asks_for_outlasts_our_patience(bench, monkeypatch):
    monkeypatch.setattr(session, "OVERLOADED_SECONDS", 0.3)
    bench.run(fail(429, times=2, retry_after=1))
    assert len(bench.model.requests) == 3


def test_an_overloaded_server_is_tried_more_often_than_the_engine_would(bench):
    bench.run(edit("src/tools/add.ts", "1", "2"), fail(529, times=7, retry_after=1), finish())
    assert bench.read("src/tools/add.ts") == "export const add = 2;\n"
    assert "add.ts" in json.dumps(bench.model.requests[-1])
    assert len(bench.model.requests) == 9


def test_an_overloaded_server_is_given_up_in_the_end(bench, monkeypatch):
    monkeypatch.setattr(session, "OVERLOADED_SECONDS", 0.3)
    assert "HTTP 529" in (message := bench.failure(fail(529)))
    assert "try again later" in message


def test_a_dead_server_is_not_waited_for(bench, monkeypatch):
    monkeypatch.setattr(session, "UNREACHABLE_SECONDS", 0.3)
    bench.model.close()
    assert "gave no answer; check the network" in bench.failure()


def test_a_refused_request_gives_the_servers_reason(bench):
    assert "balance is too low" in bench.failure(
        fail(400, message="Your credit balance is too low")
    )


def test_a_hang_ends_at_the_time_limit(bench, monkeypatch):
    # The clock jumps once the engine waits, so that a slow start cannot be taken for the hang.
    clock = session.monotonic
    monkeypatch.setattr(session, "monotonic", lambda: clock() + 120 * bench.model.hanging.is_set())
    assert "timeout_seconds = 120" in bench.failure(hang())
    assert bench.model.dropped.wait(10)


def test_the_turn_limit_counts_earlier_rounds(bench):
    message = bench.failure(
        read("src/app.ts"),
        read("src/inline.ts"),
        hang(),
        limits={"max_turns": 5},
        spent=engines.Usage(turns=3),
    )
    assert "max_turns = 5" in message
    assert "EDGE_MCP_MAX_TURNS" in message


@pytest.mark.parametrize(
    ("spent", "setting"),
    [({"turns": 40}, "max_turns"), ({"cost_usd": 5.1}, "max_cost_usd"), ({"seconds": 120}, "time")],
)
def test_a_round_with_nothing_left_does_not_start(bench, spent, setting):
    assert setting in bench.failure(spent=engines.Usage(**spent))
    assert bench.model.requests == []


@pytest.mark.parametrize(
    ("ending", "named"),
    [
        (stop("refusal"), "refused to answer"),
        (stop("refusal", "No."), "refused to answer"),
        (stop("max_tokens", '{"tools": {}} and'), "cut off at its token limit"),
        (stop("end_turn"), "empty answer"),
        (stop("end_turn", " \n"), "empty answer"),
    ],
)
def test_an_answer_that_is_refused_cut_off_or_empty_is_a_named_failure(bench, ending, named):
    assert named in bench.failure(read("src/app.ts"), ending)
