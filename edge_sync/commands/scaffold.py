from pathlib import Path
from typing import Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices
from edge_sync.errors import EdgeError


def run(
    api: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The TypeScript file whose types to use.")
    ] = None,
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="DIR", help="Where to write the files.")
    ] = Path("webmcp-out"),
    combined: Annotated[
        bool, typer.Option("--combined", help="Write one pair of files for all the tools.")
    ] = False,
    validate: Annotated[
        bool, typer.Option("--validate", help="Check the definitions, and write nothing.")
    ] = False,
    template: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write the example file NAME.ts.")
    ] = None,
    list_templates: Annotated[
        bool, typer.Option("--list-templates", help="List the example files.")
    ] = False,
    form: Format = "text",
    folder: Folder = HERE,
) -> None:
    """Write tools with stub handlers from TypeScript types."""
    if (api is not None) + (template is not None) + list_templates != 1:
        raise EdgeError("give one of `--api FILE`, `--template NAME` and `--list-templates`")
    if api is not None:
        _scaffold(folder / api, folder / out, combined, validate, form == "json")
        return
    from edge_sync.scaffold.templates import TEMPLATES, write_template

    path = write_template(template, folder) if template is not None else None
    if form == "json":
        print_json({"written": [path.as_posix()]} if path else {"templates": TEMPLATES})
    elif path:
        print(f"Wrote {path}. Next: edge-mcp scaffold --api {path}")
    else:
        print("\n".join(f"{name:<18}{about}" for name, about in TEMPLATES.items()))


def _scaffold(api: Path, out: Path, combined: bool, validate: bool, as_json: bool) -> None:
    from edge_sync.scaffold.generated import scaffold_api, scaffold_text
    from edge_sync.secrets.mask import masked

    result = masked(scaffold_api(api, out, combined=combined, validate_only=validate))
    print_notices(result.notices)
    if as_json:
        print_json(result.to_json())
    else:
        print(scaffold_text(result))
    raise typer.Exit(bool(result.problems))
