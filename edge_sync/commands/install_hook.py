import typer

from edge_sync.commands.options import HERE, Folder, print_notices


def run(folder: Folder = HERE) -> None:
    """Run generate after each commit marked [edge-mcp]."""
    from edge_sync.hook.install import install

    outcome = install(folder)
    print_notices(outcome.notices)
    print(outcome.message)
    if outcome.step:
        print(outcome.step)
        raise typer.Exit(2)
