import gc
from typing import Annotated, Literal

import typer

from edge_sync.commands.options import HERE, Folder, Since, print_notices
from edge_sync.commands.progress import Progress
from edge_sync.report import formats


def run(
    folder: Folder = HERE,
    since: Since = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on any finding, or if a tool's file is unread.")
    ] = False,
    form: Annotated[
        Literal[formats.FORMATS],  # type: ignore[valid-type]
        typer.Option("--format", help="The form of stdout."),
    ] = "text",
) -> None:
    """Find drift. Writes nothing and needs no key."""
    gc.disable()  # a check frees next to nothing before its process ends
    from edge_sync import api

    with Progress("Checking the tools"):
        result = api.check(folder, since=since)
    print_notices(result.notices)
    if strict and result.unread:
        print_notices([f"--strict fails, as these could not be read: {', '.join(result.unread)}"])
    print(formats.render(form, result, folder))
    raise typer.Exit(result.exit_code(strict))
