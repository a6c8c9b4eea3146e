"""The options and output conventions that commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

HERE = Path()

Folder = Annotated[
    Path,
    typer.Option(
        "-C",
        metavar="DIR",
        exists=True,
        file_okay=False,
        show_default=False,
        help="Act on the app in this folder.",
    ),
]
Format = Annotated[Literal["text", "json"], typer.Option("--format", help="The form of stdout.")]
Since = Annotated[
    str | None, typer.Option("--since", metavar="REF", help="Use this commit as the baseline.")
]


def print_json(result: object) -> None:
    import json

    print(json.dumps(result, indent=2 if sys.stdout.isatty() else None))


def print_notices(notices: Iterable[str]) -> None:
    from edge_sync.report.text import one_line

    for notice in notices:
        print(f"note: {one_line(notice)}", file=sys.stderr)
