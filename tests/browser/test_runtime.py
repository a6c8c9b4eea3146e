"""The runtime in real Chromium, with native WebMCP and with the polyfill."""

import json
import shutil
import subprocess

import pytest

from edge_sync.repair.registrar import empty_registrar
from edge_sync.scaffold.setup import starter_files
from tests.browser import web

IMPORT_MAP = json.dumps({"imports": {"@w3c/webmcp-polyfill/auto": "/polyfill.js"}})
PAGES = {
    "module.html": f"""<script type="importmap">{IMPORT_MAP}</script>
        <script type="module">import '/runtime.js';</script>""",
    "script.html": '<script src="/polyfill.js"></script><script src="/script.js"></script>',
}
# What each test's script can use.
PRELUDE = """
const context = document.modelContext;
const tick = () => new Promise((resolve) => setTimeout(resolve));
const tool = (name, more) => ({ name, description: 'A tool.', execute: () => ({ ok: 1 }), ...more });
const find = async (name) => (await context.getTools()).find((each) => each.name === name);
const failure = (promise) => promise.then(() => null, (error) => error.name);
const store = (value, uri = 'state://a') => {
  const listeners = new Set();
  const self = {
    uri, name: 'a', value, listeners,
    get: () => self.value,
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    async set(next) { self.value = next; listeners.forEach((listener) => listener()); await tick(); },
  };
  return self;
};
const pushes = [];
context?.addEventListener('resourceupdated', (event) => pushes.push(structuredClone(event.detail.value)));
const logged = [];
console.log = (format, ...parts) => logged.push(parts[2]);
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(web.POLYFILL, folder)
    scripts = {
        "runtime.js": starter_files.shipped("runtime.js"),
        "script.js": starter_files.script_runtime(),
    }
    for name, text in (PAGES | scripts).items():
        (folder / name).write_text(text, "utf-8")
    with web.static_server(folder) as url:
        yield url


@pytest.fixture
def run(tab, site):
    def run(script, page="module.html", origin=site):
        tab.goto(origin + page)
        return tab.evaluate(f"async () => {{ {PRELUDE} {script} }}")

    return run


def test_the_native_api_is_used_where_there_is_one(run, native):
    source = run("return String(ModelContext.prototype.executeTool)")
    assert ("[native code]" in source) == native


def test_the_module_and_the_script_tag_offer_the_same_helpers(run):
    exported = run("return Object.keys(await import('/runtime.js'))")
    script = """
        EdgeMCP.registerResource(store(7));
        return [Object.keys(EdgeMCP), await context.readResource('state://a'), typeof window.adapt,
                EdgeMCP.isBrowserEnvironment(), EdgeMCP.getModelContext() === context,
                EdgeMCP.getModelContextWithResources() === context];"""
    assert run(script, "script.html") == [exported, 7, "undefined", True, True, True]
    assert len(exported) == 8


def test_resources_are_listed_and_read_afresh(run):
    listed, reads, unknown = run("""
        let reads = 0;
        EdgeMCP.registerResource({ uri: 'u', name: 'n', description: 'd', mimeType: 'm', get: async () => ++reads });
        return [EdgeMCP.getResources(), [await context.readResource('u'), await EdgeMCP.readResource('u')],
                await failure(context.readResource('other'))];""")
    assert listed == [{"uri": "u", "name": "n", "description": "d", "mimeType": "m"}]
    assert reads == [1, 2]
    assert unknown == "NotFoundError"


def test_a_subscriber_hears_its_own_resource_until_it_stops(run):
    assert run("""
        const [a, b, heard] = [store(0), store(0, 'state://b'), []];
        const stop = EdgeMCP.subscribeResource('state://a', (update) => heard.push(update));
        [a, b].forEach(context.registerResource);
        await a.set(1); await b.set(2); stop(); await a.set(3);
        return [heard, pushes];""") == [[{"uri": "state://a", "value": 1}], [1, 2, 3]]


def test_a_push_equal_to_the_last_is_dropped(run):
    assert run("""
        const a = store(null);
        context.registerResource(a);
        await a.set({ n: 1 }); await a.set({ n: 1 });
        a.value.n = 2; await a.set(a.value);
        await a.set({ n: 1 });
        return pushes;""") == [{"n": 1}, {"n": 2}, {"n": 1}]


def test_a_change_that_json_would_hide_is_still_pushed(run):
    script = """
        const [a, cycle] = [store(null), {}];
        cycle.self = cycle;
        context.registerResource(a);
        const values = [new Set([1]), new Set([2]), new Map([[1, 2]]), 1n, 2n, cycle, cycle];
        for (const value of values) await a.set(value);
        return pushes.length;"""
    assert run(script) == 7


def test_a_slow_read_does_not_overwrite_a_later_one(run):
    assert run("""
        const a = store(null);
        context.registerResource(a);
        const slow = Promise.withResolvers();
        await a.set(slow.promise); await a.set('new');
        slow.resolve('old'); await tick();
        return pushes;""") == ["new"]


def test_a_failing_read_is_logged_and_does_not_reach_the_store(run):
    assert run("""
        const [a, errors] = [store(0), []];
        console.error = (...parts) => errors.push(parts.at(-1).message);
        context.registerResource({ ...a, get() { if (a.value === 1) throw new Error('no'); return a.value; } });
        await a.set(1); await a.set(2);
        return [errors, pushes];""") == [["no"], [2]]


def test_registering_a_uri_again_ends_the_old_subscription(run):
    assert run("""
        const [old, fresh] = [store('old'), store('fresh')];
        const unregisterOld = context.registerResource(old);
        context.registerResource(fresh);
        unregisterOld();
        await old.set('stale'); await fresh.set('live');
        return [old.listeners.size, pushes, context.getResources().length];""") == [0, ["live"], 1]


def test_registering_and_unregistering_announce_the_list(run):
    assert run("""
        const [a, sizes] = [store(0), []];
        context.addEventListener('resourcelistchanged', () => sizes.push(context.getResources().length));
        context.registerResource(a)();
        return [sizes, a.listeners.size];""") == [[1, 0], 0]


def test_a_resource_without_a_getter_is_refused_in_the_console(run):
    errors, listed = run("""
        const errors = [];
        console.error = (...parts) => errors.push(parts.at(-1).message);
        context.registerResource({ uri: 'u' })();
        return [errors, context.getResources()];""")
    assert "`get`" in errors[0] and listed == []


def test_the_dropped_hints_survive_and_destructive_implies_consequential(run):
    annotations, output, given = run("""
        const annotations = Object.freeze({ destructiveHint: true, idempotentHint: true });
        await context.registerTool(Object.freeze(tool('buy', { annotations })));
        const found = await find('buy');
        return [found.annotations, await context.executeTool(found, {}), annotations];""")
    assert annotations["destructiveHint"] and annotations["idempotentHint"]
    assert annotations["consequentialHint"] and not annotations["readOnlyHint"]
    assert json.loads(output) == {"ok": 1}
    assert "consequentialHint" not in given


def test_the_browser_itself_learns_that_a_destructive_tool_is_consequential(run):
    annotations = run("""
        await context.registerTool(tool('buy', { annotations: { destructiveHint: true } }));
        return (await ModelContext.prototype.getTools.call(context))[0].annotations;""")
    assert annotations["consequentialHint"] and "destructiveHint" not in annotations


def test_hints_belong_to_the_registration_that_holds_the_name(run):
    assert run("""
        const control = new AbortController();
        const hint = async () => (await find('x')).annotations?.idempotentHint ?? null;
        await context.registerTool(tool('x', { annotations: { idempotentHint: true } }), control);
        const twin = await failure(context.registerTool(tool('x', { annotations: { idempotentHint: false } })));
        const first = await hint();
        control.abort();
        await context.registerTool(tool('x'));
        return [twin, first, await hint()];""") == ["InvalidStateError", True, None]


def test_a_tool_may_be_an_instance_of_a_class(run):
    assert run("""
        class Greet {
          #name = 'greet';
          get name() { return this.#name; }
          get description() { return 'Greets.'; }
          execute({ who }) { return { who }; }
        }
        await context.registerTool(new Greet());
        return JSON.parse(await context.executeTool(await find('greet'), { who: 'you' }));""") == {
        "who": "you"
    }


def test_the_debug_log_narrates_tools_and_resources_only_while_it_is_on(run):
    assert run("""
        await context.registerTool(tool('bad', { execute() { throw new Error('no'); } }));
        EdgeMCP.setDebug(true);
        const [control, a] = [new AbortController(), store(0)];
        await context.registerTool(tool('x'), control);
        await context.executeTool(await find('x'), {});
        await failure(context.executeTool(await find('bad'), {}));
        control.abort();
        EdgeMCP.setDebug(false);
        await context.registerTool(tool('quiet'));
        globalThis.__EDGE_MCP_DEBUG__ = true;
        context.registerResource(a);
        context.subscribeResource(a.uri, () => {})();
        await a.set(1); await context.readResource(a.uri);
        return logged;""") == [
        'registered tool "x"',
        'tool "x" called, args:',
        'tool "x" responded:',
        'tool "bad" called, args:',
        'tool "bad" failed:',
        'unregistered tool "x"',
        'registered resource "state://a"',
        'resource "state://a": consumer subscribed',
        'resource "state://a": consumer unsubscribed',
        'resource "state://a" changed →',
        'resource "state://a" read →',
    ]


def test_a_second_copy_shares_the_first_ones_state(run):
    assert run("""
        EdgeMCP.registerResource(store(1));
        const second = await import('/runtime.js?again');
        for (const src of ['/script.js', '/script.js']) {
          await new Promise((onload) => document.head.append(Object.assign(document.createElement('script'), { src, onload })));
        }
        second.setDebug(true);
        await context.registerTool(tool('x'));
        return [[...logged], await second.readResource('state://a')];""") == [
        ['registered tool "x"'],
        1,
    ]


def test_a_page_that_is_not_secure_still_runs(run, site):
    script = """
        EdgeMCP.registerResource(store(1))();
        return [typeof context, EdgeMCP.getResources(), await failure(EdgeMCP.readResource('u'))];"""
    origin = site.replace("127.0.0.1", "insecure.test")
    assert run(script, origin=origin) == ["undefined", [], "NotFoundError"]


def test_on_a_server_it_does_nothing(repo):
    repo.write(
        {
            "runtime.mjs": starter_files.shipped("runtime.js").encode(),
            "script.cjs": starter_files.script_runtime().encode(),
            "registrar.mjs": empty_registrar(False).replace("[]", "[{}]").encode(),
            "main.mjs": """
                const before = new Set(Reflect.ownKeys(globalThis));
                const runtime = await import('./runtime.mjs');
                await Promise.all([import('./script.cjs'), import('./registrar.mjs')]);
                const never = () => process.exit(1);
                runtime.setDebug(true);
                runtime.registerResource({ uri: 'u', name: 'n', get: never, subscribe: never })();
                runtime.subscribeResource('u', never)();
                const added = Reflect.ownKeys(globalThis).filter((key) => !before.has(key)).map(String);
                const seen = [runtime.isBrowserEnvironment(), runtime.getModelContext(), runtime.getResources()];
                console.log(JSON.stringify([added, ...seen]));
                """,
        }
    )
    web.link_modules(repo.root)
    done = subprocess.run(["node", "main.mjs"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == [[], False, None, []]
