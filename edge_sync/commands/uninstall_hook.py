from edge_sync.commands.options import HERE, Folder, print_notices


def run(folder: Folder = HERE) -> None:
    """Remove the hook and restore what was there."""
    from edge_sync.hook.install import uninstall

    outcome = uninstall(folder)
    print_notices(outcome.notices)
    print(outcome.message)
