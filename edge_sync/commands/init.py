from typing import Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices


def run(
    framework: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Use this in place of the framework that is detected."),
    ] = None,
    output: Format = "text",
    folder: Folder = HERE,
) -> None:
    """Set an app up for tools. Overwrites nothing."""
    from edge_sync.scaffold.setup.init import init, init_text

    result = init(folder, framework=framework)
    print_notices(result.notices)
    if output == "json":
        print_json(result.to_json())
    else:
        print(init_text(result))
