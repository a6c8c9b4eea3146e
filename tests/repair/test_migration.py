"""`generate --unsafe` moves an app off the calls that browsers have dropped."""

import json

import pytest

from edge_sync import check
from edge_sync.rules.run import analyse
from edge_sync.sync.gate import judge
from edge_sync.workspace.app import open_app
from tests.browser.web import type_errors

RING = "{ name: 'ring', description: 'Ring.', execute: () => 'rung' }"
OLD_TYPES = """
    interface Tool { name: string; description: string; execute(input: { n: number }): unknown }
    interface Navigator {
      modelContext?: {
        registerTool(tool: Tool): void;
        unregisterTool(name: string): void;
        provideContext(given: { tools: Tool[] }): void;
        clearContext(): void;
      };
    }
"""
OPTIONS = {
    "strict": True, "noUnusedLocals": True, "noUnusedParameters": True, "target": "es2020",
    "module": "esnext", "moduleResolution": "bundler", "types": [],
}  # fmt: skip


def dropped(repo):
    return [finding for finding in check(repo.root).findings if finding.rule == "dropped-api"]


def migrate(repo, files):
    assert dropped(repo.commit(files))
    done = repo.cli("generate", "--unsafe", "--only", "dropped-api", "--engine", "builtin")
    assert not dropped(repo), done.stdout
    return repo


def test_it_is_only_a_suggestion(repo):
    repo.commit({"mcp.js": f"navigator.modelContext.registerTool({RING});"})
    assert [finding.repair for finding in dropped(repo)] == ["suggested"]
    repo.cli("generate", "--engine", "builtin")
    assert repo.status() == []


def test_one_lookup_is_changed_in_place(repo):
    migrate(repo, {"mcp.js": f"const mc = navigator.modelContext;\nmc?.registerTool({RING});\n"})
    assert repo.read("mcp.js").startswith(
        "const mc = document.modelContext ?? navigator.modelContext;\nmc?.registerTool("
    )


def test_new_lines_are_written_as_the_file_is(repo):
    text = (
        '\ufeff"use client"\r\n\r\n/** Sets up. */\r\nexport function setUp(tools) {\r\n'
        "\tnavigator.modelContext?.provideContext({ tools })\r\n}\r\n"
    )
    migrate(repo, {"mcp.js": f"export const ring = {RING};", "app.js": text.encode()})
    new = repo.read("app.js")
    assert new.startswith('\ufeff"use client"\r\n\r\nlet toolController\r\n')
    assert "}\r\n\r\n/** Sets up. */\r\nexport function" in new
    assert "\n" not in new.replace("\r\n", "") and ";" not in new and "\n " not in new


def test_a_script_that_keeps_its_names_to_itself_still_does(repo):
    script = f"""
        (function () {{
          'use strict';
          navigator.modelContext.registerTool({RING});
          onoffline = () => navigator.modelContext.unregisterTool('ring');
        }})();
    """
    migrate(repo, {"mcp.js": script})
    assert repo.read("mcp.js").startswith("(function () {\n  'use strict';\n  const ")


def test_typescript_still_compiles_against_the_old_declarations(repo):
    files = {
        "tsconfig.json": json.dumps({"compilerOptions": OPTIONS}),
        ".gitignore": "node_modules",
        "old.d.ts": OLD_TYPES,
        "one.ts": """
            export function mount() {
              if (!navigator.modelContext) return;
              navigator.modelContext.registerTool({
                name: 'one', description: 'One.', execute: (input) => input.n,
              });
              return () => navigator.modelContext?.unregisterTool('one');
            }
        """,
        "sub/all.ts": """
            export function provide() {
              const mc = navigator.modelContext;
              if (typeof mc?.provideContext !== 'function') return;
              mc.provideContext({
                tools: [{ name: 'two', description: 'Two.', execute: ({ n }) => n }],
              });
              (mc as { clearContext(): void }).clearContext();
            }
        """,
    }
    assert type_errors(repo.write(files).root) == ""
    assert type_errors(migrate(repo, {}).root) == ""
    assert "from '../toolSignals';" in repo.read("sub/all.ts")


@pytest.mark.parametrize(
    ("start", "stop"),
    [
        ("registerTool(TOOL)", "unregisterTool('show')"),
        ("provideContext({ tools: [TOOL] })", "clearContext()"),
    ],
)
def test_a_migrated_effect_gets_no_finding_and_no_notice(repo, start, stop):
    tool = "{ name: 'show', description: 'Show.', execute: () => label(n) }"
    files = {
        "package.json": '{"dependencies": {"react": "*"}}',
        "label.js": "export const label = (n) => `${n} items`;",
        "Counter.jsx": f"""
            import {{ useEffect, useState }} from 'react';
            import {{ label }} from './label';
            export function Counter() {{
              const [n, setN] = useState(0);
              useEffect(() => {{
                if (!navigator.modelContext) return;
                navigator.modelContext.{start.replace("TOOL", tool)};
                return () => navigator.modelContext.{stop};
              }}, [n]);
              return <button onClick={{() => setN(n + 1)}} />;
            }}
        """,
    }
    result = check(migrate(repo, files).root)
    assert (result.tools, result.findings, result.notices) == (1, (), ())


