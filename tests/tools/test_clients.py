import pytest

from tests.apps import findings, generate, links, tool_file
from tests.plugins.sent import sent, summary

CLIENT = """
    const BASE = '/api';
    async function request(method: string, path: string, body?: unknown) {
      const reply = await fetch(BASE + path, { method, body: body && JSON.stringify(body) });
      if (reply.status === 401) await fetch('/api/session', { method: 'POST' });
      return reply.json();
    }
    export const api = {
      get: (path: string) => request('GET', path),
      post: (path: string, body: unknown) => request('POST', path, body),
    };
"""
CLIENTS = {
    "functions": CLIENT,
    "a class": """
        class Client {
          private async send(path, init) { return (await fetch(`/api${path}`, { ...init })).json(); }
          post(path, data) { return this.send(path, { method: 'POST', body: JSON.stringify(data) }); }
        }
        export const api = new Client();
    """,
    "a factory": """
        const verb = (method) => (path, body) => fetch('/api' + path, { method, body }).then(read);
        export const api = { post: verb('POST') };
    """,
    "around a library": """
        import axios from 'axios';
        const http = axios.create({ baseURL: '/api' });
        export const api = { post: async (url, data) => (await http.post(url, data)).data };
    """,
    "with defaults": """
        function call(path, { method = 'GET', body } = {}) { return fetch(`/api${path}`, { method, body }); }
        export const api = { post: (path, body) => call(path, { method: 'POST', body }) };
    """,
}
IMPORT = "import { api } from './api';"
ROUTE = "app/api/notes/route.ts"
APP = {
    "package.json": '{"dependencies": {"next": "*"}}',
    ROUTE: "export async function POST(r) { return Response.json(await r.json()); }",
    "src/api.ts": CLIENT,
}


@pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)
def test_a_request_is_read_through_the_apps_client(repo, client):
    (message,) = sent(repo, IMPORT, "api.post('/notes', { id })", files={"src/api.ts": client})
    assert summary(message) == ("post", "/api/notes", None, {"id": "<id>"})
    assert (message.base, message.code.text, message.guessed) == ("/api", "'/notes'", False)
    assert [message.calls[0].file, message.calls[-1].file] == ["src/tools.ts", "src/api.ts"]


def test_a_query_keeps_its_inputs_through_a_client(repo):
    (message,) = sent(repo, IMPORT, "api.get(`/notes/${id}?limit=${n}`)", files=APP)
    assert summary(message)[:3] == ("get", "/api/notes/\0", {"limit": "<n>"})


def test_a_helper_beside_the_tool_sends_one_request(repo):
    head = "const load = (path) => fetch('/api' + path);"
    assert [message.code.text for message in sent(repo, head, "load('/notes')")] == ["'/notes'"]


def test_functions_that_call_each_other_come_to_an_end(repo):
    files = {"src/api.ts": "export const api = (n) => again(n); const again = (n) => api(n);"}
    assert sent(repo, IMPORT, "api(n)", files=files) == []


def notes_app(repo):
    notes = f"""{IMPORT}
        export function save(id) {{ api.post('/metrics', 1); return api.post('/notes', {{ id }}); }}"""
    tools = tool_file("import { save } from './notes';", "return save(id);")
    metrics = {"app/api/metrics/route.ts": "export function POST() { return count(1); }"}
    return repo.commit({**APP, **metrics, "src/notes.ts": notes, "src/tools.ts": tools})


def test_a_change_to_the_endpoint_behind_an_app_function_is_reviewed(repo):
    notes_app(repo)
    assert ("string", ROUTE, "/api/notes") in links(repo)
    repo.replace(ROUTE, "await r.json()", "check(await r.json())")
    assert [(one.rule, one.tool) for one in findings(repo)] == [("code-changed", "cart.add")]


def test_a_request_that_nobody_waits_for_is_not_the_tools(repo):
    notes_app(repo)
    repo.replace("app/api/metrics/route.ts", "count(1)", "count(2)")
    assert findings(repo) == []


def test_a_renamed_endpoint_is_followed_in_the_path_that_the_tool_spells(repo):
    repo.commit({**APP, "src/tools.ts": tool_file(IMPORT, "return api.post('/notes', { id, n });")})
    (repo.root / "app/api/notes").rename(repo.root / "app/api/memos")
    generate(repo)
    assert "api.post('/memos'," in (repo.root / "src/tools.ts").read_text()
