"""`edge-mcp doctor`."""

from typing import Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json


def run(
    folder: Folder = HERE,
    engine: Annotated[
        str | None, typer.Option("--engine", metavar="NAME", help="Check a run with this engine.")
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="NAME", help="Check a run with this model.")
    ] = None,
    form: Format = "text",
) -> None:
    """Show what a run would use, and what is wrong with it.

    It spends no tokens and prints no secret. Exits 1 if it finds a problem.
    """
    from edge_sync.commands.doctor.diagnosis import diagnose

    diagnosis = diagnose(folder, engine=engine, model=model)
    if form == "json":
        print_json(diagnosis.to_json())
    else:
        print(diagnosis.to_text())
    raise typer.Exit(int(bool(diagnosis.problems)))
