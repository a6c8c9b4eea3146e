from edge_sync.commands.options import HERE, Folder


def run(folder: Folder = HERE) -> None:
    """Serve skills and drift checks over MCP, on stdio."""
    from edge_sync.commands.mcp_server import build_server

    build_server(folder.resolve()).run("stdio")
