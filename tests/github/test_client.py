"""Paging and retries."""

import time

import pytest

from edge_sync.errors import EdgeError
from edge_sync.github import client as client_module
from edge_sync.github.client import ApiError, Client
from edge_sync.github.comment import keep_comment
from edge_sync.github.state import Plan
from tests.github.server import BOT, TOKEN, GitHub

COMMENTS = "issues/7/comments"
PLAN = Plan("pr", ".", "", number=7)
MARKER = "<!-- edge-mcp pr-7 -->"


@pytest.fixture
def github(monkeypatch):
    server = GitHub()
    server.waits = []
    monkeypatch.setattr(client_module.time, "sleep", server.waits.append)
    monkeypatch.setenv("GITHUB_API_URL", f"{server.url}/api/v3/")
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/shop")
    monkeypatch.setenv("IS_WORKFLOW_TOKEN", "true")
    yield server
    server.close()


def fail(github, times, status, message="", headers=None):
    for _ in range(times):
        github.before("", lambda: (status, {"message": message}, headers or {}))


def test_every_page_is_read(github):
    for number in range(250):
        github.comment(str(number))
    assert [each["body"] for each in Client(TOKEN).pages(COMMENTS)] == list(map(str, range(250)))


def test_a_next_page_outside_the_api_is_not_followed(github):
    github.before("", lambda: (200, [], {"Link": f'<{github.url}/elsewhere>; rel="next"'}))
    with pytest.raises(EdgeError, match="lies outside"):
        list(Client(TOKEN).pages(COMMENTS))
    assert len(github.requests) == 1


@pytest.mark.parametrize(
    ("status", "message", "headers", "waits"),
    [
        (502, "", {}, [1, 2]),
        (429, "", {"Retry-After": 7}, [7, 7]),
        (403, "", {"Retry-After": 7}, [7, 7]),
        (403, "", {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1030}, [31, 31]),
        (403, "You have exceeded a secondary rate limit", {}, [60, 120]),
    ],
)
def test_it_waits_as_github_asks(github, monkeypatch, status, message, headers, waits):
    monkeypatch.setattr(time, "time", lambda: 1000)
    fail(github, 2, status, message, headers)
    assert Client(TOKEN).call("GET", COMMENTS) == []
    assert github.waits == waits


@pytest.mark.parametrize(("headers", "requests"), [({}, 4), ({"Retry-After": 3600}, 1)])
def test_it_gives_up_on_a_lasting_failure_or_a_long_wait(github, headers, requests):
    fail(github, 9, 503, "Unavailable", headers)
    with pytest.raises(EdgeError, match=r"503: Unavailable.*run the job again"):
        Client(TOKEN).call("GET", COMMENTS)
    assert len(github.requests) == requests


def test_a_refusal_is_not_retried(github):
    with pytest.raises(ApiError, match="401: Bad credentials"):
        Client("wrong").call("GET", COMMENTS)
    assert github.waits == []


def test_a_post_that_failed_after_it_took_effect_leaves_one_comment(github):
    github.before("POST", lambda: github.comment(f"{MARKER}\nnews") and (502, None, {}))
    keep_comment(Client(TOKEN), PLAN, "news", has_news=True)
    assert [each["id"] for each in github.comments] == [100]


@pytest.mark.parametrize(
    "us", [BOT, {"login": "release", "type": "User"}, {"login": "our-app[bot]", "type": "Bot"}]
)
def test_only_our_own_comment_is_edited(github, monkeypatch, us):
    monkeypatch.setenv("IS_WORKFLOW_TOKEN", str(us == BOT).lower())
    github.user = us
    other_bot = {"login": "other[bot]", "type": "Bot"} if us == BOT else BOT
    for user in ({"login": "stranger", "type": "User"}, other_bot):
        github.comment(f"{MARKER}\ntheirs", user)
    for text in ("first", "second"):
        keep_comment(Client(TOKEN), PLAN, text, has_news=True)
    assert [each["body"].split("\n")[1] for each in github.comments] == ["theirs"] * 2 + ["second"]
