from typing import Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices
from edge_sync.commands.progress import Progress

All = Annotated[bool, typer.Option("--all", help="Show every operation, and not the best 20.")]


def run(everything: All = False, form: Format = "text", folder: Folder = HERE) -> None:
    """Rank what the app's users can do and no tool covers."""
    from edge_sync import api
    from edge_sync.report.operations import suggest_text

    with Progress("Reading what the app can do"):
        result = api.suggest(folder, all=everything)
    print_notices(result.notices)
    if form == "json":
        print_json(result.to_json())
    else:
        print(suggest_text(result))