@pytest.mark.parametrize(
    ("path", "opening"),
    [("A.vue", '<script setup lang="ts">'), ("A.svelte", "<script>"), ("a.html", "<script>")],
)
def test_markup_around_a_script_is_left_alone(repo, path, opening):
    script = f"""
  const mc = navigator.modelContext;
  mc.registerTool({RING});
  addEventListener('pagehide', () => mc.unregisterTool('ring'));
"""
    migrate(repo, {path: f"{opening}{script}</script>\n<p>navigator.modelContext</p>\n".encode()})
    assert repo.read(path).startswith(f"{opening}\n  ")
    assert repo.read(path).endswith("</script>\n<p>navigator.modelContext</p>\n")


@pytest.mark.parametrize(
    "script",
    [
        "navigator.modelContextTesting.listTools();",
        "export const drop = navigator.modelContext.unregisterTool; navigator.modelContext.unregisterTool('a');",
        "navigator.modelContext.provideContext({ tools: [] }).catch(report);",
        "const nav = navigator; nav.modelContext && nav.clipboard.writeText('');",
    ],
)
def test_nothing_is_changed_where_a_part_cannot_be(repo, script):
    repo.commit({"mcp.js": f"navigator.modelContext.registerTool({RING});", "app.js": script})
    assert all(one.repair is None and "app.js:1" in one.hint for one in dropped(repo))
    repo.cli("generate", "--unsafe", "--engine", "builtin")
    assert dropped(repo) and repo.status() == []


@pytest.mark.parametrize(
    ("path", "script"),
    [
        ("kit.js", "import { chat } from 'chat'; chat.clearContext(); document.modelContext;"),
        ("kit.js", "const kit = make(document.modelContext); kit.unregisterTool('ring');"),
        ("polyfill.js", "if (!navigator.modelContext) navigator.modelContext = make();"),
        ("kit.js", "export const of = (navigator) => navigator.modelContext;"),
        ("e2e/agent.js", "navigator.modelContext.clearContext();"),
    ],
)
def test_what_is_not_the_apps_use_of_the_browser_is_no_finding(repo, path, script):
    files = {"mcp.js": f"document.modelContext.registerTool({RING});", path: script}
    assert dropped(repo.commit(files)) == []


def test_a_package_beside_the_app_is_no_finding(repo):
    files = {
        "package.json": '{"workspaces": ["*"]}',
        "kit/package.json": '{"name": "kit", "main": "index.js"}',
        "kit/index.js": "export const clear = () => navigator.modelContext.clearContext();",
        "web/package.json": '{"dependencies": {"kit": "*"}}',
        "web/mcp.js": f"import 'kit'; document.modelContext.registerTool({RING});",
    }
    assert check(repo.commit(files).root / "web").findings == ()


def test_the_gate_lets_only_the_migration_into_a_file_of_the_app(repo):
    script = "export const price = 5;\nexport const mc = navigator.modelContext;\n"
    repo.commit({"mcp.js": f"document.modelContext.registerTool({RING});", "app.js": script})
    app = open_app(repo.root)
    moved = script.replace("= nav", "= document.modelContext ?? nav").encode()
    assert judge(analyse(app, app.tree), {"app.js": moved}).reasons == ()
    assert judge(analyse(app, app.tree), {"app.js": moved.replace(b"5", b"0")}).reasons
    assert judge(analyse(app, app.tree), {"app.js": None}).reasons
    repo.commit({"other.js": "export const tax = 1;"})
    app = open_app(repo.root)
    assert judge(analyse(app, app.tree), {"app.js": moved, "other.js": b""}).reasons


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (
            "annotations: { destructiveHint: true },",
            "{ destructiveHint: true, consequentialHint: true }",
        ),
        ("", "annotations: { consequentialHint: true }, execute"),
    ],
)
def test_a_missing_hint_is_added(repo, members, expected):
    execute = "execute: ({ id }) => fetch(`/api/notes/${id}`, { method: 'DELETE' })"
    tool = f"{{ name: 'drop', description: 'Drop.', {members} {execute} }}"
    repo.commit({"mcp.js": f"document.modelContext.registerTool({tool});"})
    repo.cli("generate", "--unsafe", "--engine", "builtin")
    assert expected in repo.read("mcp.js")


def test_no_hint_is_suggested_that_the_apps_own_type_would_refuse(repo):
    tool = RING.replace("execute", "annotations: { destructiveHint: true }, execute")
    types = "interface Hints { readOnlyHint?: boolean; destructiveHint?: boolean }"
    repo.commit({"mcp.ts": f"document.modelContext.registerTool({tool});", "webmcp.d.ts": types})
    assert [one.repair for one in check(repo.root).findings] == [None]
