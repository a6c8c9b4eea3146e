import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices
from edge_sync.commands.progress import Progress


def run(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE:SYMBOL]...",
            help="Operations, as `suggest` prints them. With none, pick from its list.",
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The name, for one tool.")
    ] = None,
    level: Annotated[
        Literal["read", "reversible", "confirm"] | None,
        typer.Option(help="The safety level. Without it, the operation's effects decide."),
    ] = None,
    form: Format = "text",
    folder: Folder = HERE,
) -> None:
    """Write and register tools for operations of the app."""
    from edge_sync.scaffold.adding.add import add_text, add_tools

    if not targets and form == "text" and sys.stdin.isatty() and sys.stdout.isatty():
        targets = _pick(folder)
        if not targets:
            return
    with Progress("Writing and checking the tools"):
        results = add_tools(targets or [], folder, name=name, level=level)
    print_notices(list(dict.fromkeys(notice for one in results for notice in one.notices)))
    print_notices([f"nothing was written: {one.unplaced}" for one in results if one.unplaced])
    is_one = len(targets or ()) == 1
    if form == "json":
        each = [one.to_json() for one in results]
        print_json(each[0] if is_one else {"tools": each})
    else:
        print(add_text(results))
    raise typer.Exit(any(one.refusals or (one.unplaced and not is_one) for one in results))


def _pick(folder: Path) -> list[str]:
    from edge_sync import api
    from edge_sync.report.operations import suggest_text
    from edge_sync.report.text import one_line

    with Progress("Reading what the app can do"):
        result = api.suggest(folder)
    addable = [one for one in result.operations if one.command]
    if not addable:
        print(suggest_text(result))
        return []
    offered = {}
    for number, one in enumerate(addable, 1):
        offered[str(number)] = f"{one.file}:{one.symbol}"
        print(one_line(f"{number:>2}  {one.symbol} ({one.level}) in {one.file}"))
    while True:
        answer = typer.prompt("Numbers to add, such as 1 2 5", default="", show_default=False)
        picked = answer.replace(",", " ").split()
        if all(number in offered for number in picked):
            return [offered[number] for number in picked]
        print(f"Give numbers from 1 to {len(offered)}, or nothing to stop.")
