"""`verify` against small pages in real Chromium."""

import json
import re
import shutil
import socket
import sys
from types import SimpleNamespace

import pytest

from edge_sync import check
from edge_sync.browser import chromium
from edge_sync.browser.calls import parse, require_valid
from edge_sync.browser.verify import verify
from edge_sync.browser.visit import PageTool
from edge_sync.errors import EdgeError
from tests.browser import web
from tests.scratch import PROJECT

pytestmark = pytest.mark.usefixtures("offline_chromium")

PAGE = '<script src="polyfill.js"></script><script type="module" src="tools.js"></script>'
HELPERS = """
const READ = { readOnlyHint: true };
const add = (name, annotations, execute = () => 'ok', more = {}, options) =>
  document.modelContext.registerTool({ name, description: 'A tool.', annotations, execute, ...more }, options);
"""
NEEDS_ID = (
    "{ inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] } }"
)


@pytest.fixture
def serve(tmp_path):
    """Serves a page that runs this script, from a folder that is no part of the app."""
    folder = tmp_path / "site"
    folder.mkdir()
    shutil.copy(web.POLYFILL, folder)
    with web.static_server(folder) as url:

        def serve(script, page=PAGE):
            (folder / "index.html").write_text(page, "utf-8")
            (folder / "tools.js").write_text(HELPERS + script, "utf-8")
            return url

        yield serve


def found(result):
    return {(f.rule, f.severity, f.tool) for f in result.findings}


def message(result, tool):
    return " | ".join(f"{f.message} {f.hint}" for f in result.findings if f.tool == tool)


def descriptor(name, more=""):
    return (
        f"export const tool = {{ name: '{name}', description: 'A tool.', {more} execute() {{}} }};"
    )


def test_rejections_and_real_exceptions_are_reported(serve, repo, native):
    url = serve("""
        await add('twice', READ);
        add('twice', READ).catch(() => {});
        add('bad name', READ).catch(() => {});
        add('throws', READ, async () => undefined.total);
        add('throws.text', READ, () => { throw 'plain text'; });
        add('cyclic', READ, () => { const a = {}; a.a = a; return a; });
        add('refuses', READ, () => ({ isError: true, content: [{ type: 'text', text: 'Sign in' }] }));
        add('buy', { destructiveHint: true });
        const unmounted = new AbortController();
        add('remounted', READ, undefined, {}, unmounted).catch(() => {});
        unmounted.abort();
        add('remounted', READ);""")
    result = verify(url, repo.root, native=native)
    assert result.native == native
    assert found(result) == {
        ("registration-rejected", "error", "twice"),
        ("registration-rejected", "error", "bad name"),
        ("tool-throws", "error", "throws"),
        ("tool-throws", "error", "throws.text"),
        ("tool-throws", "error", "cyclic"),
        ("tool-returns-error", "warning", "refuses"),
        ("lost-confirmation", "warning", "buy"),
    }
    assert "TypeError: Cannot read properties of undefined" in message(result, "throws")
    assert "thrown in tools.js" in message(result, "throws")
    assert "plain text" in message(result, "throws.text")
    assert "InvalidStateError" in message(result, "twice")


def test_only_read_only_tools_without_input_and_named_ones_are_called(serve, repo, native):
    url = serve(f"""
        const ran = [];
        const note = (name) => (input) => {{ ran.push([name, input]); return ran; }};
        const never = () => {{ throw new Error('must not run'); }};
        await add('read', READ);
        const twin = "document.modelContext.registerTool({{ name: 'read', description: 'A frame.', execute: () => null.x }})";
        const srcdoc = `<script src="polyfill.js"></script><script>${{twin}}</script>`;
        document.body.append(Object.assign(document.createElement('iframe'), {{ srcdoc }}));
        add('lookup', READ, never, {NEEDS_ID});
        add('either', READ, never, {{ inputSchema: {{ anyOf: [{{ required: ['a'] }}, {{ required: ['b'] }}] }} }});
        add('remote', READ, never, {{ inputSchema: {{ $ref: location.origin + '/index.html' }} }});
        add('write', {{}}, never);
        add('mixed', {{ readOnlyHint: true, destructiveHint: true, consequentialHint: true }}, never);
        add('login', {{}}, (input) => (add('later', {{}}, note('later')), note('login')(input)), {NEEDS_ID});""")
    result = verify(url, repo.root, native=native, calls=[("login", {"id": "é"}), ("later", {})])
    assert result.findings == ()
    assert [call.tool for call in result.called] == ["login", "later", "read"]
    assert json.loads(result.called[1].output) == [["login", {"id": "é"}], ["later", {}]]
    assert result.called[2].output is None
    assert {skip.tool: skip.reason for skip in result.not_called} == {
        "lookup": "needs input",
        "either": "needs input",
        "remote": "its schema cannot be read",
        "write": "not read-only (reversible)",
        "mixed": "not read-only (confirm)",
    }


