import pytest

import edge_sync
from edge_sync.report.listing import listing_text
from tests.apps import CART, UI, cart_app, findings, generate, rename, rules, tools

REGISTER = "document.modelContext.registerTool"
FETCHED = f"""
export async function start() {{
  const rows = await (await fetch('/tools')).json();
  for (const row of rows) {REGISTER}({{ ...row, execute: (input) => run(row.name, input) }});
}}
"""
TABLE = """
import { addLine, countLines } from '../cart';
const LABELS = { a: () => 'A' };
const HANDLERS = {
  'cart:add': (user, input) => addLine(input.id, 1),
  'cart:label': (user, input) => LABELS[input.id](),
  'cart:drop': (user, input) => fetch(`/api/lines/${input.id}`, { method: 'DELETE' }),
  'totals:count': () => countLines(),
};
function run(name, input) {
  const handler = HANDLERS[`${name}:${input.action}`];
  return handler(null, input);
}
"""


@pytest.mark.parametrize(
    "source",
    [
        FETCHED,
        f"fetch('/t').then((r) => r.json()).then((all) => all.forEach((t) => {REGISTER}(t)));",
        f"(window as any).TOOLS.forEach((tool) => {REGISTER}(tool));",
        f"import {{ search }} from 'some-widget'; {REGISTER}(search);",
        f"function offer(tool) {{ {REGISTER}(tool); }} offer(JSON.parse(text));",
        "import { withWebMcpTools as offer } from 'webmcp-nexus-sdk'; class Page {} offer(Page);",
        "import { useWebMCP } from 'usewebmcp'; import { t } from 'widget'; useWebMCP(t);",
    ],
)
def test_descriptors_from_outside_the_source_are_named_beside_the_other_tools(repo, source):
    cart_app(repo).write({"src/more.ts": source})
    listing, result = edge_sync.list_tools(repo.root), edge_sync.check(repo.root)
    assert listing.unread == result.unread == ("src/more.ts",)
    assert "is an unread registration" in result.notices[0]
    assert (result.exit_code(), result.exit_code(strict=True)) == (0, 1)


SCRIPT = f"`{REGISTER}({{ name: 'a', description: 'A.', execute: () => 1 }})`"
SERVER = """
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
const server = new McpServer({ name: 'webmcp-directory' });
server.registerTool('find', { description: 'Finds.' }, async () => ({ content: [] }));
"""


@pytest.mark.parametrize(
    ("source", "is_unread"),
    [
        (f"const A = () => <script dangerouslySetInnerHTML={{{{ __html: {SCRIPT} }}}} />;", True),
        (f"const code = {SCRIPT}; const A = () => <Script id='a'>{{code}}</Script>;", True),
        (f"const A = () => <p><script src='a.js' /><pre>{{{SCRIPT}}}</pre></p>;", False),
        (SERVER, False),
    ],
)
def test_a_text_that_the_page_runs_is_unread_but_not_a_sample_or_a_server(repo, source, is_unread):
    cart_app(repo).write({"src/more.tsx": source})
    assert edge_sync.check(repo.root).unread == (("src/more.tsx",) if is_unread else ())


def test_an_app_with_only_such_tools_is_not_said_to_have_none(repo):
    repo.commit({"src/start.ts": f"export function offer(tool) {{ {REGISTER}(tool); }}"})
    assert listing_text(edge_sync.list_tools(repo.root)).startswith("Unread")
    assert edge_sync.check(repo.root).unread == ("src/start.ts",)
    assert not generate(repo).edits


def test_a_new_action_is_an_edit_to_its_tool(repo):
    cart_app(repo).commit({"src/webmcp/start.ts": FETCHED + TABLE})
    wipe = "import { wipe } from '../wipe';\nconst LABELS"
    repo.replace("src/webmcp/start.ts", "const LABELS", wipe)
    repo.replace("src/webmcp/start.ts", "  'totals", "  'totals:wipe': () => wipe(),\n  'totals")
    repo.commit({"src/wipe.ts": "export function wipe() { localStorage.clear(); }"})
    assert rules(repo, "review") == []


def test_it_can_be_ignored(repo):
    repo.commit({"src/start.ts": FETCHED, "edge-mcp.toml": 'ignore = ["unread-registration"]'})
    assert edge_sync.check(repo.root).exit_code(strict=True) == 0


def test_a_wrapper_that_is_given_known_tools_is_read(repo):
    source = f"""
        const all = [];
        all.push({{ name: 'a', description: 'A.', inputSchema: {{}}, execute: () => 1 }});
        const safe = (tool) => ({{ ...tool, execute: (input) => tool.execute(input) }});
        all.map(safe).forEach((tool) => {REGISTER}(tool));"""
    listing = edge_sync.list_tools(repo.write({"src/a.ts": source}).root)
    assert ([tool.name for tool in listing.tools], listing.unread) == (["a"], ())


def table_app(repo, path, settings=""):
    files = {"src/cart.ts": CART, "src/ui.ts": UI, path: TABLE + FETCHED}
    return repo.commit({**files, "edge-mcp.toml": settings})


@pytest.mark.parametrize(
    ("path", "settings"),
    [("src/agent/run.ts", 'files = ["src/agent/*.ts"]'), ("src/webmcp/run.ts", "")],
)
def test_a_table_of_handlers_is_checked_and_repaired(repo, path, settings):
    assert list(tools(table_app(repo, path, settings))) == ["cart", "totals"]
    assert rules(repo) == []
    rename(repo, "addLine", "putLine", "src/cart.ts", "src/ui.ts").commit()
    assert [(one.rule, one.tool) for one in findings(repo)] == [("missing-symbol", "cart")]
    generate(repo)
    assert "putLine(input.id, 1)" in (repo.root / path).read_text()


def test_a_table_elsewhere_is_not_taken_for_tools(repo):
    assert tools(table_app(repo, "src/agent/run.ts")) == {}


def test_a_copy_that_catches_errors_is_no_second_tool(repo):
    register = f"""import {{ all }} from './tools';
        const safe = all.map((one) => ({{ ...one, execute: () => one.execute().catch(String) }}));
        safe.forEach((one) => {REGISTER}(one));"""
    listed = "export const all = [{ name: 'a', description: 'A.', inputSchema: {}, execute() {} }];"
    repo.write({"src/register.ts": register, "src/tools.ts": listed})
    assert [tool.file for tool in edge_sync.list_tools(repo.root).tools] == ["src/tools.ts"]


@pytest.mark.parametrize(
    ("parameters", "guard", "first", "second"),
    [
        ("{ word, undo }: Options", "undo", "{ word: 'a' }", "{ word: 'b', undo }"),
        ("{ word, undo }", "undo", "{ word: 'a' }", "{ word: 'b', ...more }"),
        ("word, undo", "undo", "'a'", "'b', undo"),
        ("word, fixed", "!fixed", "'a', true", "'b', false"),
    ],
)
def test_a_branch_that_its_arguments_rule_out_gives_no_tool(repo, parameters, guard, first, second):
    source = f"""type Options = {{ word: string; undo?: () => void }};
        function offer({parameters}) {{
          if ({guard})
            {REGISTER}({{ name: `undo_${{word}}`, description: 'Undoes.', execute() {{}} }});
        }}
        offer({first});
        offer({second});"""
    assert list(tools(repo.write({"src/a.ts": source}))) == ["undo_b"]
