"""`verify`: prove the tools in the running app."""

from __future__ import annotations

import asyncio
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from edge_sync.browser import calls as calling
from edge_sync.browser import chromium, stock
from edge_sync.browser.result import Call, PageTools, Skip, VerifyResult
from edge_sync.browser.rules import Judge, Source
from edge_sync.browser.session import Session
from edge_sync.browser.visit import Outcome, Visit, is_local, shown
from edge_sync.errors import EdgeError
from edge_sync.report.results import SEVERITIES, Finding
from edge_sync.report.text import one_line, some
from edge_sync.secrets.mask import Secrets
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import open_app

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

_MOST_CHARACTERS = 500

Done = dict[Visit, list[tuple[str, Outcome]]]


def verify(
    url: str | Sequence[str],
    folder: str | Path = ".",
    *,
    calls: Sequence[calling.Request] = (),
    storage_state: str | Path | None = None,
    browser: str | None = None,
    native: bool = True,
    wait: float = 3,
    timeout: float = 30,
) -> VerifyResult:
    """Open each page, compare its tools with those in `folder`, and call the ones that are safe."""
    urls = list(dict.fromkeys(map(_address, [url] if isinstance(url, str) else url)))
    app = open_app(folder)
    session = Session.read(storage_state) if storage_state else Session()
    program = chromium.find(browser, app.settings.env)
    index = index_tools(app, app.tree)
    source = Source.of(index)
    private = (one for one in session.values if not any(one in name for name in source.names))
    run = _Run(source, session, Secrets(app.settings.env, private), calls, wait, timeout)

    async def drive() -> tuple[Done, list[str | None]]:
        async with chromium.running(program, native) as running:
            # A development server signs its own certificate.
            context = await session.open(running, trusts_any_certificate=all(map(is_local, urls)))
            done = await run.visit(context, urls)
            return done, [await stock.note(visit, wait) for visit in done]

    try:
        done, notes = asyncio.run(drive())
    except EdgeError as error:
        raise EdgeError(run.tidy(str(error))) from None
    notices = [*app.settings.notices, *index.notices, *_notices(source, done), *filter(None, notes)]
    return run.secrets.mask(_result(run, done, notices, app.settings.ignore))


def _result(run: _Run, done: Done, notices: list[str], ignore: Collection[str]) -> VerifyResult:
    findings = [one for one in run.findings(done) if one.rule not in ignore]
    called = tuple(run.called(done))
    tools: set[str] = set()
    skipped: list[Skip] = []
    for visit in done:
        tools.update(visit.seen)
        skipped += calling.skipped(visit, {call.tool for call in called})
    return VerifyResult(
        findings=tuple(sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))),
        tools=tuple(sorted(tools)),
        called=called,
        not_called=tuple(dict.fromkeys(skipped)),
        native=all(visit.native for visit in done),
        notices=tuple(dict.fromkeys(notices)),
        pages=tuple(PageTools(shown(visit.url), tuple(sorted(visit.seen))) for visit in done),
    )


@dataclass(frozen=True)
class _Run:
    source: Source
    session: Session
    secrets: Secrets
    calls: Sequence[calling.Request]
    wait: float
    timeout: float

    @property
    def asked(self) -> Set[str]:
        return {name for name, _ in self.calls}

    def tidy(self, text: str) -> str:
        # Masked first: half of a key would not be recognised.
        text = self.secrets.mask(text)
        return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"

    async def visit(self, context: BrowserContext, urls: list[str]) -> Done:
        visits = []
        for url in urls:
            visits.append(await Visit.open(context, url, self.timeout))
            await visits[-1].settle(self.source.names, self.wait)
        _require_something_to_check(visits, self.source)
        shares = calling.share(self.calls, visits)
        for visit, calls in shares.items():
            calling.require_valid(calls, visit, self.source.names)
        return {v: await calling.run(v, one, self.wait, self.asked) for v, one in shares.items()}

    def findings(self, done: Done) -> Iterator[Finding]:
        """Each once, and with its pages if it does not hold on all of them."""
        pages: dict[Finding, dict[str, None]] = {}
        for visit, outcomes in done.items():
            url = shown(visit.url)
            elsewhere = {name for other in done if other is not visit for name in other.seen}
            judge = Judge(url, self.source, visit, elsewhere, self.session.credentials)
            for one in judge.findings(outcomes, self.asked):
                tidied = replace(one, message=self.tidy(one.message), hint=self.tidy(one.hint))
                pages.setdefault(tidied, {})[url] = None
        for one, urls in pages.items():
            is_plain = len(urls) == len(done) or one.file in urls
            yield one if is_plain else replace(one, message=f"{one.message} ({some(list(urls))})")

    def called(self, done: Done) -> Iterator[Call]:
        """A page's data stays out of the log unless the user asked for it."""
        for outcomes in done.values():
            for name, end in outcomes:
                is_shown = name in self.asked and end.status == "returned"
                yield Call(name, end.status, self.tidy(end.text) if is_shown else None)


def _address(url: str) -> str:
    full = url if "://" in url else f"http://{url}"
    try:
        parts = urlsplit(full)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web:
        raise EdgeError("that is not a web address; give one such as http://localhost:5173")
    return full


def _require_something_to_check(visits: list[Visit], source: Source) -> None:
    for visit in visits:
        if not visit.secure:
            problem = "is not a secure context, so has no WebMCP; use localhost or HTTPS"
            raise EdgeError(f"{shown(visit.url)} {problem}")
    if source.names or any(visit.seen or visit.refusals for visit in visits):
        return
    failure = next(iter(visits[0].failures), None)
    fix = f"it failed: {failure}" if failure else "if they come late, raise --wait"
    raise EdgeError(one_line(f"{shown(visits[0].url)} registers no tools to check; {fix}"))


def _notices(source: Source, done: Done) -> Iterator[str]:
    if not source.tools:
        yield "no tools are in this folder's source, so the page's were not compared with it"
    if any(tool.name is None for tool in source.tools):
        yield "tools whose names are computed were not compared with the page"
    for visit in done:
        yield from _of_a_page(visit, shown(visit.url) if len(done) > 1 else "the page")
        if len(done) > 1 and not visit.seen:
            yield f"{shown(visit.url)} registers no tools"


def _of_a_page(visit: Visit, page: str) -> Iterator[str]:
    if shown(visit.page.url).rstrip("/") != shown(visit.url).rstrip("/"):
        yield f"{page} went on to {shown(visit.page.url)}"
    if visit.is_waiting:
        yield f"{page} gave waitForToolsUntil a promise that did not settle in time"
    if visit.lacks_waiting:
        yield f"{page} calls waitForToolsUntil, which this browser lacks; be sure to use `?.()`"
