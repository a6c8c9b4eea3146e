"""The addresses here are those that wretch 2 requests."""

import pytest

from tests.plugins.sent import sent, summary

HEAD = "import wretch from 'wretch'; const api = wretch('/api').accept('application/json');"
ID = {"id": "<id>"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("api.get('/n').json()", ("get", "/api/n", None, None)),
        ("api.url('/n').query({ id }).get()", ("get", "/api/n", ID, None)),
        ("api.url('/n').post({ id })", ("post", "/api/n", None, ID)),
        ("api.post({ id }, '/n')", ("post", "/api/n", None, ID)),
        ("api.url('/v2/n', true).json({ id }).put()", ("put", "/v2/n", None, ID)),
        ("api.url('n').delete()", ("delete", "/apin", None, None)),
    ],
)
def test_a_request_is_put_together_from_its_steps(repo, body, expected):
    (message,) = sent(repo, HEAD, body)
    assert summary(message) == expected


def test_reading_the_reply_is_no_second_request(repo):
    found = sent(repo, HEAD, "(await api.get('/n').res()).headers.get('etag')")
    assert [message.text for message in found] == ["/api/n"]
