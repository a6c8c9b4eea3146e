import gc
import json

import pytest

import edge_sync
from edge_sync.syntax import parsing
from tests.apps import cart_app, rename, tool_file


def broken(repo):
    return rename(cart_app(repo), "addLine", "addItem", "src/cart.ts", "src/ui.ts")


def test_an_error_reads_like_a_compilers_and_nothing_is_written(repo):
    before = broken(repo).status()
    done = repo.cli("check")
    assert done.stdout.splitlines()[:4] == [
        "error[missing-symbol] cart.add calls addLine, which src/cart.ts no longer exports",
        "  --> src/tools.ts:8",
        "   | return addLine(id, n);",
        "   |        ^^^^^^^",
    ]
    assert "renamed to addItem" in done.stdout
    assert done.stdout.endswith("1 tool: 1 error\n")
    assert (done.returncode, repo.status()) == (1, before)


def test_json_is_one_object_of_the_contracts_shape(repo):
    done = broken(repo).cli("check", "--format", "json")
    (finding,) = json.loads(done.stdout)["findings"]
    place = {
        "rule": "missing-symbol",
        "severity": "error",
        "tool": "cart.add",
        "file": "src/tools.ts",
        "line": 8,
    }
    assert finding.items() >= place.items()
    assert "addLine" in finding["message"]
    assert (
        finding["evidence"][0].items()
        >= {"file": "src/cart.ts", "line": 3, "symbol": "addItem"}.items()
    )
    assert done.returncode == 1


def test_github_gets_an_annotation_on_the_line(repo):
    done = broken(repo).cli("check", "--format", "github")
    assert done.stdout.startswith(
        "::error file=src/tools.ts,line=8,title=edge-mcp error[missing-symbol]::cart.add calls addLine"
    )
    assert done.returncode == 1


def test_a_name_or_a_path_cannot_start_a_workflow_command(repo):
    repo.commit({"src/a,line=9.ts": tool_file("", "", name=r"x%0A\r\n::add-mask::y")})
    lines = repo.cli("check", "--format", "github").stdout.splitlines()
    assert lines[0].startswith("::error file=src/a%2Cline=9.ts,line=")
    assert "x%250A" in lines[0]
    assert all(line.startswith(("::error ", "::notice ")) for line in lines)


@pytest.mark.parametrize("command", ["check", "list"])
def test_a_name_is_neither_markup_nor_a_terminal_code(repo, command):
    repo.commit({"src/tools.ts": tool_file("", "", name=r"[/bold]\x1b[2J\n::add-mask::y")})
    done = repo.cli(command)
    assert "[/bold]" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert "\n::add-mask" not in done.stdout + done.stderr


def test_a_review_fails_only_a_strict_check(repo):
    assert cart_app(repo).cli("check", "--strict").returncode == 0
    repo.replace("src/cart.ts", "+ qty", "+ 2 * qty")
    done = repo.cli("check")
    assert (done.stdout.split()[0], done.returncode) == ("review[code-changed]", 0)
    assert repo.cli("check", "--strict").returncode == 1


@pytest.mark.parametrize("arguments", ["-C src check", "check -C src"])
def test_paths_are_relative_to_the_folder_wherever_it_is_named(repo, arguments):
    done = broken(repo).cli(*arguments.split(), "--format", "json")
    assert [finding["file"] for finding in json.loads(done.stdout)["findings"]] == ["tools.ts"]


def test_no_tools_is_exit_2_with_the_fix(repo):
    done = repo.commit({"src/app.ts": "export {};"}).cli("check")
    (message,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert "no WebMCP tools" in message
    assert "edge-mcp init" in message


@pytest.mark.parametrize("ref", ["nowhere", "--all"])
def test_since_must_name_a_commit(repo, ref):
    done = cart_app(repo).cli("check", f"--since={ref}")
    (message,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert f"--since {ref} names no commit" in message


def test_list_shows_each_tools_level_place_and_links(repo):
    peek = tool_file("", "return 1;", name="peek", more="  annotations: { readOnlyHint: true },\n")
    done = cart_app(repo).write({"src/view.ts": peek}).cli("list")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert [row[:3] + row[4:] for row in rows] == [
        ["TOOL", "LEVEL", "FILE", "LINKS"],
        ["cart.add", "unmarked", "src/tools.ts:3", "src/cart.ts:addLine"],
        ["peek", "read", "src/view.ts:3", "(not", "linked)"],
    ]
    assert (rows[0][3], rows[2][3]) == ("CONTRACT", "unknown")
    assert done.returncode == 0


def test_list_gives_json_of_the_contracts_shape(repo):
    (tool,) = json.loads(cart_app(repo).cli("list", "--format", "json").stdout)["tools"]
    about = {
        "name": "cart.add",
        "file": "src/tools.ts",
        "line": 3,
        "description": "Does a thing.",
        "annotations": {},
    }
    assert tool.items() >= about.items()
    assert tool["inputSchema"]["required"] == ["id", "n"]
    link = {"kind": "resolved", "file": "src/cart.ts", "line": 3, "symbol": "addLine"}
    assert tool["links"][0].items() >= link.items()


def test_a_second_check_in_one_process_parses_only_what_is_new_and_sees_it(repo, monkeypatch):
    assert edge_sync.check(cart_app(repo).root).findings == ()
    parsed, parse = [], parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda *given: parsed.append(given[0]) or parse(*given))
    repo.replace("src/cart.ts", "addLine", "addItem")
    assert [one.rule for one in edge_sync.check(repo.root).findings] == ["missing-symbol"]
    assert parsed.count("src/cart.ts") == 1 and "src/tools.ts" not in parsed
    repo.replace("src/cart.ts", "addItem", "addLine")
    assert edge_sync.check(repo.root).findings == ()


def test_the_api_leaves_the_callers_garbage_collector_as_it_was(repo):
    before = gc.get_threshold()
    with pytest.raises(edge_sync.EdgeError, match="no WebMCP tools"):
        edge_sync.check(repo.root)
    assert gc.get_threshold() == before
