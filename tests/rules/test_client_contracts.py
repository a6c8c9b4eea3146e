"""A request is compared through the app's own client, unless something on the way rewrites it."""

import pytest

from tests.apps import findings, tool_file

ROUTE = "app/api/notes/route.ts"
HANDLER = """
    export async function GET(request) {
      const tag = new URL(request.url).searchParams.get('tag');
      if (!tag) return new Response('', { status: 400 });
      return Response.json({ notes: (await find(tag)).map((row) => ({ text: row.body })) });
    }
"""
SCHEMA = "{ type: 'object', required: ['tag'], properties: { tag: { type: 'string' } } }"
AXIOS = """import axios from 'axios'; const api = axios.create({ baseURL: '/api' });
    export const notes = async (params) => (await api.get('/notes', { params })).data;"""
KY = """import ky from 'ky'; const api = ky.create({ prefixUrl: '/api', hooks: { %s } });
    export const notes = (searchParams) => api.get('notes', { searchParams }).json();"""
GET = "export const notes = (q) => get(`/api/notes?tag=${q.tag}`);"


def notes_app(repo, client, body="return (await notes({ tag })).notes[0].text;", route=HANDLER):
    tool = tool_file("import { notes } from './client';", body, schema=SCHEMA, params="{ tag }")
    package = '{"dependencies": {"next": "*", "axios": "*", "ky": "*", "@reduxjs/toolkit": "*"}}'
    files = {"package.json": package, ROUTE: route, "src/client.ts": client, "src/tools.ts": tool}
    return repo.commit(files)


def errors(app):
    return sorted(one.rule for one in findings(app, "error"))


RENAMED = HANDLER.replace("get('tag')", "get('label')").replace("text:", "title:")


@pytest.mark.parametrize(
    "client",
    [
        GET + "const get = async (u: string, o?: RequestInit) => (await fetch(u, o)).json();",
        GET + "const get = async (u, o: RequestInit = {}) => (await fetch(u, { ...o })).json();",
        GET + "const get = async (u, { retry, ...o } = {}) => (await fetch(u, o)).json();",
        GET + """async function get(url, options: { method?: string } = {}) {
            const { method = 'GET' } = options;
            const init: RequestInit = { method };
            const text = await (await fetch(url, init)).text();
            return text ? JSON.parse(text) : null; }""",
        """class Api { constructor(base) { this.base = base; }
            async get(path) { return (await fetch(this.base + path)).json(); } }
        export const notes = (q) => new Api('/api').get(`/notes?tag=${q.tag}`);""",
        """export async function notes(q) { let url = '/api/notes';
            if (q.tag) url += `?tag=${q.tag}`; return (await fetch(url)).json(); }""",
        """export async function notes(q) {
            const query = new URLSearchParams(Object.entries(q).filter(([, v]) => v != null));
            return (await fetch(`/api/notes?${query}`)).json(); }""",
        AXIOS + """api.interceptors.request.use((c) => { c.headers.Key = 'k'; return c; });
            api.interceptors.response.use((reply) => reply, (error) => Promise.reject(error));""",
        AXIOS.replace(").data", ")") + "api.interceptors.response.use((reply) => reply.data);",
        KY % "beforeRequest: [(request) => { request.headers.set('Key', 'k'); }]",
    ],
)  # fmt: skip
def test_a_client_is_seen_through(repo, client):
    assert errors(notes_app(repo, client)) == []
    assert errors(repo.commit({ROUTE: RENAMED})) == ["result-mismatch", "signature-mismatch"]


@pytest.mark.parametrize(
    "client",
    [
        AXIOS + """api.interceptors.request.use((c) => ({ ...c, url: c.url + '?label=a' }));
            api.interceptors.response.use((r) => { r.data = convert(r.data); return r; });""",
        AXIOS + "import convert from 'axios-case-converter'; convert(api);",
        KY % "beforeRequest: [(r) => new Request(signed(r))], afterResponse: [convert]",
    ],
)  # fmt: skip
def test_a_hook_that_rewrites_makes_both_sides_unknown(repo, client):
    assert errors(notes_app(repo, client, route=RENAMED)) == []


@pytest.mark.parametrize(
    "client",
    [
        "function get(url, o: RequestInit = {}) { prepare(o); return fetch(url, o); }",
        "function get(url) { const o = {}; Object.assign(o, extra); return fetch(url, o); }",
    ],
)
def test_options_that_other_code_may_fill_have_no_known_method(repo, client):
    assert errors(notes_app(repo, GET + client, route=HANDLER.replace("GET", "POST"))) == []


def test_a_method_that_the_client_assigns_is_the_one_sent(repo):
    client = GET + "function get(url, o = {}) { o.method = 'POST'; return fetch(url, o); }"
    assert errors(notes_app(repo, client, "await notes({ tag });")) == ["missing-route"]


