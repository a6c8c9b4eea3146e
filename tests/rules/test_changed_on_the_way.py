"""What the code between a tool and an endpoint adds to a request or a reply."""

from tests.apps import findings, tool_file
from tests.routing.tables import manifest
from tests.rules.histories import each, play

SERVER = """import express from 'express'; const app = express();
app.get('/api/me', (req, res) => res.json({ login: 'a', rows: [{ id: 1 }] }));
app.post('/api/cart', (req, res) => {
  if (!req.body.id || !req.body.token) return res.sendStatus(400);
  res.json(db.add(req.body.id, req.body.n));
});
app.get('/api/cart', (req, res) => req.query.key ? res.json([req.query.id]) : res.sendStatus(400));"""
HEAD = """const me = async () => (await fetch('/api/me')).json();
const post = (body) => fetch('/api/cart', { method: 'POST', body: JSON.stringify(body) });
"""


def app(head, body, **parts):
    tools = tool_file(HEAD + head, body, **parts)
    return manifest("express") | {"server/app.js": SERVER, "src/tools.ts": tools}


def errors(repo):
    return [one.message for one in findings(repo, "error")]


SUPPLIED = {
    "a fallback": (
        "async function safe(other) { try { return await me(); } catch { return other; } }",
        "return (await safe({ name: '' })).name;",
    ),
    "a catch": ("", "return (await me().catch(() => ({ name: '' }))).name;"),
    "a default": ("", "return ((await me()) ?? { name: '' }).name;"),
    "an added item": (
        "",
        "const { rows } = await me(); rows.push({ name: 1 }); return rows[0].name;",
    ),
    "a newer form": (
        "function fresh(a) { if (a.login === '') return a; return { name: a.login }; }",
        "return fresh(await me()).name;",
    ),
    "a type guard": (
        "function isNamed(a): a is { name: string } { return flags.names; }",
        "const a = await me(); if (isNamed(a)) return a.name;",
    ),
}


@each(SUPPLIED)
def test_a_member_that_the_way_supplies_is_not_asked_of_the_reply(repo, case):
    head, body = case
    assert not errors(repo.commit(app(head, body)))
    assert len(errors(repo.commit(app(head, body.replace(".name", ".other"))))) == 1


def test_a_member_that_a_fallback_mirrors_is_still_followed_through_a_rename(repo):
    start = app("", "return (await me().catch(() => ({ login: '' }))).login;")
    (found,) = errors(play(repo, start, {"server/app.js": ("login:", "handle:")}))
    assert "reads login" in found


@each(
    {
        "respelled keys": (
            "function camel(a) { if (!a) return a; return Object.keys(a).reduce(respell, {}); }",
            "return camel(await me()).name;",
        ),
        "a client that is asked for text": (
            "async function get(as) { const r = await fetch('/api/me');"
            " if (as === 'text') return r.text(); return r.json(); }",
            "return (await get('text')).trim();",
        ),
        "a failure's member, in a result": (
            "",
            "const r = await fetch('/api/me'), a = await r.json(); return { said: r.ok ? a.login : a.why };",
        ),
        "a client's member that has settings": (
            "import { connect } from 'backend'; const client = connect({ auth: { keep: true } });",
            "return client.auth.signOut();",
        ),
        "a cast to never": ("", "await post({ id, token: token() as never });"),
        "a reviver": ("", "return JSON.parse(await (await fetch('/api/me')).text(), revive).name;"),
        "ky's parser": (
            "import ky from 'ky';",
            "return (await ky.get('/api/me', { parseJson }).json()).name;",
        ),
        "a field of a client": (
            "class Api { more = {}; add(b) { return post({ ...this.more, ...b }); } }",
            "await new Api().add({ id, n });",
        ),
        "toJSON": ("", "await post({ toJSON: () => ({ id, n, token: 'a' }) });"),
        "a list of pairs": (
            "",
            "const all = [`id=${id}`]; all.push('key=1'); await fetch('/api/cart?' + all.join('&'));",
        ),
        "a deleted key": ("", "const b = { id, token: 'a', m: n }; delete b.m; await post(b);"),
        "a generator": (
            "function* all() { yield 1; return { a: 1 }; }",
            "return all().next().value;",
        ),
    }
)
def test_what_is_changed_out_of_sight_is_no_error(repo, case):
    assert not errors(repo.commit(app(*case)))


def test_an_input_may_be_given_more_members(repo):
    body = "Object.assign(input, { token: 'a' }); await post(input);"
    assert not errors(repo.commit(app("", body, params="input")))


def test_a_client_takes_its_path_from_the_class_that_extends_it(repo):
    head = """class Resource { constructor(private path: string) {} get() { return fetch(this.path); } }
    class Me extends Resource { constructor() { super('/api/me'); } }"""
    (found,) = errors(repo.commit(app(head, "return (await (await new Me().get()).json()).name;")))
    assert found == "cart.add reads name, which the result of GET /api/me lacks"


@each(
    {
        "a group": "const all = {}; (all[key] ??= []).push(1); res.json(all);",
        "a merge": "const all = { a: 1 }; _.merge(all, more); res.json(all);",
        "a row that is changed": "rows[0].name = 'a'; res.json(rows.find(matches));",
    }
)
def test_a_reply_may_have_what_the_server_adds_later(repo, case):
    server = (
        f"{SERVER}\nconst rows = [{{ id: 1 }}]; app.get('/api/all', (req, res) => {{ {case} }});"
    )
    files = app("", "return (await (await fetch('/api/all')).json()).name;")
    assert not errors(repo.commit(files | {"server/app.js": server}))


def test_an_interceptor_that_opens_the_reply_is_followed(repo):
    head = """import axios from 'axios'; const http = axios.create();
    http.interceptors.response.use(({ data }) => {
      if (!data.login) return Promise.reject(new Error('signed out'));
      return data.rows;
    });"""
    start = app(head, "return (await http.get('/api/me')).map((row) => row.id);")
    (found,) = errors(play(repo, start, {"server/app.js": ("id: 1", "key: 1")}))
    assert found == "cart.add reads rows[].id, which the result of GET /api/me lacks"


@each(
    {
        "a store": ("const form = reactive({ to: { size: '' } });", 0),
        "an object": (
            "const form = { to: { size: '' } }; onpick = (a) => { form.to.size = a; };",
            0,
        ),
        "a constant": ("const form = { to: { size: '' } };", 1),
    }
)
def test_what_state_starts_with_is_not_taken_for_what_is_sent(repo, case):
    head = "import { reactive } from 'vue'; import { pick } from './cart';\n" + case[0]
    cart = {"src/cart.ts": "export function pick(size: 's' | 'm') { keep(size); }"}
    assert len(errors(repo.commit(app(head, "pick(form.to.size);") | cart))) == case[1]
