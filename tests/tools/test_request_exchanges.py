import pytest

from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import open_app
from tests.apps import tool_file

APP = {
    "package.json": '{"dependencies": {"next": "*", "axios": "*", "ky": "*", "ofetch": "*"}}',
    "app/api/notes/route.ts": """
        export async function GET() { return Response.json({ notes: [], saved: true }); }
        export async function POST() { return Response.json({}); }
    """,
    "app/api/notes/[key]/route.ts": "export async function GET() { return Response.json({}); }",
    "src/api.ts": """
        export function withQuery(path, values) {
          const query = new URLSearchParams();
          for (const [key, value] of Object.entries(values)) {
            if (value !== undefined) query.set(key, String(value));
          }
          return `${path}?${query}`;
        }
        export async function call(path, data) {
          const init = { method: 'POST' };
          if (data) init.body = JSON.stringify(data);
          const reply = await fetch(`/api${path}`, init);
          const json = await reply.json();
          if (!reply.ok) throw new Error(json.problem);
          return json;
        }
    """,
}
HEAD = """
    import axios from 'axios'; import ky from 'ky'; import { ofetch } from 'ofetch';
    import { inject } from '@angular/core';
    import { HttpClient, HttpParams } from '@angular/common/http';
    import { call, withQuery } from './api';
"""


def exchanges(repo, body, head="", files=None):
    repo.write({**APP, "src/tools.ts": tool_file(HEAD + head, body), **(files or {})})
    app = open_app(repo.root)
    (tool,) = index_tools(app, app.tree).tools
    return [one for one in exchanges_of(tool) if one.kind in ("endpoint", "page")]


def carried(exchange):
    return {".".join(path): one.input for path, one in exchange.origins.items() if len(path) > 1}


def needed(exchange):
    known = exchange.tool.result.known
    return {".".join(path) for path, one in known.items() if path and one.required is not False}


@pytest.mark.parametrize(
    "body",
    [
        "fetch(`/api/notes?limit=${n}`)",
        "fetch('/api/notes?limit=' + encodeURIComponent(n))",
        "fetch(`/api/notes?${new URLSearchParams({ limit: String(n) })}`)",
        "const q = new URLSearchParams(); if (n) q.set('limit', n.toString()); fetch(`/api/notes?${q}`)",
        "const u = new URL('/api/notes', origin); u.searchParams.append('limit', n); await fetch(u)",
        "const q = n ? `?limit=${n}` : ''; fetch(`/api/notes${q}`)",
        "fetch(withQuery('/api/notes', { limit: n }))",
        "await axios.get('/api/notes', { params: { limit: n } })",
        "const params = { limit: n }; axios.get('/api/notes', { params });",
        "await inject(HttpClient).get('/api/notes', { params: new HttpParams().set('limit', n) })",
        "await ky('/api/notes', { searchParams: { limit: n } })",
        "await ofetch('/api/notes', { query: { limit: n } })",
    ],
)
def test_a_query_is_known_in_full_however_it_is_built(repo, body):
    (exchange,) = exchanges(repo, body)
    assert str(exchange.tool.address) == "GET /api/notes"
    assert carried(exchange) == {"query.limit": ("n",)}
    assert ("query",) in exchange.tool.inputs.complete


@pytest.mark.parametrize(
    "body",
    [
        "let url = '/api/notes'; if (n) url += `?limit=${n}`; fetch(url)",
        "fetch(`/api/notes?limit=5${window.more}`)",
        "const q = new URLSearchParams(); q.set(id, n); fetch(`/api/notes?${q}`)",
        "const q = new URLSearchParams(); window.sign(q); fetch(`/api/notes?${q}`)",
        "const u = new URL('/api/notes', origin); u.search = id; await fetch(u)",
        "axios.interceptors.request.use((c) => { c.params.key = 1; }); await axios.get('/api/notes')",
    ],
)
def test_a_query_that_other_code_may_add_to_is_not_complete(repo, body):
    (exchange,) = exchanges(repo, body)
    assert ("query",) not in exchange.tool.inputs.complete


