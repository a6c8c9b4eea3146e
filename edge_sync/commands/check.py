from typing import Annotated, Literal

import typer

from edge_sync.commands.options import HERE, Folder, Since, print_notices
from edge_sync.report import formats


def run(
    folder: Folder = HERE,
    since: Since = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on any finding, not only on an error.")
    ] = False,
    form: Annotated[
        Literal[formats.FORMATS],  # type: ignore[valid-type]
        typer.Option("--format", help="The form of stdout."),
    ] = "text",
) -> None:
    """Find drift. Writes nothing and needs no key."""
    from edge_sync import api
    from edge_sync.report.results import exit_code

    result = api.check(folder, since=since)
    print_notices(result.notices)
    print(formats.render(form, result, folder))
    raise typer.Exit(exit_code(result.findings, strict))
