"""Laravel: it serves `public`, and a layout may load the bundle of `resources/js`."""

from __future__ import annotations

from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.setup import Places, Served, Setup, layout_in, own_files
from edge_sync.workspace.files import Files

_LOADS_BUNDLE = (b"resources/js/app.", b"js/app.js")


def _places(files: Files) -> Places:
    # Every new app has the script, and many never load it.
    views = [files.read(path) or b"" for path in own_files(files, ".blade.php")]
    if "package.json" in files.paths and any(one in v for v in views for one in _LOADS_BUNDLE):
        return Places("resources/js", "resources/js/app")
    return Places("public", served=Served(layout_in(files, ".blade.php"), "{{ asset('%s') }}"))


PLUGIN = Plugin(
    setup=Setup("laravel", "Laravel", "", _places, is_used=lambda files: "artisan" in files.paths)
)
