"""One visit to a running page: the tools that it registers, and what calling them does."""

from __future__ import annotations

import asyncio
import json
import re
import time
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from edge_sync.browser.chromium import reason
from edge_sync.errors import EdgeError
from edge_sync.report.results import Level, safety_level

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Error, Frame, Page, Request, Response

QUIET_SECONDS = 0.4
LOAD_SECONDS = 30  # at least: a short limit on calls must not cut a development build short
_POLL_SECONDS = 0.05
_FRAME = re.compile(r"(?<!\S)\(?https?://[^/\s]+/([^\s?#)]+?)(?:\?[^\s)]*)?:\d+:\d+")


@dataclass(frozen=True)
class PageTool:
    name: str
    description: str
    schema: dict[str, Any]
    annotations: dict[str, Any]  # as an agent reads them
    hints: dict[str, Any]  # as the page gave them
    output_schema: dict[str, Any] = field(default_factory=dict)
    needs_a_person: bool = False  # a form that does not submit itself

    @property
    def level(self) -> Level:
        return safety_level(self.annotations | self.hints)


@dataclass(frozen=True)
class Outcome:
    status: Literal["returned", "refused", "threw", "hung", "navigated"]
    text: str = ""  # the result or the exception
    script: str = ""  # where it was thrown


class Visit:
    def __init__(self, page: Page, url: str, timeout: float) -> None:
        self.page, self.url, self.timeout = page, url, timeout
        self.load_timeout = max(timeout, LOAD_SECONDS)
        self.tools: dict[str, PageTool] = {}  # right now
        self.seen: dict[str, PageTool] = {}  # at any time
        self.rejected: dict[tuple[str, str], None] = {}
        self.failures: dict[str, None] = {}  # uncaught exceptions, and scripts that did not load
        self.refused_forms: list[tuple[str, str]] = []  # right now; one may be mended in a moment
        self.tokens: set[str] = set()  # of origin trials
        self.most_tools = 0  # at one time
        self.native = self.secure = self.has_api = False
        self.is_waiting = self.lacks_waiting = False  # of `waitForToolsUntil`
        self._loading: set[Request] = set()
        self._active_at = time.monotonic()
        page.on("pageerror", self._on_exception)
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_request_end)
        page.on("requestfailed", self._on_request_end)
        page.on("framenavigated", self._on_navigation)

    @classmethod
    async def open(cls, context: BrowserContext, url: str, timeout: float) -> Visit:
        from playwright.async_api import Error

        page = await context.new_page()
        await page.add_init_script(path=Path(__file__).with_name("probe.js"))
        visit = cls(page, url, timeout)
        page.set_default_timeout(visit.load_timeout * 1000)
        try:
            response = await page.goto(url, wait_until="domcontentloaded")
        except Error as error:
            raise EdgeError(
                f"cannot open {shown(url)} ({reason(error)}); start the app and give its address"
            ) from None
        if response and not response.ok:
            raise EdgeError(
                f"{shown(url)} answered {response.status}; give the address of a page of the app"
            )
        visit.tokens.update(response.headers.get("origin-trial", "").split(",") if response else ())
        return visit

    @property
    def refusals(self) -> list[tuple[str, str]]:
        """The name of each tool or form that the browser did not take, with the reason."""
        return [*self.rejected, *self.refused_forms]

    async def settle(self, expected: Set[str], patience: float) -> None:
        """Wait until the page is quiet: briefly once it has `expected`, else for `patience`."""
        self._active_at = started = time.monotonic()
        while True:
            await self._look()
            now = time.monotonic()
            answered = self.tools.keys() | {name for name, _ in self.refusals}
            needed = min(QUIET_SECONDS, patience) if answered and expected <= answered else patience
            is_busy = self._loading or self.is_waiting
            is_quiet = not is_busy and now - self._active_at >= needed
            if is_quiet or now - started > self.load_timeout + patience:
                return
            await asyncio.sleep(_POLL_SECONDS)

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        try:
            answer = await self._ask(self.timeout, "call", name, arguments)
        except TimeoutError:
            return Outcome("hung")
        if answer is None:
            return Outcome("navigated")
        if error := answer.get("error"):
            return Outcome("threw", error["text"], _script(error["stack"]))
        return Outcome("refused" if answer["refused"] else "returned", answer["output"])

    async def _look(self) -> None:
        try:
            state = await self._ask(self.load_timeout, "look")
        except TimeoutError:
            raise EdgeError(
                f"the page did not answer for {self.load_timeout:g} s;"
                " look for an endless loop in it, or raise --timeout"
            ) from None
        tools = {tool["name"]: PageTool(**tool) for tool in state["tools"]} if state else {}
        if state is None or tools != self.tools:
            self._active_at = time.monotonic()
        self.tools = tools
        self.seen |= tools
        if state:
            self.rejected |= dict.fromkeys(map(tuple, state["rejected"]))
            self.native, self.secure, self.has_api = state["native"], state["secure"], state["api"]
            self.refused_forms = list(map(tuple, state["refusedForms"]))
            self.tokens.update(state["tokens"])
            self.most_tools = max(self.most_tools, len(tools))
            self.is_waiting = state["waits"]["pending"] > 0
            self.lacks_waiting |= state["waits"]["isOurs"]

    async def _ask(self, limit: float, method: str, *arguments: object) -> Any:
        """The probe's answer; None where the page went to another address meanwhile."""
        from playwright.async_api import Error

        script = f"(values) => window.__edgeMcpProbe.{method}(...values)"
        try:
            answer = await asyncio.wait_for(self.page.evaluate(script, list(arguments)), limit)
        except Error as error:
            if "context was destroyed" in error.message:
                return None
            raise EdgeError(f"lost the page ({reason(error)}); check it in a browser") from None
        # JavaScript can cut an emoji in half, and half of one cannot be written as UTF-8.
        return json.loads(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))

    def _on_exception(self, error: Error) -> None:
        text = f"{error.name}: {error.message}" if error.name else error.message
        script = _script(error.stack or "")
        self.failures[f"{text} (in {script})" if script else text] = None

    def _on_navigation(self, frame: Frame) -> None:
        if frame.parent_frame is None:
            self._loading.clear()  # the old document's requests may never report an end

    def _on_request(self, request: Request) -> None:
        if request.resource_type in ("script", "document"):
            self._loading.add(request)

    def _on_response(self, response: Response) -> None:
        if response.status >= 400 and response.request.resource_type == "script":
            self.failures[f"{shown(response.url)} answered {response.status}"] = None

    def _on_request_end(self, request: Request) -> None:
        if request.resource_type in ("script", "document"):
            self._loading.discard(request)
            self._active_at = time.monotonic()
        if request.resource_type == "script" and request.failure not in (None, "net::ERR_ABORTED"):
            self.failures[f"{shown(request.url)} did not load ({request.failure})"] = None


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def shown(url: str) -> str:
    """Less the password and the query, where tokens travel."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _script(stack: str) -> str:
    """The innermost script. Its line is left out, as servers rewrite scripts."""
    found = _FRAME.search(stack)
    return found[1] if found else ""
