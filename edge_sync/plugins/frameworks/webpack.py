"""webpack: the aliases and endings in its config."""

from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.resolution.bundler_config import ImportRules

PLUGIN = Plugin(imports=ImportRules(config="webpack.config"))
