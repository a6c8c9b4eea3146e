"""Angular's own support: a list of descriptors among the providers, or one in a component."""

from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Registration

PLUGIN = Plugin(
    registers={
        ("@angular/core", "provideExperimentalWebMcpTools"): Registration(),
        ("@angular/core", "declareExperimentalWebMcpTool"): Registration(),
    }
)
