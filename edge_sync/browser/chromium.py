"""Finding and starting the user's Chromium or Chrome."""

from __future__ import annotations

import os
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from edge_sync.errors import EdgeError

if TYPE_CHECKING:
    from playwright.async_api import Browser

VARIABLE = "EDGE_MCP_BROWSER"

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# Chrome's installers for macOS and Windows leave it off PATH.
_INSTALLED = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
)
_QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)


def find(chosen: str | None, env: Mapping[str, str]) -> str:
    if chosen := chosen or env.get(VARIABLE):
        if found := shutil.which(Path(chosen).expanduser()):
            return str(found)
        raise EdgeError(f"{chosen} is not a program; give --browser or {VARIABLE} Chrome's path")
    for name in (*_NAMES, *map(os.path.expandvars, _INSTALLED)):
        # Windows also looks in the current folder, whose files we must not run.
        if (found := shutil.which(name)) and Path(found).is_absolute():
            return found
    raise EdgeError(f"no Chromium or Chrome is on PATH; install one, or set {VARIABLE} to its path")


def flags(native: bool) -> list[str]:
    return [*_QUIET, "--enable-features=WebMCP" if native else "--disable-blink-features=WebMCP"]


@asynccontextmanager
async def running(program: str, native: bool) -> AsyncIterator[Browser]:
    """A headless browser with a new, empty profile."""
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        raise EdgeError(
            "`verify` needs Playwright; install edge-sync again with its `browser` extra,"
            " as in `uv tool install '.[browser]'`"
        ) from None

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=program, args=flags(native), chromium_sandbox=not is_root
            )
        except Error as error:
            raise EdgeError(
                f"{program} did not start ({reason(error)}); name another with --browser"
            ) from None
        yield browser  # leaving Playwright closes it, however the visit ends


def reason(error: Exception) -> str:
    """Playwright's message, less the name of the call and its log."""
    return str(error).partition("\n")[0].split(": ", 1)[-1].partition(" at http")[0]
