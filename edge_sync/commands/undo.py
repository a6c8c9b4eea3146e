from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices


def run(folder: Folder = HERE, form: Format = "text") -> None:
    """Take back the last run that changed something."""
    from edge_sync.api import undo
    from edge_sync.report.generated_text import undo_text

    result = undo(folder)
    print_notices(result.notices)
    if form == "json":
        print_json(result.to_json())
    elif result.files:
        print(undo_text(result))
