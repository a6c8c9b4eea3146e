"""The official client drives the real server over stdio. A start takes seconds, so tests share."""

import asyncio
import json
import os
import subprocess
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from edge_sync import api
from edge_sync.commands.mcp.server import build_server
from tests.skills.stand_ins import on_github, serving, skill_files


@contextmanager
def connected(server):
    """Yields a plain function that calls a tool."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, read_timeout_seconds=60)) as client,
    ):
        yield lambda tool, **arguments: portal.call(client.call_tool, tool, arguments)


def over_stdio(folder, **env):
    return StdioServerParameters(
        command="edge-mcp", args=["mcp", "-C", str(folder)], env={**os.environ, **env}
    )


def answer(result):
    assert not result.is_error, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


def test_skills_are_found_and_loaded_whatever_the_catalog_does(repo):
    hub = on_github("acme/hub", skill_files({"phone": "Answer calls."}))
    public = on_github("acme/skills", skill_files({"ivr": "Route calls."}))
    repo.commit(skill_files({"dial": "Place calls."}, ".agents/skills"))
    commits = {"dial": repo, "phone": hub, "ivr": public}
    with (
        serving() as catalog,
        connected(
            over_stdio(repo.root, EDGE_MCP_SKILLS="acme/hub", SKILLS_API_URL=catalog.url)
        ) as call,
    ):
        catalog.offer({"ivr": "Route calls."})
        found = answer(call("find_skill", query="calls"))
        assert [candidate["skill"] for candidate in found["candidates"]] == list(commits)
        for candidate in found["candidates"]:
            source, skill = candidate["source"], candidate["skill"]
            loaded = call("use_skill", source=source, skill=skill, request_id=found["request_id"])
            text = loaded.content[0].text
            assert commits[skill].git("rev-parse", "HEAD") in text
            assert "unreviewed" in text and text.endswith("Do it well.\n")

        def notices():
            found = answer(call("find_skill", query="calls"))
            assert [candidate["skill"] for candidate in found["candidates"]] == ["dial", "phone"]
            return " ".join(found["notices"])

        catalog.search = "stall"
        assert "did not answer in time" in notices()
        catalog.search = (200, '{"skills": [], "count": 0}')
        assert notices() == ""
        catalog.search = (200, "<html>")
        assert "not a list of skills" in notices()
        catalog.search = (429, "")
        assert "limiting requests" in notices()
        catalog.stop()
        assert "cannot be reached" in notices()
    assert repo.status() == []


def test_tools_are_listed_and_checked_as_the_tree_is_at_the_call(shop):
    def cli(command):
        return json.loads(shop.cli(command, "--format", "json").stdout)

    with connected(over_stdio(shop.root)) as call:
        listing = answer(call("list_tools"))
        assert listing == cli("list") and "cart.add" in [tool["name"] for tool in listing["tools"]]
        assert answer(call("check_tools"))["findings"] == []
        assert answer(call("suggest_tools")) == cli("suggest")

        shop.replace("src/store/cart.ts", "function addLine", "function addItem")
        checked = answer(call("check_tools"))
        assert checked == cli("check")
        assert ("error", "cart.add") in [(f["severity"], f["tool"]) for f in checked["findings"]]


def test_all_are_read_only_and_idempotent_and_two_are_open_world(tmp_path):
    hints = {t.name: t.annotations for t in asyncio.run(build_server(tmp_path).list_tools())}
    assert all(hint.read_only_hint and hint.idempotent_hint for hint in hints.values())
    assert {name: hint.open_world_hint for name, hint in hints.items()} == {
        "find_skill": True,
        "use_skill": True,
        "check_tools": False,
        "get_brief": False,
        "check_edits": False,
        "list_tools": False,
        "suggest_tools": False,
    }


@pytest.mark.parametrize(
    ("tool", "arguments", "config", "reason"),
    [
        ("use_skill", {"source": "ext::true", "skill": "x"}, "", "is not a source"),
        ("find_skill", {"query": "calls"}, "catalogue = false", "did you mean `catalog`"),
        ("check_tools", {}, "", "tools"),
        ("list_tools", {}, "files = [", "not valid"),
    ],
)
def test_a_failure_is_one_line_that_says_to_carry_on(repo, tool, arguments, config, reason):
    with connected(build_server(repo.write({"edge-mcp.toml": config}).root)) as call:
        result = call(tool, **arguments)
    [line] = result.content[0].text.splitlines()
    assert result.is_error and reason in line.removeprefix(f"{tool} failed: ")
    assert line.endswith("Carry on with the task without it.") and "internal" not in line


def test_a_bug_also_says_to_carry_on(tmp_path, monkeypatch):
    monkeypatch.setattr(api, "check", lambda folder: 1 / 0)
    with connected(build_server(tmp_path)) as call:
        text = call("check_tools").content[0].text
    assert "internal error (ZeroDivisionError)" in text and "Carry on" in text


def test_stdout_is_protocol_alone_and_the_server_ends_with_its_input(shop):
    shop.commit({".env.local": "A=1"}).git("add", "-f", ".env.local")  # the CLI prints a notice
    client = {"name": "test", "version": "0"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "check_tools", "arguments": {}}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["edge-mcp", "mcp"], cwd=shop.root, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                reply = json.loads(server.stdout.readline())
                assert reply["id"] == message["id"]
        assert ".env.local is tracked" in reply["result"]["content"][0]["text"]
        assert server.communicate(timeout=60)[0] == ""
    assert server.returncode == 0
