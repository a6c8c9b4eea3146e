"""The `setup` hook: where `init` puts its folder in an app, and how the page comes to load it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from edge_sync.workspace.files import Files


class Places(NamedTuple):
    parent: str = "src"  # of the edge-mcp folder
    # A file, less its ending, that runs once, in the browser only, before the app starts.
    entry: str | None = None  # None: the app's own main script


class Setup(NamedTuple):
    name: str  # for `--framework`
    title: str
    package: str  # a dependency on it, or a `PACKAGE.config` script, shows that the app is one
    places: Callable[[Files], Places] | None = None  # None for a bundler, which frameworks build on
    new_entry: str = ""  # what the entry file needs besides the import, if it is new


def has_any(files: Files, *prefixes: str) -> bool:
    return any(path.startswith(prefixes) for path in files.paths)
