"""Rails: it serves `public`, and may have a bundler for `app/javascript`."""

from __future__ import annotations

from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.setup import Places, Served, Setup, has_any, layout_in
from edge_sync.workspace.files import Files

_ENTRIES = (
    "app/javascript/application", "app/javascript/packs/application",
    "app/javascript/entrypoints/application", "app/frontend/entrypoints/application",
)  # fmt: skip


def _places(files: Files) -> Places:
    # An import map resolves no package and no relative import.
    if "package.json" in files.paths and "config/importmap.rb" not in files.paths:
        for entry in _ENTRIES:
            if has_any(files, f"{entry}."):
                return Places("/".join(entry.split("/")[:2]), entry)
    return Places("public", served=Served(layout_in(files, ".html.erb"), "/%s"))


def _is_used(files: Files) -> bool:
    return b"Rails::Application" in (files.read("config/application.rb") or b"")


PLUGIN = Plugin(setup=Setup("rails", "Rails", "", _places, is_used=_is_used))
