"""Whether a visitor's Chrome, which has no flag set, would see the tools that ours saw."""

from __future__ import annotations

import asyncio
import base64
import json
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from edge_sync.browser.visit import QUIET_SECONDS, Visit, is_local, shown

_WITHOUT_WEBMCP = "delete Document.prototype.modelContext; delete Navigator.prototype.modelContext;"
_HAS_WEBMCP = "() => Boolean(document.modelContext ?? navigator.modelContext)"
_PAYLOAD_START = 69  # after a version, a signature and a length


class Token(NamedTuple):
    host: str
    expiry: datetime
    covers_subdomains: bool


async def note(visit: Visit, patience: float) -> str | None:
    if not visit.native or not visit.seen:
        return None
    lack = _lack_of_token(visit)
    if lack is None or await _has_polyfill(visit, patience):
        return None
    return (
        f"Chrome without a flag would see no tools on {shown(visit.url)}:"
        f" the page loads no polyfill, and {lack}"
    )


def _lack_of_token(visit: Visit) -> str | None:
    """Signatures are not checked."""
    tokens = list(filter(None, map(_token, visit.tokens)))
    if not tokens:
        return "has no origin-trial token for WebMCP"
    live = [token for token in tokens if token.expiry > datetime.now(UTC)]
    if not live:
        return f"its origin-trial token expired on {max(one.expiry for one in tokens):%Y-%m-%d}"
    # A development server has the token of the real site.
    if is_local(visit.url) or any(_covers(token, visit.url) for token in live):
        return None
    return "its origin-trial token is for another origin"


def _token(text: str) -> Token | None:
    try:
        said = json.loads(base64.b64decode(text)[_PAYLOAD_START:])
        expiry = datetime.fromtimestamp(said["expiry"], UTC)
        token = Token(urlsplit(said["origin"]).hostname or "", expiry, "isSubdomain" in said)
        return token if said["feature"].startswith("WebMCP") else None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError):
        return None


def _covers(token: Token, url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host == token.host or (token.covers_subdomains and host.endswith(f".{token.host}"))


async def _has_polyfill(visit: Visit, patience: float) -> bool:
    """A polyfill shows itself only where the API is missing. True where we cannot tell."""
    from playwright.async_api import Error

    page = await visit.page.context.new_page()
    await page.add_init_script(_WITHOUT_WEBMCP)
    with suppress(Error, TimeoutError):
        await page.goto(visit.url, timeout=visit.load_timeout * 1000)
        deadline = time.monotonic() + patience
        while not await asyncio.wait_for(page.evaluate(_HAS_WEBMCP), visit.load_timeout):
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(QUIET_SECONDS)
    return True
