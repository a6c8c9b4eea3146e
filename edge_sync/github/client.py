"""GitHub's REST API, with paging and the retries that its documentation asks for."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from typing import Any

import requests

from edge_sync.errors import EdgeError
from edge_sync.github import runner
from edge_sync.secrets.mask import masked

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 300


class ApiError(EdgeError):
    def __init__(self, request: str, status: int, reason: str) -> None:
        super().__init__(f"GitHub answered {request} with {status}: {reason}")
        self.status = status


class Client:
    def __init__(self, token: str) -> None:
        self._token = token
        self._root = os.environ.get("GITHUB_API_URL", "https://api.github.com").rstrip("/")
        self.repository = runner.variable("GITHUB_REPOSITORY")
        self._session = requests.Session()
        self._session.auth = self._sign  # a plain header would lose to a ~/.netrc

    def call(self, method: str, path: str, **body: object) -> Any:
        """A `path` that does not start with "/" is below this repository."""
        response = self._send(method, self._url(path), json=body or None)
        return response.json() if response.content else None

    def pages(self, path: str, **query: str) -> Iterator[Any]:
        response = self._send("GET", self._url(path), params={**query, "per_page": "100"})
        yield from response.json()
        while url := response.links.get("next", {}).get("url"):
            if not url.startswith(f"{self._root}/"):
                raise EdgeError(f"a next page lies outside {self._root}; check GITHUB_API_URL")
            response = self._send("GET", url)
            yield from response.json()

    def _url(self, path: str) -> str:
        return self._root + (path if path.startswith("/") else f"/repos/{self.repository}/{path}")

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        request.headers["Accept"] = "application/vnd.github+json"
        request.headers["X-GitHub-Api-Version"] = "2022-11-28"
        return request

    def _send(self, method: str, url: str, **options: Any) -> requests.Response:
        request = f"{method} {url.removeprefix(self._root)}"
        for attempt in range(ATTEMPTS):
            try:
                response = self._session.request(method, url, timeout=30, **options)
            except requests.RequestException as error:
                reason, wait = type(error).__name__, 2.0**attempt
            else:
                if response.ok:
                    return response
                asked = _wait_for(response, attempt)
                if asked is None:
                    raise ApiError(request, response.status_code, _reason(response))
                reason, wait = f"{response.status_code}: {_reason(response)}", asked
            if wait > LONGEST_WAIT_SECONDS or attempt == ATTEMPTS - 1:
                break
            time.sleep(wait)
        raise EdgeError(f"GitHub did not serve {request} ({reason}); run the job again later")


def _wait_for(response: requests.Response, attempt: int) -> float | None:
    """None where asking again would not help."""
    status, headers = response.status_code, response.headers
    if status not in (403, 429) and status < 500:
        return None
    if (seconds := headers.get("retry-after", "")).isdigit():
        return int(seconds)
    if status >= 500:
        return 2.0**attempt
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return max(int(reset) - time.time(), 0) + 1
    if status == 429 or "rate limit" in response.text.lower():
        return 60 * 2.0**attempt
    return None


def _reason(response: requests.Response) -> str:
    try:
        answer = response.json()
        return "; ".join([answer["message"], *(e["message"] for e in answer.get("errors", []))])
    except (ValueError, KeyError, TypeError):
        return masked(response.text)[:300] or response.reason
