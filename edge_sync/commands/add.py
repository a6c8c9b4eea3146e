from typing import Annotated, Literal

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices


def run(
    target: Annotated[
        str,
        typer.Argument(
            metavar="FILE:SYMBOL", help="A function, or a method as store.method or Class.method."
        ),
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The tool's name.")
    ] = None,
    level: Annotated[
        Literal["read", "reversible", "confirm"] | None,
        typer.Option(help="The safety level. Without it, @readonly gives read; else confirm."),
    ] = None,
    form: Format = "text",
    folder: Folder = HERE,
) -> None:
    """Write and register a tool for a function of the app."""
    from edge_sync.scaffold.adding.add import add_text, add_tool

    result = add_tool(target, folder, name=name, level=level)
    print_notices(result.notices)
    if result.unplaced:
        print_notices([f"nothing was written: {result.unplaced}"])
    if form == "json":
        print_json(result.to_json())
    else:
        print(add_text(result))
    raise typer.Exit(bool(result.refusals))
