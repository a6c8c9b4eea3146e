"""What `check` says of a descriptor is what Chromium does with it."""

import pytest

import edge_sync
from tests.browser import web

NAMED = "name: 'a', description: 'Does a thing.'"
WHOLE = f"{NAMED}, execute() {{}}"
SCHEMA = "{ type: 'object', properties: { id: { type: 'string' } } }"
ARGUMENTS = [
    f"{{ {WHOLE} }}",
    f"{{ {WHOLE}, inputSchema: {SCHEMA}, annotations: {{ readOnlyHint: true }} }}",
    f"{{ {WHOLE}, handler() {{}} }}",
    f"{{ {NAMED}, handler() {{}} }}",
    f"{{ {NAMED}, run() {{}} }}",
    f"{{ {NAMED} }}",
    f"{{ {NAMED}, execute: 'run' }}",
    "{ name: 'a', execute() {} }",
    "{ name: 'a', description: '', execute() {} }",
    "{ name: 'a', description: ' ', execute() {} }",
    "{ name: 'a b', description: 'Does a thing.', execute() {} }",
    f"{{ {WHOLE}, inputSchema: JSON.stringify({SCHEMA}) }}",
    f"{{ {WHOLE}, inputSchema: '{{}}' }}",
    f"{{ {WHOLE}, inputSchema: null }}",
    f"{{ {WHOLE}, inputSchema: undefined }}",
    f"{{ {WHOLE}, annotations: 'readOnly' }}",
    f"{{ {WHOLE}, annotations: null }}",
    f"{{ {WHOLE}, parameters: {SCHEMA} }}",
    f"{{ {WHOLE}, input_schema: {SCHEMA} }}",
    f"{{ {WHOLE}, parameters: {SCHEMA}, inputSchema: {SCHEMA} }}",
    f"{{ {WHOLE}, readOnlyHint: true }}",
    f"{{ {WHOLE}, consequentialHint: true }}",
    f"{{ {WHOLE}, readOnly: true, annotations: {{ readOnlyHint: true }} }}",
    "'a', { description: 'Does a thing.' }, () => 1",
    f"{{ {NAMED} }}, () => 1",
    f"{{ {WHOLE} }}, {{ signal: new AbortController() }}",
    f"{{ {WHOLE} }}, {{ signal: new AbortController().signal }}",
]


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with web.static_server(folder) as url, web.launch(True, folder) as browser:
        yield browser.new_page(), url


def registered(blank, calls):
    """The page's tools, or None if it rejects a call."""
    tab, url = blank
    tab.goto(url)
    return tab.evaluate(
        f"""async () => {{
          try {{ {calls} }} catch {{ return null; }}
          const tools = await document.modelContext.getTools();
          return tools.map((one) => ({{ schema: one.inputSchema, hints: one.annotations ?? {{}} }}));
        }}"""
    )


@pytest.mark.parametrize("arguments", ARGUMENTS)
def test_our_verdict_is_chromiums(blank, repo, arguments):
    call = f"await document.modelContext.registerTool({arguments});"
    seen = registered(blank, call)
    found = {one.rule for one in edge_sync.check(repo.commit({"a.mjs": call}).root).findings}
    assert ("invalid-descriptor" in found) == (seen is None)
    if seen:
        hints = {key for key, value in seen[0]["hints"].items() if value}
        assert set(edge_sync.list_tools(repo.root).tools[0].annotations) == hints
        assert ("ignored-hint" in found) == ("Hint" in arguments and not hints)
        assert ("invalid-schema" in found) == (SCHEMA in arguments and not seen[0]["schema"])


@pytest.mark.parametrize(
    ("options", "is_taken_back"), [("{ signal: stop.signal }", True), ("stop.signal", False)]
)
def test_a_second_registration_needs_the_first_to_be_aborted(blank, repo, options, is_taken_back):
    call = f"document.modelContext.registerTool({{ {WHOLE} }}, {options})"
    turn = f"{{ const stop = new AbortController(); await {call}; stop.abort(); }}"
    assert (registered(blank, turn * 2) is not None) == is_taken_back
    component = f"""import {{ useEffect, useState }} from 'react';
        export function Counter() {{
          const [n, setN] = useState(0);
          useEffect(() => {{
            const stop = new AbortController();
            {call};
            return () => stop.abort();
          }}, [n]);
          return <button onClick={{() => setN(n + 1)}} />;
        }}"""
    found = edge_sync.check(repo.commit({"Counter.jsx": component}).root).findings
    assert [one.rule for one in found] == ([] if is_taken_back else ["registered-again"])
