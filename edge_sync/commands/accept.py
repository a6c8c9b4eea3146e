import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices
from edge_sync.commands.progress import Progress

if TYPE_CHECKING:
    from edge_sync.report.accepted import OpenReviews


def run(
    tools: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TOOL]...", help="Tools, or FILE:SYMBOL to decline a proposal."),
    ] = None,
    folder: Folder = HERE,
    everything: Annotated[
        bool, typer.Option("--all", help="Accept every review, and decline every proposal.")
    ] = False,
    judged: Annotated[
        bool, typer.Option("--judged", help="Accept the tools that an agent said still hold.")
    ] = False,
    form: Format = "text",
) -> None:
    """Say that a tool under review is fine as it is."""
    from edge_sync import api
    from edge_sync.report.accepted import accept_text

    is_walk = not (tools or everything or judged) and form == "text"
    can_ask = is_walk and sys.stdin.isatty() and sys.stdout.isatty()
    with Progress("Finding the open reviews") as progress:
        ask = partial(_ask, progress) if can_ask else None
        result = api.accept(folder, tools or (), all=everything, judged=judged, ask=ask)
    print_notices(result.notices)
    if form == "json":
        print_json(result.to_json())
    else:
        print(accept_text(result))


def _ask(progress: Progress, reviews: "OpenReviews") -> bool:
    from edge_sync.report.accepted import question_text
    from edge_sync.report.text import one_line

    progress.stop()
    print(question_text(reviews))
    is_proposal = reviews.findings[0].rule == "new-operation"
    question = "Decline a tool for" if is_proposal else "Accept the reviews of"
    return typer.confirm(f"{question} {one_line(reviews.name)}?")
