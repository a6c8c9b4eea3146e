"""Clients that are given SQL as text."""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_PACKAGES = (
    "pg", "postgres", "mysql2", "better-sqlite3", "node:sqlite", "bun:sqlite", "@libsql/client",
    "@vercel/postgres", "@neondatabase/serverless",
)  # fmt: skip
# A client that is itself a template's tag goes by the name of what made it.
_CLIENT = Verbs(
    "database",
    sql="query execute prepare exec sql neon default",
    harmless="connect release end close transaction begin",
)

PLUGIN = Plugin(server_only=_PACKAGES, verbs={(package, ANY): _CLIENT for package in _PACKAGES})
