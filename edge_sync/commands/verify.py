from typing import Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices


def run(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Pages of the running app.")],
    call: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=JSON", help="Also call this tool. May be repeated."),
    ] = None,
    storage_state: Annotated[
        str | None, typer.Option(metavar="FILE", help="Sign in with a Playwright storage state.")
    ] = None,
    polyfill: Annotated[
        bool, typer.Option("--polyfill", help="Turn the browser's own WebMCP off.")
    ] = False,
    browser: Annotated[
        str | None, typer.Option(metavar="PATH", help="The Chromium or Chrome to run.")
    ] = None,
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="How long to wait for a late tool.")
    ] = 3,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, help="The limit on each call.")
    ] = 30,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on any finding.")] = False,
    output: Format = "text",
    folder: Folder = HERE,
) -> None:
    """Check the tools of the running app in a browser."""
    from edge_sync.browser.calls import parse
    from edge_sync.browser.result import verify_text
    from edge_sync.browser.verify import verify
    from edge_sync.report.results import exit_code

    result = verify(
        urls,
        folder,
        calls=[parse(text) for text in call or ()],
        storage_state=storage_state,
        browser=browser,
        native=not polyfill,
        wait=wait,
        timeout=timeout,
    )
    print_notices(result.notices)
    if output == "json":
        print_json(result.to_json())
    else:
        print(verify_text(result))
    raise typer.Exit(exit_code(result.findings, strict))
