"""The `verbs` hook: which calls of a library read, write or delete what it keeps."""

from __future__ import annotations

from typing import Literal

from edge_sync.frozen import Frozen

# `state` is in memory, `storage` is the browser's, and a `request` may reach anything.
Medium = Literal["state", "storage", "database", "request", "page"]


class Verbs(Frozen):
    """Each part lists function or method names, with spaces between them.

    What follows a listed name in a chain, such as a query's `where`, is harmless. Any other
    name is unknown. A callback's parameter is called `(0)`, `(1)` and so on.
    """

    medium: Medium = "state"
    reads: str = ""
    writes: str = ""  # of state: the first argument is its new value, or a function that gives it
    deletes: str = ""
    sql: str = ""  # the first argument, or the tagged template, is a statement
    harmless: str = ""
