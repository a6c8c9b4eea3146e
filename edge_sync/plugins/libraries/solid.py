"""Solid's contexts."""

from edge_sync.plugins import state
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

PLUGIN = Plugin(
    calls={("solid-js", "useContext"): state.provided},
    # A signal or a store is a pair of a getter and a setter.
    verbs={("solid-js", ANY): Verbs(reads="0", writes="1")},
)
