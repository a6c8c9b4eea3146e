"""The files that `init` writes, in Node, under hosts that are frozen, bare or broken."""

import json
import subprocess

import pytest

from edge_sync.repair.registrar import empty_registrar
from edge_sync.scaffold.setup import starter_files

POLYFILL = "node_modules/@w3c/webmcp-polyfill"
PRELUDE = """
const [seen, errors] = [[], []];
const fail = () => { throw new Error('no'); };
const tick = () => new Promise((resolve) => setTimeout(resolve));
const registerTool = (tool) => void seen.push(tool.name);
const trap = (holder, name) => Object.defineProperty(holder, name, { get: fail, set: fail });
const host = (modelContext) => (globalThis.document = { modelContext });
console.error = (...parts) => errors.push(parts.at(-1).message);
globalThis.window = globalThis;
"""
USE_A_RESOURCE = """
let [count, changed, heard] = [0, () => {}, []];
const stop = runtime.registerResource({ uri: 'u', name: 'n', get: () => count, subscribe(f) { changed = f; } });
const leave = runtime.subscribeResource('u', ({ value }) => heard.push(value));
runtime.setDebug(false);
count++; changed(); await tick();
const [listed, read] = [runtime.getResources().length, await runtime.readResource('u').catch(() => null)];
leave(); stop();
return { seen, heard, listed, read, errors };
"""


@pytest.fixture(params=["runtime.mjs", "script.cjs"])
def page(repo, request):
    """Run a script after the set-up has loaded. Node fails on an exception that nobody catches."""

    def run(before, script):
        main = f"""{PRELUDE} {before};
            const loaded = await import('./{request.param}');
            const runtime = loaded.setDebug ? loaded : globalThis.EdgeMCP;
            await import('./registrar.mjs');
            console.log(JSON.stringify(await (async () => {{ {script} }})()));"""
        tools = "[{ name: 'a', execute() {} }, { name: 'b', execute() {} }]"
        repo.write(
            {
                f"{POLYFILL}/package.json": '{"exports": {"./auto": "./auto.js"}}',
                f"{POLYFILL}/auto.js": "",
                "runtime.mjs": starter_files.shipped("runtime.js").encode(),
                "script.cjs": starter_files.script_runtime().encode(),
                "registrar.mjs": empty_registrar(False).replace("[]", tools).encode(),
                "main.mjs": main.encode(),
            }
        )
        done = subprocess.run(["node", "main.mjs"], cwd=repo.root, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize(
    "context",
    [
        "Object.freeze({ registerTool })",
        "Object.seal({ registerTool })",
        "{ registerTool }",
        "Object.create(Object.freeze({ registerTool }))",
        "Object.freeze(Object.assign(Object.create(null), { registerTool }))",
    ],
)
def test_tools_and_resources_work_on_a_context_with_only_register_tool(page, context):
    found = page(f"host({context})", USE_A_RESOURCE)
    assert found == {"seen": ["a", "b"], "heard": [1], "listed": 1, "read": 1, "errors": []}


@pytest.mark.parametrize(
    "before",
    [
        "host(Object.freeze({ registerTool: fail }))",
        "host(Object.freeze({ registerTool: async () => fail() }))",
        "host({ registerTool: fail })",
        "host(trap({}, 'registerTool'))",
        "host(new Proxy({}, { get: fail, set: fail, isExtensible: fail }))",
        "globalThis.document = trap({}, 'modelContext')",
        "host({ registerTool, addEventListener: fail, removeEventListener: fail, dispatchEvent: fail })",
        "host({})",
        "host('text')",
    ],
)
def test_a_broken_host_is_reported_in_the_console_and_the_page_goes_on(page, before):
    assert page(before, USE_A_RESOURCE)["errors"]


def test_a_page_with_no_context_is_quiet(page):
    found = page("host(undefined)", USE_A_RESOURCE)
    assert found == {"seen": [], "heard": [], "listed": 0, "read": None, "errors": []}


def test_a_broken_resource_or_subscriber_spoils_no_other(page):
    script = """
        let changed;
        const good = { name: 'n', get: () => 1 };
        runtime.registerResource(trap({}, 'uri'))();
        runtime.registerResource(trap({ ...good, uri: 'a' }, 'description'));
        runtime.registerResource({ ...good, uri: 'b', subscribe: () => fail })();
        runtime.registerResource({ ...good, uri: 'c', subscribe: fail });
        runtime.registerResource({ uri: 'd', get: fail, subscribe: (f) => f() });
        runtime.registerResource({ ...good, uri: 'e', subscribe(f) { changed = f; } });
        runtime.subscribeResource('e', async () => fail());
        changed(); await tick();
        return [runtime.getResources().map(({ uri }) => uri), errors.length];"""
    assert page("host(Object.freeze({ registerTool }))", script) == [["c", "d", "e"], 6]
