import json

import pytest

from tests.apps import findings

MANIFEST = json.dumps({"dependencies": dict.fromkeys(("react", "vue", "svelte"), "*")})
HOOKS = "useCallback, useEffect, useEffectEvent, useMemo, useReducer, useRef, useState"


def tool(result="count"):
    return f"{{ name: 'a', description: 'Reads.', execute: () => {result} }}"


def register(result="1", options=""):
    return f"document.modelContext.registerTool({tool(result)}{options});"


def effect(result="count", listed=""):
    """With its cleanup."""
    return f"""useEffect(() => {{
      const stop = new AbortController();
      {register(result, ", { signal: stop.signal }")}
      return () => stop.abort();
    }}, [{listed}]);"""


def component(body, package="react"):
    return f"""import {{ {HOOKS} }} from '{package}';
    import {{ useLatest, useStore }} from 'some-hooks';
    import {{ useWebMCP }} from 'usewebmcp';
    export default function Counter({{ step }}) {{
      const [count, setCount] = useState(0);
      {body}
      return <button onClick={{() => setCount(count + step)}} />;
    }}"""


def vue(body):
    return f"""<script setup>
    import {{ onMounted, ref, watch, watchEffect }} from 'vue';
    const count = ref(0);
    {body}
    </script>
    <template><button @click="count++" /></template>"""


def svelte(body):
    return f"""<script>
    import {{ onMount }} from 'svelte';
    let count = $state(0);
    {body}
    </script>
    <button onclick={{() => count++}}>More</button>"""


def errors(repo, files):
    return [one.rule for one in findings(repo.commit({"package.json": MANIFEST, **files}), "error")]


def of_component(repo, body):
    return errors(repo, {"src/Counter.jsx": component(body)})


@pytest.mark.parametrize(
    "body",
    [
        effect(),
        effect(listed="setCount"),
        "const read = () => count;" + effect("read()"),
        "function read() { return { count }; }" + effect("read()"),
        "const twice = count * 2;" + effect("twice"),
        "const read = useCallback(() => count, []);" + effect("read()", "read"),
        f"const read = useCallback(() => count, []); useWebMCP({tool('read()')});",
        f"const one = useMemo(() => ({tool()}), []); useWebMCP(one);",
        f"const one = {tool()}; useEffect(() => {{ document.modelContext.registerTool(one); }}, []);",
        "const [n, send] = useReducer(reduce, 0); useStore(send);" + effect("n"),
    ],
)
def test_state_of_the_first_render_is_an_error(repo, body):
    assert of_component(repo, body) == ["stale-state"]


@pytest.mark.parametrize(
    "body",
    [
        effect(listed="count"),
        effect(listed="step"),
        effect("{ console.log(count); }"),
        effect("setCount((before) => before + 1)"),
        "const now = useRef(count); now.current = count;" + effect("now.current"),
        "const now = useRef(count); now.current = count;" + effect("now.current ?? count"),
        "const read = useLatest(() => count);" + effect("read()"),
        "const read = useEffectEvent(() => count);" + effect("read()"),
        "const read = useCallback(() => count, [count]);" + effect("read()", "read"),
        "const read = () => count;" + effect("read()", "read"),
        "const [store] = useState(() => new Map());" + effect("store.size"),
        "const store = useMemo(() => useStore(count), []);" + effect("store.get()"),
        f"useWebMCP({tool()});",
        f"useWebMCP({tool()}, []);",
        f"const one = useLatest({tool()}); useEffect(() => {{ useStore(one); }}, []);",
    ],
)
def test_state_that_is_kept_up_to_date_is_no_error(repo, body):
    assert of_component(repo, body) == []


def test_preact_is_read_as_react_is(repo):
    assert errors(repo, {"src/Counter.jsx": component(effect(), "preact/hooks")}) == ["stale-state"]


@pytest.mark.parametrize(
    "body",
    [
        f"useEffect(() => {{ {register()} }}, [count]);",
        f"useEffect(() => {{ if (!('modelContext' in document)) return; {register()} }});",
        register(),
        f"useEffect(() => {{ try {{ {register('count')} }} catch {{}} }}, [count]);",
        f"function offer() {{ {register()} }} useEffect(() => {{ offer(); }}, [count]);",
        effect("1", "count").replace("return () => stop.abort();", ""),
        f"""useEffect(() => {{
          const context = document.modelContext;
          if (context) [{tool("1")}].forEach((one) => context.registerTool(one));
        }}, [count]);""",
    ],
)
def test_a_registration_that_runs_again_is_an_error(repo, body):
    assert of_component(repo, body) == ["registered-again"]


