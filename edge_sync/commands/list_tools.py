from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices


def run(folder: Folder = HERE, form: Format = "text") -> None:
    """Show the tools, their safety levels and their links."""
    from edge_sync import api
    from edge_sync.report.text import listing_text

    listing = api.list_tools(folder)
    print_notices(listing.notices)
    if form == "json":
        print_json(listing.to_json())
    else:
        print(listing_text(listing))
