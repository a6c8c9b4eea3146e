"""What only a server imports. A tool in such a file is an MCP server's, and not the page's."""

from edge_sync.plugins.plugin import Plugin

PLUGIN = Plugin(
    server_imports=(
        "@modelcontextprotocol/server*",
        "@modelcontextprotocol/sdk/server*",
        "fastmcp*",
        "mcp-handler*",
        "node:*",
        "fs",
        "express",
    )
)
