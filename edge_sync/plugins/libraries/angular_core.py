"""Angular's dependency injection."""

from edge_sync.plugins import state
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

PLUGIN = Plugin(
    calls={("@angular/core", "inject"): state.provided},
    verbs={
        ("@angular/core", ANY): Verbs(
            reads="signal computed WritableSignal Signal", writes="set update"
        )
    },
)
