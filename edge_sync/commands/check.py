from typing import Annotated, Literal

import typer

from edge_sync.commands.options import HERE, Folder, Since, print_json, print_notices


def run(
    folder: Folder = HERE,
    since: Since = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on any finding, not only on an error.")
    ] = False,
    form: Annotated[
        Literal["text", "json", "github"], typer.Option("--format", help="The form of stdout.")
    ] = "text",
) -> None:
    """Find drift. Writes nothing and needs no key."""
    from edge_sync import api
    from edge_sync.report import text
    from edge_sync.report.results import exit_code

    result = api.check(folder, since=since)
    print_notices(result.notices)
    if form == "json":
        print_json(result.to_json())
    elif form == "github":
        from edge_sync.git import Repo
        from edge_sync.report.annotations import annotation, command

        repo = Repo.around(folder)
        for finding in result.findings:
            print(annotation(finding, repo.prefix if repo else ""))
        print(command("notice", text.check_summary(result), title="edge-mcp"))
    else:
        print(text.check_text(result))
    raise typer.Exit(exit_code(result.findings, strict))
