"""The cookies and storage that a run starts with. Their values are never shown."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from edge_sync.errors import EdgeError

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext

_HOW = "save one with `npx playwright open --save-storage=FILE URL`"
_SHORTEST_CREDENTIAL = 16


@dataclass(frozen=True)
class Session:
    state: Any = field(default=None, repr=False)

    @classmethod
    def read(cls, path: str | Path) -> Session:
        try:
            state = json.loads(Path(path).read_bytes())
        except OSError as error:
            raise EdgeError(f"cannot read {path} ({error.strerror}); {_HOW}") from None
        except (ValueError, RecursionError):
            state = None
        if not isinstance(state, dict) or not {"cookies", "origins"} & state.keys():
            raise EdgeError(f"{path} is not a Playwright storage state; {_HOW}")
        return cls(state)

    @property
    def values(self) -> set[str]:
        """Also those inside a value that is JSON, or is escaped as in a URL."""
        return set(_texts(self.state, is_value=False))

    @property
    def credentials(self) -> set[str]:
        """The cookies that the server hides from scripts. Other values may be plain data."""
        cookies = self.state.get("cookies", []) if self.state else []
        hidden = (cookie["value"] for cookie in cookies if cookie.get("httpOnly"))
        return {value for value in hidden if len(value) >= _SHORTEST_CREDENTIAL}

    async def open(self, browser: Browser, trusts_any_certificate: bool) -> BrowserContext:
        from playwright.async_api import Error

        try:
            return await browser.new_context(
                storage_state=self.state, ignore_https_errors=trusts_any_certificate
            )
        except Error:  # its message may quote a value
            raise EdgeError(f"the browser refused the storage state; {_HOW}") from None


def _texts(data: object, is_value: bool) -> Iterator[str]:
    if isinstance(data, dict):
        for key, item in data.items():
            yield from _texts(item, is_value or key in ("value", "valueEncoded"))
    elif isinstance(data, list):
        for item in data:
            yield from _texts(item, is_value)
    elif isinstance(data, str) and is_value:
        yield from (data, unquote(data), json.dumps(data, ensure_ascii=False)[1:-1])
        with suppress(ValueError, RecursionError):
            yield from _texts(json.loads(unquote(data)), is_value)
