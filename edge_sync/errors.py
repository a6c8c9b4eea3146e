"""The failures that a user can act on."""


class EdgeError(Exception):
    """The command could not run (exit 2). The message names the cause and the fix."""
