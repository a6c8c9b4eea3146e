"""`verify` on several pages, signed in, with forms, and as a visitor's Chrome would see it."""

import base64
import json
import shutil
import time

import pytest

from edge_sync.browser import outputs
from edge_sync.browser.session import Session
from edge_sync.browser.verify import verify
from edge_sync.errors import EdgeError
from tests.browser import web

pytestmark = pytest.mark.usefixtures("offline_chromium")

POLYFILL = '<script src="polyfill.js"></script>'
FORM = '<form toolname="{}" tooldescription="Save."><label>Text <input name="text"></label></form>'


def tool(name, execute="() => 'ok'", more="annotations: { readOnlyHint: true }"):
    members = f"name: '{name}', description: 'Of {name}.', execute: {execute}, {more}"
    return f"document.modelContext.registerTool({{ {members} }});"


def page(*scripts):
    return f"<script>{''.join(scripts)}</script>"


def found(result):
    return sorted((one.rule, one.tool or "") for one in result.findings)


@pytest.fixture
def site(repo):
    """The address at which the app's own files are served."""
    with web.static_server(repo.root) as url:
        yield url


def test_a_tool_counts_on_any_of_the_pages_and_is_called_once(repo, site):
    count = tool("count", "() => String((localStorage.n = Number(localStorage.n ?? 0) + 1))", "")
    files = {"a.html": tool("a"), "b.html": tool("b") + count, "c.html": tool("c") + count}
    repo.write({name: page(text) for name, text in {**files, "d.html": tool("d")}.items()})
    result = verify([site + name for name in files], repo.root, calls=[("count", {})], wait=0.3)
    assert found(result) == [("not-in-page", "d")]
    assert [one.tools for one in result.pages] == [("a",), ("b", "count"), ("c", "count")]
    assert [call.output for call in result.called if call.tool == "count"] == ["1"]


def test_a_session_signs_in_and_its_values_are_never_printed(repo, site, tmp_path):
    cookie = {"name": "sid", "value": "plain-biscuit", "url": site}
    stored = {"name": "user", "value": json.dumps({"home": "12 Mill Lane"})}
    state = {"cookies": [cookie], "origins": [{"origin": site[:-1], "localStorage": [stored]}]}
    (tmp_path / "state.json").write_text(json.dumps(state))
    told = "() => `hello ${document.cookie} at ${JSON.parse(localStorage.user).home}`"
    fails = "() => { throw Error(document.cookie); }"
    script = f"if (document.cookie) {{ {tool('who', told)} {tool('fail', fails)} }}"
    repo.write({"index.html": page(script)})
    done = repo.cli("verify", site, "--storage-state", tmp_path / "state.json", "--call", "who")
    assert "hello sid=[edge-mcp:secret] at [edge-mcp:secret]" in done.stdout
    assert "fail threw" in done.stdout and "biscuit" not in done.stdout + done.stderr


@pytest.mark.parametrize("text", ["sid=plain-biscuit", '["plain-biscuit"]', None])
def test_a_bad_storage_state_is_refused_and_not_quoted(tmp_path, text):
    if text:
        (tmp_path / "state.json").write_text(text)
    with pytest.raises(EdgeError, match="--save-storage") as raised:
        Session.read(tmp_path / "state.json")
    assert "biscuit" not in str(raised.value)


def test_forms_are_compared_and_those_that_the_browser_refuses_are_errors(repo, site):
    forms = [*map(FORM.format, ["save", "a b", "twice", "twice"]), '<form toolname="bare"></form>']
    result = verify(site, repo.write({"index.html": "".join(forms)}).root, wait=0.3)
    assert result.tools == ("save", "twice")
    assert found(result) == [("registration-rejected", name) for name in ("a b", "bare", "twice")]


def test_a_form_is_called_only_if_it_submits_itself(repo, site):
    answer = "onsubmit = (e) => { e.preventDefault(); e.respondWith(Promise.resolve(e.target.text.value)); };"
    quick = FORM.format("quick").replace("<form", "<form toolautosubmit")
    repo.write({"index.html": quick + FORM.format("slow") + page(answer)})
    result = verify(site, repo.root, calls=[("quick", {"text": "tea"})], wait=0.3)
    assert [call.output for call in result.called] == ["tea"] and not result.findings
    with pytest.raises(EdgeError, match="wait for a person"):
        verify(site, repo.root, calls=[("slow", {})])


def test_results_are_judged_and_not_quoted(repo, site):
    more = "annotations: { readOnlyHint: true }, outputSchema: { properties: { total: { type: 'number' } }, type: 'object' }"
    scripts = [
        tool("sound", "() => ({ total: 1 })", more),
        tool("wrapped", "() => ({ content: [{ type: 'text', text: '{\"total\":1}' }] })", more),
        tool("wrong", "() => ({ total: 'Mill Lane' })", more),
        tool("leaks", "() => ({ key: 'ghp_' + 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hI6' })"),
        tool("large", "() => 'word '.repeat(4000)"),
    ]
    result = verify(site, repo.write({"index.html": page(*scripts)}).root, wait=0.3)
    assert found(result) == [
        ("breaks-output-schema", "wrong"),
        ("large-result", "large"),
        ("secret-in-result", "leaks"),
    ]
    assert "total breaks `type`" in repr(result) and "Mill Lane" not in repr(result)


@pytest.mark.parametrize(
    ("result", "is_secret"),
    [
        ({"cookie": "sid=a-long-opaque-session"}, True),
        ({"id": "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d", "key": "PROJ-1234", "tokens": 12}, False),
        ({"nextPageToken": "CAoQAA9fK2mN5pQ8sT1vW4yZ7bC0"}, False),
    ],
)
def test_only_a_credential_is_a_secret(result, is_secret):
    assert outputs.holds_a_secret(json.dumps(result), {"a-long-opaque-session"}) is is_secret


def test_a_page_that_says_more_tools_are_coming_is_waited_for(repo, site):
    late = f"new Promise((done) => setTimeout(done, 2500)).then(() => {{ {tool('late')} }})"
    script = f"document.modelContext.waitForToolsUntil?.({late});"
    result = verify(site, repo.write({"index.html": page(tool("early"), script)}).root, wait=0.1)
    assert result.tools == ("early", "late")


def test_a_crowded_page_gets_a_warning(repo, site):
    repo.write({"index.html": page(*(tool(f"t{n}", more="") for n in range(41)))})
    assert found(verify(site, repo.root, wait=0.3)) == [("too-many-tools", "")]


def trial(feature, expiry):
    said = json.dumps({"origin": "https://shop.test:443", "feature": feature, "expiry": expiry})
    token = base64.b64encode(b"\3" + bytes(64) + len(said).to_bytes(4) + said.encode()).decode()
    return f'<meta http-equiv="origin-trial" content="{token}">'


@pytest.mark.parametrize(
    ("head", "lack"),
    [
        (POLYFILL, None),
        (trial("WebMCP", int(time.time()) + 86400), None),
        (trial("WebMCP", 1700000000), "its origin-trial token expired on 2023-11-14"),
        (trial("Other", int(time.time()) + 86400), "has no origin-trial token for WebMCP"),
    ],
    ids=["polyfill", "token", "expired", "another trial"],
)
def test_a_note_says_when_stock_chrome_would_see_no_tools(repo, site, head, lack):
    shutil.copy(web.POLYFILL, repo.root)
    repo.write({"index.html": head + page(tool("ring")), ".gitignore": "polyfill.js"})
    notes = verify(site, repo.root, wait=0.3).notices
    assert [note.partition(", and ")[2] for note in notes] == ([lack] if lack else [])
