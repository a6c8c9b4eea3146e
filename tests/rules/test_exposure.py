"""Copies of the tool list, and what else the app publishes to agents."""

import json

import pytest

from edge_sync import check


def tool(name, description, options="{}", result="'ok'"):
    members = f"name: '{name}', description: '{description}'"
    return f"document.modelContext.registerTool({{ {members}, execute: () => {result} }}, {options});\n"


def found(repo):
    return [(one.rule, one.file, one.line) for one in check(repo.root).findings]


def manifest(*names):
    return json.dumps({"tools": [{"name": name} for name in names]}, indent=1)


BEFORE = tool("list_trails", "List.") + tool("find_trails", "Find.") + tool("search", "Search.")
AFTER = tool("list_trails", "List.") + tool("search_walks", "Find.")


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("public/.well-known/webmcp", manifest("list_trails", "find_trails"), 7),
        ("public/llms.txt", "# Trails\n- `list_trails`\n- `find_trails`: by length\n", 3),
        ("src/routes/llms.txt/+server.ts", "export const GET = () => 'Call find_trails.';", 1),
        ("prompts/guide.md", "Start with find_trails.", 1),
        ("src/chat.js", "export const system = `You guide.\nUse find_trails first.`;", 2),
    ],
)
def test_a_copy_that_names_a_renamed_tool_is_reported(repo, path, text, line):
    assert found(repo.commit({"mcp.js": BEFORE, path: text})) == []
    assert found(repo.commit({"mcp.js": AFTER})) == [("stale-tool-list", path, line)]


def test_a_list_stays_stale_after_later_work_on_the_tools(repo):
    repo.commit({"mcp.js": BEFORE, "llms.txt": "list_trails, find_trails and plan_trails"})
    repo.commit({"mcp.js": AFTER}).commit({"mcp.js": AFTER + tool("rate_walk", "Rate.")})
    [finding] = check(repo.root).findings
    assert "of find_trails, which" in finding.message


def test_a_manifest_needs_no_history(repo):
    files = {"mcp.js": AFTER, ".well-known/webmcp.json": manifest("list_trails", "book")}
    assert found(repo.commit(files)) == [("stale-tool-list", ".well-known/webmcp.json", 7)]


@pytest.mark.parametrize(
    "files",
    [
        {"llms.txt": "You can search with list_trails."},
        {"llms.txt": "find_trails was renamed to search_walks."},
        {"llms.txt": "See /api/find_trails and list_trails."},
        {"llms.txt": "Our server has find_trails.", "server.js": "export const a = 'find_trails';"},
        {"CHANGELOG.md": "Added find_trails.", "app.js": "// see find_trails"},
        {".well-known/webmcp": manifest("of_another_app")},
        {".well-known/webmcp": '{"tools": [1'},
    ],
)
def test_what_is_no_stale_copy_is_silent(repo, files):
    assert found(repo.commit({"mcp.js": BEFORE, **files}).commit({"mcp.js": AFTER})) == []


@pytest.mark.parametrize(
    ("origin", "rules"),
    [
        ("*", ["invalid-origin"]),
        ("shop.test", ["invalid-origin"]),
        ("http://shop.test", ["invalid-origin"]),
        ("https://shop.test/admin", ["ignored-by-browser"]),
        ("https://shop.test/", []),
        ("http://a.localhost:3000", []),
        ("chrome-extension://abc", []),
    ],
)
def test_origins_are_judged_as_chromium_does(repo, origin, rules):
    script = f"const exposedTo = ['{origin}'];" + tool("ring", "Ring.", "{ exposedTo }")
    assert [one[0] for one in found(repo.commit({"mcp.js": script}))] == rules


LISTEN = "document.modelContext.addEventListener('{}', () => {{}});"
FORM = '<form toolname="go" tooldescription="Go." {}><label>A <input name="a" {}></label></form>'


@pytest.mark.parametrize(
    ("path", "text", "rules"),
    [
        ("app.js", LISTEN.format("toolschanged"), ["ignored-by-browser"]),
        ("app.js", LISTEN.format("toolschanged") + LISTEN.format("toolchange"), []),
        ("a.html", FORM.format("toolautosubmit", 'type="password"'), ["unattended-form"]),
        ("a.html", FORM.format("toolautosubmit", 'autocomplete="cc-number"'), ["unattended-form"]),
        ("a.html", FORM.format("", 'type="password"'), []),
        ("a.html", FORM.format("toolautosubmit", ""), []),
        ("app.js", tool("a", "Ring.\U000e0068\U000e0069"), ["hidden-text"]),
        ("app.js", tool("a", "Ring \U0001f3f4\U000e0067\U000e0062\U000e007f \u200d."), []),
    ],
)
def test_faults_that_other_linters_find_are_found(repo, path, text, rules):
    assert [one[0] for one in found(repo.commit({"mcp.js": AFTER, path: text}))] == rules
