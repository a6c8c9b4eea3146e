"""How a body and a reply are encoded, and members of a reply that may now be missing."""

from tests.apps import findings
from tests.rules.histories import NEXT, ROUTE, SERVER, TOOL, each, play, register

SEND = "const r = await fetch('/api/cart', { method: 'POST', body: JSON.stringify({ id }) }); "
HANDLER = """interface Line { id: string; due: string; tags: string[] }
declare function add(id: string): Promise<Line>;
export async function POST(req) {
  const { id } = await req.json();
  return Response.json(await add(id));
}"""
REPLY = "Response.json(await add(id))"
EMPTY = (REPLY, "new Response(null, { status: 204 })")
FORM = ("{ id } = await req.json()", "id = (await req.formData()).get('id')")
DUE = "return (await r.json()).due.trim();"


def errors(repo, body, change):
    play(repo, NEXT | {ROUTE: HANDLER, TOOL: register(body)}, {ROUTE: change})
    return [one.message for one in findings(repo, "error")]


@each(
    {
        "an empty reply": ("return r.json();", EMPTY, "gives no JSON"),
        "after a test of ok": ("if (!r.ok) return 'no'; return r.json();", EMPTY, "gives no JSON"),
        "a text": ("return r.json();", (REPLY, "new Response('Added')"), "gives plain text"),
        "a form": ("return r.ok;", FORM, "sends JSON, and POST /api/cart reads a form"),
        "an optional member": (DUE, ("due:", "due?:"), "counts on due"),
        "a member that may be null": (DUE, ("due: string", "due: string | null"), "counts on due"),
        "a list that became a text": (
            "return (await r.json()).tags.join();",
            ("string[]", "string"),
            "reads tags as array",
        ),
    }
)
def test_a_request_that_can_no_longer_work_is_one_error(repo, case):
    [message] = errors(repo, SEND + case[0], case[1])
    assert case[2] in message


@each(
    {
        "a test of the status": ("if (r.status === 204) return 'done'; return r.json();", EMPTY),
        "a test of the headers": ("return r.headers.has('etag') ? r.json() : 'done';", EMPTY),
        "a catch": ("return r.json().catch(() => 'done');", EMPTY),
        "a try": ("try { return await r.json(); } catch { return 'done'; }", EMPTY),
        "only after a failure": ("if (r.ok) return 'done'; return r.json();", EMPTY),
        "another condition": ("if (n) return 'done'; return r.json();", EMPTY),
        "a text that is JSON": ("return r.json();", (REPLY, "new Response('true')")),
        "a reply that may be JSON": ("return r.json();", (REPLY, f"id ? {REPLY} : {EMPTY[1]}")),
        "a handler that takes both": (
            "return r.ok;",
            (
                "await req.json()",
                "isJson(req.headers) ? await req.json() : parse(await req.formData())",
            ),
        ),
        "a member that is tested": ("return (await r.json()).due?.trim();", ("due:", "due?:")),
        "a length of either": ("return (await r.json()).tags.length;", ("string[]", "string")),
    }
)
def test_a_tool_that_allows_for_the_change_has_no_error(repo, case):
    assert errors(repo, SEND + case[0], case[1]) == []


@each(
    {
        "a status": ("res.sendStatus(204)", 1),
        "an end": ("res.status(204).end()", 1),
        "a text": ("res.send('Added')", 1),
        "a text as JSON": ("res.json('Added')", 0),
        "a reply in parts": ("{ res.write('{}'); res.end(); }", 0),
        "a stream": ("{ file.on('end', () => res.end()).pipe(res); }", 0),
    }
)
def test_a_reply_of_express_is_no_json_only_if_nothing_else_is_written(repo, case):
    server = f"import express from 'express';\nconst app = express();\napp.post('/api/cart', (req, res) => {case[0]});"
    body = "return fetch('/api/cart', { method: 'POST' }).then((r) => r.json());"
    repo.commit({SERVER: server, TOOL: register(body)})
    assert len(findings(repo, "error")) == case[1]


AXIOS = "import axios from 'axios';\n"
ANGULAR = """import { HttpClient } from '@angular/common/http';
import { inject } from '@angular/core';
import { firstValueFrom } from 'rxjs';
const http = inject(HttpClient);
"""


@each(
    {
        "axios": (AXIOS, "(await axios.post('/api/cart', { id })).data.due"),
        "Angular": (ANGULAR, "(await firstValueFrom(http.post('/api/cart', { id }))).due"),
    }
)
def test_a_member_of_a_reply_that_is_now_empty_is_an_error(repo, case):
    start = NEXT | {ROUTE: HANDLER, TOOL: case[0] + register(f"return {case[1]};")}
    [found] = findings(play(repo, start, {ROUTE: EMPTY}), "error")
    assert found.message == "cart.add reads due, which the result of POST /api/cart lacks"