@pytest.mark.parametrize(
    "body",
    [
        f"useEffect(() => {{ {register()} }}, []);",
        f"useEffect(() => {{ {register()} }}, [step]);",
        f"useEffect(() => {{ try {{ {register()} }} catch {{}} }}, [count]);",
        f"function offer() {{ {register()} }} useEffect(() => {{ window.done ??= offer(); }});",
        f"""useEffect(() => {{
          const fresh = [{tool("1")}].filter((one) => !seen.has(one.name));
          fresh.forEach((one) => document.modelContext.registerTool(one));
        }}, [count]);""",
        f"useEffect(() => {{ if (count === 1) {register()} }}, [count]);",
        f"const done = useRef(); useEffect(() => {{ if (done.current) return; {register()} }});",
        f"useEffect(() => {{ const off = {register()} return off; }}, [count]);",
        f"useEffect(() => {{ {register()} return () => context.unregisterTool('a'); }}, [count]);",
        f"useEffect(() => {{ {register('1', ', useStore()')} }}, [count]);",
    ],
)
def test_one_that_runs_once_or_is_taken_back_is_no_error(repo, body):
    assert of_component(repo, body) == []


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("<Counter />", []),
        ("{open && <Counter />}<a onClick={() => setOpen(true)} />", []),
        ("{open && <Counter />}<a onClick={() => setOpen(!open)} />", ["registered-again"]),
        ("<Route path='/a' element={<Counter />} /><Route path='/b' />", ["registered-again"]),
        ("<Route path='/' element={<Counter />}><Route path='a' /><Route path='b' /></Route>", []),
    ],
)
def test_a_registration_on_mounting_is_an_error_where_that_happens_again(repo, shown, expected):
    parent = f"""import {{ useState }} from 'react';
        import {{ Route, Routes }} from 'react-router';
        import Counter from './Counter';
        export function App() {{
          const [open, setOpen] = useState(false);
          return <Routes>{shown}</Routes>;
        }}"""
    child = component(f"useEffect(() => {{ {register()} }}, []);")
    assert errors(repo, {"src/App.jsx": parent, "src/Counter.jsx": child}) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"onMounted(() => {{ {register('count.value')} }});", []),
        (f"const now = count.value; {register('now')}", ["stale-state"]),
        (f"await load(); const now = count.value; {register('now')}", []),
        (f"const was = count.value; {register('(count.value = was)')}", []),
        (
            f"watchEffect(() => {{ const now = count.value; {register('now')} }});",
            ["registered-again"],
        ),
        (f"watchEffect(() => {{ {register('count.value')} }});", []),
        (f"watch(count, () => {{ {register()} }}, {{ immediate: true }});", ["registered-again"]),
        (f"watch(count, () => {{ {register()} }}, {{ once: true }});", []),
    ],
)
def test_vue(repo, body, expected):
    assert errors(repo, {"src/Counter.vue": vue(body)}) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"onMount(() => {{ {register('count')} }});", []),
        (f"const now = count; {register('now')}", ["stale-state"]),
        (f"const now = $derived(count); {register('now')}", []),
        (f"$effect(() => {{ const now = count; {register('now')} }});", ["registered-again"]),
        (f"$effect(() => {{ {register('count')} }});", []),
    ],
)
def test_svelte(repo, body, expected):
    assert errors(repo, {"src/Counter.svelte": svelte(body)}) == expected


@pytest.mark.parametrize(("name", "expected"), [("+page", ["registered-again"]), ("+layout", [])])
def test_a_page_is_mounted_again_and_a_layout_is_not(repo, name, expected):
    pages = {"src/routes/a/+page.svelte": "<p>A</p>", "src/routes/b/+page.svelte": "<p>B</p>"}
    source = svelte(f"onMount(() => {{ {register()} }});")
    assert errors(repo, {**pages, f"src/routes/{name}.svelte": source}) == expected


def test_hooks_that_need_no_import_count(repo):
    source = vue(f"watchEffect(() => {{ const now = count.value; {register('now')} }});")
    bare = source.replace("import { onMounted, ref, watch, watchEffect } from 'vue';", "")
    assert errors(repo, {"src/Counter.vue": bare}) == ["registered-again"]


def test_a_component_that_a_template_switches_is_mounted_again(repo):
    parent = """<script setup>import Counter from './Counter.vue';</script>
        <template><Counter v-if="open" /><a @click="open = !open" /></template>"""
    child = vue(f"onMounted(() => {{ {register()} }});")
    assert errors(repo, {"src/App.vue": parent, "src/Counter.vue": child}) == ["registered-again"]