def test_the_page_is_compared_with_the_source(serve, repo):
    folder = "src/edge-mcp/tools"
    sizes = "inputSchema: {{ type: 'object', properties: {{ size: {{ enum: {} }} }} }},"
    tools = {
        "same": sizes.format("['s', 'm']"),
        "computed": sizes.format("loadSizes()"),
        "schema": sizes.format("['s', 'xl']"),
        "fewer": "inputSchema: { type: 'object', properties: {} },",
        "level": "annotations: { readOnlyHint: true },",
        "text": "",
        "absent": "",
    }
    imports = "".join(f"import {{ tool as {name} }} from './{name}';\n" for name in tools)
    loop = f"for (const t of [{', '.join(tools)}]) document.modelContext.registerTool(t);"
    repo.write({f"{folder}/{name}.ts": descriptor(name, more) for name, more in tools.items()})
    repo.write({f"{folder}/index.ts": imports + loop, f"{folder}/out.ts": descriptor("out")})
    url = serve(f"""
        for (const name of ['same', 'computed', 'schema', 'fewer']) add(name, {{}}, undefined, {{ {tools["same"]} }});
        add('level', {{}});
        add('text', {{}}, undefined, {{ description: 'An old text.' }});
        add('stranger', {{}});""")
    result = verify(url, repo.root, wait=0.5)
    assert found(result) == {
        ("differs-from-source", "error", "schema"),
        ("differs-from-source", "error", "fewer"),
        ("differs-from-source", "error", "level"),
        ("differs-from-source", "warning", "text"),
        ("not-in-page", "error", "absent"),
        ("not-in-page", "warning", "out"),
        ("not-in-source", "warning", "stranger"),
    }
    assert '`enum` of the input size is ["s", "m"]' in message(result, "schema")
    assert (result.findings[0].file, result.findings[0].line) == (f"{folder}/absent.ts", 1)


def test_a_late_tool_is_awaited_and_another_pages_tool_is_no_error(serve, repo):
    register = "\ndocument.modelContext.registerTool(tool);"
    repo.write({f"src/{name}.js": descriptor(name) + register for name in ("late", "elsewhere")})
    url = serve("add('early', {}); setTimeout(() => add('late', {}), 700);")
    repo.write({"edge-mcp.toml": 'ignore = ["not-in-source"]'})
    result = verify(url, repo.root, wait=1.5)
    assert result.tools == ("early", "late")
    assert found(result) == {("not-in-page", "warning", "elsewhere")}


def test_a_tool_may_navigate(serve, repo):
    url = serve("""
        add('a.leave', READ, () => { location.href = '/index.html'; return new Promise(() => {}); });
        add('b.after', READ);""")
    result = verify(url, repo.root)
    assert result.findings == ()
    assert [call.status for call in result.called] == ["navigated", "returned"]


def test_a_tool_that_freezes_the_page_ends_the_calls(serve, repo):
    url = serve("add('b.freeze', READ, () => { for (;;); }); add('c.after', READ);")
    result = verify(url, repo.root, timeout=0.3)
    assert found(result) == {("tool-hangs", "error", "b.freeze")}
    assert [(s.tool, s.reason) for s in result.not_called] == [("c.after", "another tool hung")]


def test_an_older_api_that_takes_text_is_called_once(serve, repo):
    page = """<script>
        const tools = [];
        Object.defineProperty(navigator, 'modelContext', { value: {
          registerTool(tool) { tools.push(tool); },
          getTools: async () => tools.map((t) => ({ ...t, inputSchema: '{"type":"object"}' })),
          executeTool: async ({ execute }, text) => execute(JSON.parse(text)),
        } });
        let runs = 0;
        navigator.modelContext.registerTool({ name: 'old', description: 'Old.', execute: ({ n }) => `${n} ${++runs}` });
        </script>"""
    result = verify(serve("", page), repo.root, native=False, calls=[("old", {"n": 5})])
    assert (result.findings, result.called[0].output) == ((), "5 1")


