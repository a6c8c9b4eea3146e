"""The browser's API, with the calls that it has dropped.

Apps reach it through casts, feature tests and polyfills, so its methods count on any object.
"""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Registration

PLUGIN = Plugin(
    registers={
        (ANY, "registerTool"): Registration(is_direct=True),
        (ANY, "provideContext"): Registration(),
        (ANY, "unregisterTool"): Registration(takes_back=True),
    }
)
