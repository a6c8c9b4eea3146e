"""The public catalog of skills, skills.sh, or the stand-in that SKILLS_API_URL names."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser

import requests
import urllib3

from edge_sync.errors import EdgeError
from edge_sync.skills.skill import tidy
from edge_sync.skills.sources import GITHUB_REPO

ORIGIN = "https://skills.sh"
POOL = 20
_MAX_REPLY_BYTES = 1_000_000
_SKILL_ID = re.compile(r"\w[\w.:& -]{0,127}")


@dataclass(frozen=True)
class Entry:
    source: str  # always `owner/repo`, so that the catalog cannot point at a folder or a host
    skill: str
    description: str = ""


@dataclass(frozen=True)
class Catalog:
    origin: str

    @classmethod
    def named_by(cls, env: Mapping[str, str]) -> Catalog:
        return cls((env.get("SKILLS_API_URL") or ORIGIN).strip().rstrip("/"))

    def search(self, query: str, seconds: float) -> list[Entry]:
        reply = self._get("api/search", {"q": query, "limit": str(POOL)}, seconds)
        try:
            rows = json.loads(reply)["skills"]
        except (ValueError, TypeError, KeyError, RecursionError):
            rows = None
        if not isinstance(rows, list):
            raise EdgeError("its answer is not a list of skills")
        return list(dict.fromkeys(filter(None, map(_entry, rows))))[:POOL]

    def description(self, entry: Entry, seconds: float) -> str:
        """Search results have none, so it is read from the skill's page."""
        page = _Page()
        html = self._get(f"{entry.source}/{entry.skill}", {}, seconds).decode(errors="replace")
        with suppress(AssertionError):  # how the parser refuses some broken markup
            page.feed(html)
        return page.description

    def _get(self, path: str, params: dict[str, str], seconds: float) -> bytes:
        url, deadline, body = f"{self.origin}/{path}", time.monotonic() + seconds, b""
        try:
            with requests.Session() as session:
                # The user's proxy and certificates apply; their `.netrc` does not.
                route = session.merge_environment_settings(url, {}, True, None, None)
                session.trust_env = False
                with session.get(url, params=params, timeout=seconds, **route) as response:
                    _check_status(response.status_code)
                    # The timeout is for each read, so a trickle needs a check of its own.
                    while len(body) < _MAX_REPLY_BYTES and (
                        part := response.raw.read1(65536, True)
                    ):
                        body += part
                        if time.monotonic() > deadline:
                            raise requests.Timeout
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            raise EdgeError("it did not answer in time") from None
        except ValueError:
            raise EdgeError("SKILLS_API_URL is not an http or https address") from None
        except (OSError, urllib3.exceptions.HTTPError):
            raise EdgeError("it cannot be reached") from None
        return body


def _check_status(status: int) -> None:
    if status == 429:
        raise EdgeError("it is limiting requests, HTTP 429")
    if status != 200:
        raise EdgeError(f"it answered HTTP {status}")


def _entry(row: object) -> Entry | None:
    """None for a row that `use_skill` could not load."""
    if not isinstance(row, dict):
        return None
    source, skill = row.get("source"), row.get("skillId") or row.get("name")
    if not isinstance(source, str) or not GITHUB_REPO.fullmatch(source) or len(source) > 140:
        return None
    if not isinstance(skill, str) or not _SKILL_ID.fullmatch(skill):
        return None
    description = row.get("description")
    return Entry(source, skill, tidy(description) if isinstance(description, str) else "")


class _Page(HTMLParser):
    description = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        fields = dict(attrs)
        key = fields.get("name") or fields.get("property")
        if tag == "meta" and key in ("description", "og:description") and not self.description:
            self.description = tidy(fields.get("content") or "")
