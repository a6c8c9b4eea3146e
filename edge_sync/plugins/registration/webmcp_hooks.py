"""`useWebMCP`, the hook for React and Vue. Several packages export one."""

from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Registration

_PACKAGES = ("use-webmcp-tool", "usewebmcp", "@mcp-b/react-webmcp", "@vueuse/core")

PLUGIN = Plugin(registers={(package, "useWebMCP"): Registration() for package in _PACKAGES})