def test_a_clients_query_is_sent_with_that_of_the_call(repo):
    head = "const http = axios.create({ params: { key: 'a' } });"
    (exchange,) = exchanges(repo, "await http.get('/api/notes', { params: { n } })", head)
    assert carried(exchange) == {"query.key": None, "query.n": ("n",)}


@pytest.mark.parametrize(
    "body",
    [
        "await call('/notes', { text: id })",
        "await axios.post('/api/notes', { text: id })",
        "await ky.post('/api/notes', { json: { text: id } })",
        "const body = new FormData(); body.append('text', id); await fetch('/api/notes', { method: 'POST', body })",
    ],
)
def test_a_body_is_known_in_full(repo, body):
    (exchange,) = exchanges(repo, body)
    assert carried(exchange) == {"body.text": ("id",)}
    assert ("body",) in exchange.tool.inputs.complete


def test_a_path_parameter_goes_by_the_routes_name_for_it(repo):
    (exchange,) = exchanges(repo, "fetch(`/api/notes/${encodeURIComponent(id)}?n=${n}`)")
    assert carried(exchange) == {"path.key": ("id",), "query.n": ("n",)}


@pytest.mark.parametrize(
    "dispatch",
    [
        "switch (name) { case 'add': return call('/notes', input); case 'list': return list(); }",
        "if (name === 'add') return call('/notes', input); else return list();",
        "if (name !== 'add') return list(); return call('/notes', input);",
    ],
)
def test_a_request_in_another_tools_case_is_not_this_tools(repo, dispatch):
    head = f"const list = () => fetch('/api/notes'); function run(name, input) {{ {dispatch} }}"
    (exchange,) = exchanges(repo, "return run('list', { id })", head)
    assert exchange.tool.address.method == "GET"


@pytest.mark.parametrize(
    "body",
    [
        "const data = await (await fetch('/api/notes')).json(); return data.notes.map((one) => one.text)",
        "return fetch('/api/notes').then((r) => r.json()).then(({ notes }) => notes[0].text.trim())",
        "const { data } = await axios.get('/api/notes'); for (const one of data.notes) console.log(one.text)",
        "const { notes } = await call('/notes'); return notes.map(({ text }) => `${text}`)",
    ],
)
def test_what_is_read_of_a_reply_is_followed_back_through_the_client(repo, body):
    (exchange,) = exchanges(repo, body)
    assert needed(exchange) == {"notes", "notes.*", "notes.*.text"}


@pytest.mark.parametrize(
    "use",
    [
        "return data.other ? 'yes' : 'no'",
        "return data.other?.name",
        "return data.other ?? []",
        "return data.first ?? data.other",
        "if (!reply.ok) return data.other",
        "if (reply.status === 404) return data.other",
        "if (reply.ok) return 'done'; return data.other",
        "const { other } = data; if (!reply.ok) return other",
        "if (data.failed) return data.other",
        "if (data.saved) return 'done'; return data.other",
        "return reply.ok ? 'done' : data.other",
    ],
)
def test_a_member_that_is_tested_or_read_after_a_failure_is_not_counted_on(repo, use):
    start = "const reply = await fetch('/api/notes'); const data = await reply.json();"
    (exchange,) = exchanges(repo, f"{start} {use}")
    assert ("other",) in exchange.reads
    assert "other" not in needed(exchange)


@pytest.mark.parametrize(
    "use", ["if (!reply.ok) return 'failed'; return data.other", "if (reply.ok) return data.other"]
)
def test_a_member_that_is_read_after_a_success_is_counted_on(repo, use):
    start = "const reply = await fetch('/api/notes'); const data = await reply.json();"
    assert needed(exchanges(repo, f"{start} {use}")[0]) == {"other"}