def test_the_command_prints_checks_shape_and_no_secret(serve, repo):
    url = serve(
        "add('leaks', READ, () => { throw new Error('key dummy-key-123 \\ud83d'); }); add('w', {});"
    )
    address = url.replace("http://", "user:hunter2@") + "?token=abc"
    done = repo.cli(
        "verify", address, "--format", "json", env={"ANTHROPIC_API_KEY": "dummy-key-123"}
    )
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert report["findings"][0].items() >= {
        "rule": "tool-throws", "severity": "error", "tool": "leaks", "file": url, "line": 0,
    }.items()  # fmt: skip
    assert report["notCalled"] == [{"tool": "w", "reason": "not read-only (reversible)"}]
    assert "were not compared" in done.stderr
    assert not re.search("dummy-key|hunter2|token=", done.stdout + done.stderr)


def test_a_wrong_call_is_a_usage_error(serve, repo):
    with pytest.raises(EdgeError, match="did you mean `lookup`"):
        verify(serve("add('lookup', READ);"), repo.root, calls=[("lokup", {})])
    page = SimpleNamespace(
        tools={"a": PageTool("a", "A.", {"required": ["id"]}, {}, {})}, refusals=[]
    )
    with pytest.raises(EdgeError, match=r'does not fit.*"id" is a required'):
        require_valid([("a", {"id": 1}), ("a", {})], page, set())


def test_a_page_without_tools_is_not_a_pass(serve, repo):
    with pytest.raises(EdgeError, match=r"registers no tools.*ReferenceError: oops"):
        verify(serve("oops();"), repo.root, wait=0.2)


def test_an_address_that_is_not_a_secure_page_is_named(serve, repo):
    url = serve("")
    with pytest.raises(EdgeError, match="answered 404"):
        verify(url + "nowhere", repo.root)
    with pytest.raises(EdgeError, match="not a secure context"):
        verify(url.replace("127.0.0.1", "insecure.test"), repo.root, wait=0)


def test_a_server_that_is_down_is_named(repo):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(EdgeError, match=r"ERR_CONNECTION_REFUSED.*start the app"):
            verify(f"127.0.0.1:{unused.getsockname()[1]}", repo.root)


@pytest.mark.parametrize("url", ["", "file:///index.html", "http://", "http://[", "localhost:port"])
def test_only_web_addresses_are_opened(repo, url):
    with pytest.raises(EdgeError, match="not a web address"):
        verify(url, repo.root)


def test_check_accepts_verifys_rules_in_the_ignore_list(shop):
    manual = (PROJECT / "docs/verify.md").read_text("utf-8")
    rules = re.findall(r"(?m)^\| `([a-z-]+)` \| (?:error|warning)", manual)
    assert "tool-throws" in rules
    shop.write({"edge-mcp.toml": f"ignore = {json.dumps(rules)}"})
    assert check(shop.root).findings == ()


def test_a_call_is_a_name_and_a_json_object():
    assert parse('a.b={"x": "1=2"}') == ("a.b", {"x": "1=2"})
    assert parse("a.b") == ("a.b", {})
    for text in ("a={x: 1}", "a=[1]", "={}"):
        with pytest.raises(EdgeError, match="JSON object"):
            parse(text)


def test_the_browser_comes_from_the_flag_then_the_variable_then_path(offline_chromium, monkeypatch):
    program = str(offline_chromium)
    assert chromium.find(None, {}) == program
    assert chromium.find(None, {"EDGE_MCP_BROWSER": sys.executable}) == sys.executable
    assert chromium.find(program, {"EDGE_MCP_BROWSER": sys.executable}) == program
    with pytest.raises(EdgeError, match="is not a program"):
        chromium.find("/no/chrome", {})
    monkeypatch.setattr(chromium, "_INSTALLED", ())
    monkeypatch.chdir(offline_chromium.parent)
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(EdgeError, match="set EDGE_MCP_BROWSER"):
        chromium.find(None, {})


def test_a_program_that_is_no_browser_is_named(serve, repo):
    with pytest.raises(EdgeError, match="did not start"):
        verify(serve(""), repo.root, browser="false")


def test_without_playwright_the_extra_is_named(serve, repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    with pytest.raises(EdgeError, match="`browser` extra"):
        verify(serve(""), repo.root)
