"""Solid's contexts."""

from edge_sync.plugins import state
from edge_sync.plugins.plugin import Plugin

PLUGIN = Plugin(calls={("solid-js", "useContext"): state.provided})
