"""Test runners and component workshops. Their line of the table names the folders to skip."""

from edge_sync.plugins.plugin import Plugin

PLUGIN = Plugin(
    loggers=("bunyan", "consola", "debug", "loglevel", "pino", "tslog", "winston"),
    id_makers=("@paralleldrive/cuid2", "cuid", "nanoid", "ulid", "uuid"),
)