@pytest.mark.parametrize(
    "reads",
    [
        "return { ok: r.ok, notes: d.notes, error: d.error };",
        "const failed = !r.ok; if (failed) return d.reason; return d.notes;",
        "const why = (b) => b.reason.text; if (!r.ok) throw new Error(why(d)); return d.notes;",
        "return (d.notes ?? d).map((note) => note.text);",
        "Object.assign(d, { url: '/notes' }); return d.url;",
    ],
)
def test_what_a_success_need_not_hold_is_not_counted_on(repo, reads):
    body = f"const r = await fetch(`/api/notes?tag=${{tag}}`), d = await r.json(); {reads}"
    assert errors(notes_app(repo, GET, body)) == []


def test_a_key_with_brackets_is_the_list_of_that_name(repo):
    assert errors(notes_app(repo, GET, "return fetch(`/api/notes?tag[]=${tag}`);")) == []


def test_only_the_ways_that_the_request_can_take_demand_anything(repo):
    route = HANDLER.replace("if (!tag)", "if (!tag) return Response.json({}); if (tag.length > 9)")
    notes_app(repo, GET, "return fetch(`/api/notes?tag=${tag}`);", route)
    repo.replace("src/tools.ts", "type: 'string'", "type: 'string', maxLength: 20")
    assert errors(repo) == ["schema-mismatch"]


def test_a_rename_is_an_error_though_the_query_is_also_handed_on(repo):
    route = HANDLER.replace("if (!tag)", "audit(request); if (!tag && guest)")
    notes_app(repo, GET, "return fetch(`/api/notes?tag=${tag}`);", route)
    repo.replace(ROUTE, "get('tag')", "get('label')").commit()
    (error,) = findings(repo, "error")
    assert (error.file, error.hint) == ("src/tools.ts", "tag was renamed to label")
    assert (error.evidence[0].file, error.evidence[0].line) == (ROUTE, 2)


def test_a_key_that_is_left_to_unread_code_is_no_error(repo):
    route = HANDLER.replace("if (!tag)", "audit(request); if (!tag && guest)")
    notes_app(repo, GET, "return fetch(`/api/notes?tag=${tag}`);", route)
    repo.replace(ROUTE, "get('tag')", "get('page') ?? tagOf(request)").commit()
    assert errors(repo) == []


READS_SHOP = "(req, res, next) => { res.locals.shop = req.query.shop; next(); }"


@pytest.mark.parametrize(
    "setup",
    [f"app.all('/api/*', {READS_SHOP});", f"const add = (a) => a.use({READS_SHOP}); add(app);"],
)
def test_middleware_reads_keys_however_it_is_added(repo, setup):
    server = """import express from 'express'; const app = express(); %s
        app.get('/api/notes', (req, res) => res.json([req.query.page]));"""
    tool = tool_file("", "return fetch(`/api/notes?shop=${id}&page=${n}`);")
    assert errors(repo.commit({"server.js": server % setup, "src/tools.js": tool})) == []
    assert errors(repo.commit({"server.js": server % ""})) == ["signature-mismatch"]


def test_a_fallback_past_a_bound_is_an_error(repo):
    route = HANDLER.replace("if (!tag)", "if (Number(tag) > 50)")
    notes_app(repo, GET, "return fetch(`/api/notes?tag=${tag ?? 20}`);", route)
    repo.replace("src/tools.ts", "required: ['tag'], ", "").replace(
        "src/tools.ts", "string", "number"
    )
    assert errors(repo) == []
    assert errors(repo.replace("src/tools.ts", "?? 20", "?? 100")) == ["schema-mismatch"]


def test_a_page_key_is_followed_into_a_field_and_through_a_localised_path(repo):
    page = """<script setup>
        class Filter { constructor() { this.query = useRoute().query; }
          get word() { return this.query.word; } }
        </script>"""
    body = "useRouter().push({ path: localePath({ path: '/find' }), query: { word: id } });"
    files = {"nuxt.config.ts": "", "pages/find.vue": page, "plugins/a.ts": tool_file("", body)}
    assert errors(repo.commit(files)) == []
    assert errors(repo.replace("pages/find.vue", "query.word", "query.term")) == [
        "signature-mismatch"
    ]


@pytest.mark.parametrize("trigger", ["api.endpoints.find.initiate", "api.useLazyFindQuery()[0]"])
def test_an_endpoint_of_rtk_query_sends_its_request(repo, trigger):
    client = f"""import {{ createApi, fetchBaseQuery }} from '@reduxjs/toolkit/query/react';
        const api = createApi({{ baseQuery: fetchBaseQuery({{ baseUrl: '/api' }}), endpoints: (b) =>
          ({{ find: b.query({{ query: (params) => ({{ url: 'notes', params }}) }}) }}) }});
        export const notes = {trigger};"""
    assert errors(notes_app(repo, client, "await notes({ tag });")) == []
    assert errors(repo.commit({ROUTE: RENAMED})) == ["signature-mismatch"]
