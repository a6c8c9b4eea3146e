"""`verify`: prove the tools in the running app."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from edge_sync.browser import calls as calling
from edge_sync.browser import chromium
from edge_sync.browser.result import Call, VerifyResult
from edge_sync.browser.rules import Judge, Source
from edge_sync.browser.visit import Outcome, Visit, shown
from edge_sync.errors import EdgeError
from edge_sync.report.results import SEVERITIES
from edge_sync.report.text import one_line
from edge_sync.secrets.mask import Secrets
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import open_app

_MOST_CHARACTERS = 500


def verify(
    url: str,
    folder: str | Path = ".",
    *,
    calls: Sequence[calling.Request] = (),
    browser: str | None = None,
    native: bool = True,
    wait: float = 3,
    timeout: float = 30,
) -> VerifyResult:
    """Open `url`, compare its tools with those in `folder`, and call the ones that are safe."""
    url = _address(url)
    app = open_app(folder)
    program = chromium.find(browser, app.settings.env)
    index = index_tools(app, app.tree)
    source, secrets = Source.of(index), Secrets(app.settings.env)

    def tidy(text: str) -> str:
        # Masked first: half of a key would not be recognised.
        text = secrets.mask(text)
        return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"

    async def drive() -> tuple[Visit, list[tuple[str, Outcome]]]:
        async with chromium.running(program, native) as running:
            visit = await Visit.open(running, url, timeout)
            await visit.settle(source.names, wait)
            if problem := _nothing_to_check(visit, source):
                raise EdgeError(tidy(one_line(f"{shown(url)} {problem}")))
            calling.require_valid(calls, visit, source.names)
            return visit, await calling.run(visit, calls, wait)

    visit, done = asyncio.run(drive())
    asked = {name for name, _ in calls}
    found = Judge(shown(url), source, visit).findings(done, asked)
    kept = dict.fromkeys(
        replace(finding, message=tidy(finding.message), hint=tidy(finding.hint))
        for finding in found
        if finding.rule not in app.settings.ignore
    )
    # A page's data stays out of the log unless the user asked for it.
    called = (
        Call(
            name, end.status, tidy(end.text) if name in asked and end.status == "returned" else None
        )
        for name, end in done
    )
    result = VerifyResult(
        findings=tuple(sorted(kept, key=lambda finding: SEVERITIES.index(finding.severity))),
        tools=tuple(sorted(visit.seen)),
        called=tuple(called),
        not_called=tuple(calling.skipped(visit, done)),
        native=visit.native,
        notices=(*app.settings.notices, *index.notices, *_notices(source, visit, url)),
    )
    return secrets.mask(result)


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


def _nothing_to_check(visit: Visit, source: Source) -> str | None:
    if not visit.secure:
        return "is not a secure context, so has no WebMCP; use localhost or HTTPS"
    if visit.seen or visit.rejected or source.names:
        return None
    failure = next(iter(visit.failures), None)
    fix = f"it failed: {failure}" if failure else "if they come late, raise --wait"
    return f"registers no tools to check; {fix}"


def _notices(source: Source, visit: Visit, url: str) -> Iterator[str]:
    if not source.tools:
        yield "no tools are in this folder's source, so the page's were not compared with it"
    if any(tool.name is None for tool in source.tools):
        yield "tools whose names are computed were not compared with the page"
    if shown(visit.page.url).rstrip("/") != shown(url).rstrip("/"):
        yield f"the page went on to {shown(visit.page.url)}"
