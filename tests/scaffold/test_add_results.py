"""What an agent gets from a tool that `add` wrote, when the app's function makes a request."""

import json
import subprocess

import pytest

import edge_sync
from edge_sync.scaffold.adding.add import add_tool
from tests.scratch import PROJECT

TOKEN = "Bearer not-for-agents"
CLIENT = f"""
const headers = {{ Authorization: '{TOKEN}' }};
const [data, config] = [['milk'], {{ url: '/notes', headers }}];
const answers = {{
  settings: () => ({{ data, status: 200, headers: {{}}, config, request: {{ _header: headers.Authorization }} }}),
  ownJson: () => ({{ body: data, status: 200, headers: {{}}, toJSON: () => ({{ header: headers }}) }}),
  platform: () => Response.json(data),
  text: () => new Response('milk'),
  refused: () => new Response('{TOKEN}', {{ status: 401 }}),
  pair: () => ({{ data, request: new Request('https://app.invalid', config), response: Response.json(data) }}),
  caught: () => ({{ error: Object.assign(new Error('Too late'), {{ config, toJSON: () => config }}) }}),
  thrown() {{ throw Object.assign(new Error('Too late', {{ cause: config }}), {{ config }}); }},
  rejected() {{ throw {{ status: 422, response: {{ data: {{ name: 'is taken', config }} }} }}; }},
  thrownPlain() {{ throw {{ message: 'Too late', config }}; }},
  thrownBody() {{ throw {{ errors: ['is taken'], config }}; }},
}};
export const token = headers.Authorization;
export const get = async (kind) => answers[kind]();
"""
FUNCTIONS = """
import { get, token } from 'client';
export const untyped = (kind: string) => get(kind);
export async function narrowed(kind: string): Promise<{ data: string[] }> { return get(kind); }
export async function several(kind: string) { return { pages: await Promise.all([get(kind)]) }; }
export async function silent(kind: string) { await get(kind); }
export function wrapped(kind: string) { return { kind, sent: { requestHeaders: { token } } }; }
export function table(kind: string): unknown { return { headers: [kind], rows: [] }; }
export function count(kind: string): number { return kind.length; }
"""
RUN = """
const { runnerImport } = await import('vite');
const tools = {};
globalThis.document = { modelContext: { registerTool: (tool) => (tools[tool.name] = tool) } };
await runnerImport('./src/edge-mcp/tools/index.ts', { resolve: { alias: { client: '/src/client.js' } } });
const outcomes = [];
for (const [name, kind] of JSON.parse(process.argv[1])) {
  const given = tools[name].execute({ kind });
  const { content: [{ text }], isError } = await given;
  outcomes.push(isError ? [text, text.includes('Bearer')] : JSON.parse(text));
}
console.log(JSON.stringify(outcomes));
"""
OUTCOMES = {
    ("untyped", "settings"): ["milk"],
    ("untyped", "ownJson"): ["milk"],
    ("untyped", "platform"): ["milk"],
    ("untyped", "text"): "milk",
    ("untyped", "refused"): ["The server answered 401", False],
    ("untyped", "pair"): {"data": ["milk"], "request": {}, "response": {}},
    ("untyped", "caught"): {"error": "Too late"},
    ("untyped", "thrown"): ["Too late", False],
    ("untyped", "thrownPlain"): ["Too late", False],
    ("untyped", "thrownBody"): ['{"errors":["is taken"]}', False],
    ("untyped", "rejected"): ['422: {"name":"is taken"}', False],
    ("narrowed", "settings"): ["milk"],
    ("several", "settings"): {"pages": [["milk"]]},
    ("silent", "thrown"): ["Too late", False],
    ("wrapped", "a"): {"kind": "a", "sent": {}},
    ("table", "Name"): {"headers": ["Name"], "rows": []},
}


def test_the_agent_gets_data_and_messages_but_no_headers(shop):
    types = "declare module 'client' { export const token: string, get: (kind: string) => any }"
    shop.commit({"src/client.js": CLIENT, "src/client-types.d.ts": types, "src/api.ts": FUNCTIONS})
    for name in dict.fromkeys(name for name, _ in OUTCOMES):
        assert add_tool(f"src/api.ts:{name}", shop.root, name=name).files
    assert edge_sync.check(shop.root).findings == ()
    (shop.root / "node_modules").symlink_to(PROJECT / "node_modules")
    tsc = subprocess.run(["node_modules/.bin/tsc"], cwd=shop.root, capture_output=True, text=True)
    assert (tsc.stdout, tsc.returncode) == ("", 0)
    command = ["node", "--input-type=module", "-e", RUN, json.dumps(list(OUTCOMES))]
    printed = subprocess.check_output(command, cwd=shop.root, text=True)
    assert dict(zip(OUTCOMES, json.loads(printed), strict=True)) == OUTCOMES


@pytest.mark.parametrize("target", ["src/api.ts:count", "src/store/cart.ts:getCart"])
def test_a_result_that_is_known_to_be_data_needs_no_filter(shop, target):
    source = add_tool(target, shop.commit({"src/api.ts": FUNCTIONS}).root, name="new").source
    assert "JSON.stringify(result)" in source and "toJson" not in source


def test_a_type_too_large_to_read_is_filtered(shop):
    members = "; ".join(f"link{n}: Page" for n in range(200))
    shop.commit(
        {"src/a.ts": f"interface Page {{ {members} }}\nexport const top = (): Page => first;"}
    )
    assert "toJson" in add_tool("src/a.ts:top", shop.root).source
