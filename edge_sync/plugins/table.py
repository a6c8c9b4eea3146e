"""Every plug-in, with what switches it on."""

from edge_sync.syntax.plugins import Entry

TABLE: tuple[Entry, ...] = (
    # The platform
    # Frameworks
    # Libraries
    # Servers
)
