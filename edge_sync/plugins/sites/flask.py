"""Flask: it serves the `static` folder beside the module that makes the app."""

from __future__ import annotations

import posixpath
import re

from edge_sync.errors import EdgeError
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.setup import Places, Served, Setup, layout_in, own_files
from edge_sync.workspace.files import Files

_APP = re.compile(r"\bFlask\(([^()]{0,400})")
_FOLDER = re.compile(r"""static_folder ?= ?(?:["']([^"']+)["']|(\w))""")


def _made_in(files: Files) -> tuple[str, str] | None:
    """The module that makes the app, and the arguments."""
    for path in own_files(files, ".py"):
        if found := _APP.search((files.read(path) or b"").decode(errors="replace")):
            return path, found[1]
    return None


def _places(files: Files) -> Places:
    path, arguments = _made_in(files) or ("", "")
    stated = _FOLDER.search(arguments)
    folder = files.join(posixpath.dirname(path), (stated and stated[1]) or "static")
    if (stated and stated[2]) or folder.startswith(("/", "..")):
        raise EdgeError(
            f"{path} sets a `static_folder` that cannot be followed; run"
            " `edge-mcp init -C FOLDER --framework html` on the folder that is served"
        )
    address = "{{ url_for('static', filename='%s') }}"
    return Places(folder, served=Served(layout_in(files, ".html", ".jinja", ".j2"), address))


PLUGIN = Plugin(
    setup=Setup("flask", "Flask", "", _places, is_used=lambda files: _made_in(files) is not None)
)
