from typing import Annotated

import typer

from edge_sync.commands.options import HERE, Folder, Format, print_json, print_notices
from edge_sync.commands.progress import Progress

Contracts = Annotated[
    bool, typer.Option("--contracts", help="Show what each tool and the app expect of each other.")
]


def run(folder: Folder = HERE, form: Format = "text", contracts: Contracts = False) -> None:
    """Show the tools, their safety levels and their links."""
    from edge_sync import api
    from edge_sync.report.listing import contracts_text, listing_text

    with Progress("Reading the tools"):
        listing = api.list_tools(folder)
    print_notices(listing.notices)
    if form == "json":
        print_json(listing.to_json())
    else:
        print(contracts_text(listing) if contracts else listing_text(listing))
