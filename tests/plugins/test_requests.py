"""The addresses here are those that the real libraries request."""

import pytest

from tests.plugins.sent import sent, summary

AXIOS = "import axios from 'axios'; const a = axios.create({ baseURL: '/api' });"
KY = "import ky from 'ky'; const k = ky.create({ prefixUrl: '/api' });"
OFETCH = "import { ofetch } from 'ofetch'; const o = ofetch.create({ baseURL: '/api' });"
ANGULAR = "import { HttpClient } from '@angular/common/http'; declare const c: HttpClient;"
ID = {"id": "<id>"}
GET = ("get", "/api/n", None, None)
QUERY = ("get", "/api/n", ID, None)
POST = ("post", "/api/n", None, ID)

REQUESTS = [
    ("", "fetch('/api/n')", GET),
    ("const load = window.fetch;", "load('/api/n', { cache: 'no-store' })", GET),
    ("", "fetch('/api/n', { method: 'POST', body: JSON.stringify({ id }) })", POST),
    ("", "fetch(new Request('/api/n', { method: 'POST', body: JSON.stringify({ id }) }))", POST),
    ("", "fetch('/api/n', settings())", ("", "/api/n", None, "?")),
    ("", "fetch('/api/n', { method: n ? 'PUT' : 'POST' })", ("", "/api/n", None, None)),
    ("", "fetch(`/api/n?id=${encodeURIComponent(id)}`)", QUERY),
    ("", "fetch('/api/n?' + new URLSearchParams({ id }))", QUERY),
    (
        "",
        "const q = new URLSearchParams(); q.set('id', id); fetch(`/api/n?${q.toString()}`)",
        QUERY,
    ),
    ("", "const u = new URL('/api/n', origin); u.searchParams.set('id', id); fetch(u)", QUERY),
    ("", "const f = new FormData(); f.append('id', id); navigator.sendBeacon('/api/n', f)", POST),
    ("", "fetch('http://localhost:3000/api/n')", GET),
    (AXIOS, "a.get('n', { params: { id }, method: 'post' })", QUERY),
    (AXIOS, "a.post('/n', { id })", POST),
    (AXIOS, "a.delete('/n', { data: { id } })", ("delete", "/api/n", None, ID)),
    (AXIOS, "a({ url: '/n', method: 'POST', data: { id } })", POST),
    (AXIOS, "a.create({})('/n')", GET),
    (AXIOS, "axios('/api/n')", GET),
    (KY, "k.post('n', { json: { id } })", POST),
    (KY, "k.extend({})('n', { searchParams: { id } })", QUERY),
    (KY, "k.create({}).get('/api/n')", GET),
    (KY, "ky.create({ baseUrl: '/api/v1' }).get('n')", GET),
    (KY, "ky.create({ baseUrl: '/other/' }).get('/api/n')", GET),
    (OFETCH, "o('/n', { method: 'POST', body: { id } })", POST),
    (OFETCH, "o.raw('/api/n', { query: { id } })", QUERY),
    ("", "$fetch('/api/n', { params: { id } })", QUERY),
    ("", "useFetch(() => '/api/n')", GET),
    (ANGULAR, "c.post('/api/n', { id })", POST),
    (ANGULAR, "c.request('GET', '/api/n', { params: { id } })", QUERY),
]


@pytest.mark.parametrize(("head", "body", "expected"), REQUESTS, ids=[row[1] for row in REQUESTS])
def test_a_request_has_its_method_path_query_and_body(repo, head, body, expected):
    (message,) = sent(repo, head, body)
    assert summary(message) == expected
    assert not message.guessed


@pytest.mark.parametrize(
    ("head", "body", "reply"),
    [("", "fetch('/n')", ("json()",)), (AXIOS, "a('/n')", ("data",)), (OFETCH, "o('/n')", ())],
)
def test_a_request_says_how_to_get_at_the_data(repo, head, body, reply):
    assert [message.reply for message in sent(repo, head, body)] == [reply]


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("const seen = new Map();", "seen.get('/api/n')"),
        ("", "fetch('https://other.example/api/n')"),
        (AXIOS, "a.get('https://other.example/api/n')"),
        (AXIOS, "axios.isCancel('/api/n')"),
        (KY, "(await k.get(id)).headers.get('etag')"),
        (AXIOS, "a.getUri({ url: '/n' })"),
    ],
)
def test_a_lookalike_requests_nothing_of_the_app(repo, head, body):
    assert sent(repo, head, body) == []


def test_a_client_for_another_host_is_not_sure_to_reach_the_app(repo):
    (message,) = sent(repo, AXIOS.replace("/api", "https://other.example/v1"), "a.get('/n')")
    assert (message.text, message.base) == ("/v1/n", "https://other.example/v1")
    assert not message.sure


def test_a_computed_start_of_an_address_is_an_unknown_base(repo):
    (message,) = sent(repo, "", "fetch(`${origin()}/n`)")
    assert (message.text, message.base) == ("/n", "\0")


def test_an_injected_client_is_guessed_from_its_name(repo):
    (message,) = sent(repo, "", "deps.api.post('/n', { id })")
    assert summary(message) == ("post", "/n", "?", "?")
    assert message.guessed
