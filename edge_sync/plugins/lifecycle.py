"""The `lifecycle` hook: when a component's callbacks run, and how it holds what changes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

from edge_sync.infer.hooks import Export

Role = Literal[
    "effect",  # (callback, list): runs on mounting, and again when something listed changes
    "memo",  # (callback, list): is made anew when something listed changes
    "mount",  # (callback): runs once for each mounting
    "update",  # (callback): runs over and over
    "tracked",  # (callback): runs again when state that it reads changes
    "watch",  # (source, callback)
    "pair",  # gives `[value, setter]`, and the value is that of one render
    "box",  # gives an object with a `value`
    "variable",  # makes the variable that it starts reactive
    "stable",  # gives the same thing on each render
]


def roles(packages: Iterable[str], names: Mapping[Role, str]) -> dict[Export, Role]:
    """Also as globals, which a compiler or a bundler's plug-in may provide."""
    return {
        (package, name): role
        for package in (*packages, "")
        for role, listed in names.items()
        for name in listed.split()
    }
