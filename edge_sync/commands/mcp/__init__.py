import gc

from edge_sync import garbage
from edge_sync.commands.options import HERE, Folder


def run(folder: Folder = HERE) -> None:
    """Serve skills and drift checks over MCP, on stdio."""
    from edge_sync.commands.mcp.server import build_server

    server = build_server(folder.resolve())
    # It lives long, so must free what each call leaves.
    gc.set_threshold(*garbage.USUAL_THRESHOLDS)
    server.run("stdio")
