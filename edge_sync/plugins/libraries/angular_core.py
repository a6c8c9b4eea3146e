"""Angular's dependency injection."""

from edge_sync.plugins import state
from edge_sync.plugins.plugin import Plugin

PLUGIN = Plugin(calls={("@angular/core", "inject"): state.provided})
