from typing import TYPE_CHECKING, Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, Since, print_json, print_notices
from edge_sync.commands.progress import Progress
from edge_sync.errors import EdgeError

if TYPE_CHECKING:
    from edge_sync.report.generated import GenerateResult


def run(
    folder: Folder = HERE,
    engine: Annotated[
        str | None,
        typer.Option(
            "--engine", metavar="NAME", help="anthropic, copilot, or builtin for repairs only."
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="NAME", help="The agent's model.")
    ] = None,
    files: Annotated[
        list[str] | None,
        typer.Option(
            "--file", metavar="PATH", help="A tools folder or tool file; may be repeated."
        ),
    ] = None,
    since: Since = None,
    full: Annotated[
        bool, typer.Option("--full", help="Have the agent audit the whole app.")
    ] = False,
    unsafe: Annotated[
        bool, typer.Option("--unsafe", help="Also apply the repairs that are only suggested.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(
            "--only", metavar="RULE_OR_TOOL", help="Act on this rule or tool; may be repeated."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the diff and write nothing.")
    ] = False,
    show_prompt: Annotated[
        bool, typer.Option("--show-prompt", help="Print what would be sent, and call no model.")
    ] = False,
    form: Format = "text",
) -> None:
    """Repair drift. The edits stay uncommitted."""
    from edge_sync.api import generate
    from edge_sync.sync.pipeline import AgentFailed
    from edge_sync.sync.signals import interruptible

    try:
        with interruptible(), Progress("Looking for drift") as progress:
            result = generate(
                folder,
                engine=engine,
                model=model,
                files=tuple(files or ()),
                since=since,
                full=full,
                unsafe=unsafe,
                only=tuple(only or ()),
                dry_run=dry_run,
                show_prompt=show_prompt,
                progress=progress.show,
            )
    except KeyboardInterrupt as interrupt:  # its text says where an agent's work was saved
        raise EdgeError(f"interrupted; nothing was changed{interrupt}") from None
    except AgentFailed as failure:
        if failure.result.edits:
            _print(failure.result, form)
        raise
    _print(result, form)
    raise typer.Exit(result.exit_code)


def _print(result: "GenerateResult", form: str) -> None:
    from edge_sync.report.generated_text import generate_text

    print_notices(result.notices)
    if form == "json":
        print_json(result.to_json())
    else:
        print(generate_text(result))
