"""The `setup` hook: where `init` puts its folder in an app, and how the page comes to load it."""

from __future__ import annotations

from collections.abc import Callable

from edge_sync.frozen import Frozen
from edge_sync.workspace.file_kinds import is_app_file
from edge_sync.workspace.files import Files


class Served(Frozen):
    """How a page loads a file of a folder that is served as it is, with no bundler."""

    page: str | None  # the page, or the layout that pages share
    address: str = "%s"  # of a file, given its path below the folder
    preamble: str = ""  # a line that the address needs before it


class Places(Frozen):
    parent: str = "src"  # of the edge-mcp folder
    # The file that runs as the app starts; a script goes without its ending.
    entry: str | None = None  # None: the app's own main script
    served: Served | None = None
    text: str = "import '$folder';"  # what loads the folder there
    step: str = ""  # what else the user has to do


class Setup(Frozen):
    name: str  # for `--framework`
    title: str
    packages: str  # a dependency on one, or a `PACKAGE.config` script, shows that the app is one
    places: Callable[[Files], Places] | None = None  # None for a bundler, which frameworks build on
    new_entry: str = ""  # what the entry file needs besides the import, if it is new
    is_used: Callable[[Files], bool] | None = None  # for a framework that is no npm package


def has_any(files: Files, *prefixes: str) -> bool:
    return any(path.startswith(prefixes) for path in files.paths)


def own_files(files: Files, *endings: str) -> list[str]:
    """The app's files that end so, nearest to its top first. `/a.py` matches a whole name."""
    found = []
    for path in files.paths:
        if f"/{path}".endswith(endings) and is_app_file(path) and not path.startswith("."):
            found.append(path)
    return sorted(found, key=lambda path: (path.count("/"), path))


def layout_in(files: Files, *endings: str) -> str | None:
    """The template that holds the pages' `<body>`. Mail has such templates too."""
    found = []
    for path in own_files(files, *endings):
        if b"</body>" in (files.read(path) or b"") and "mail" not in path.lower():
            found.append(path)
    usual = ("base.", "layout.", "_layout.", "application.", "app.", "main.")
    named = [path for path in found if path.rpartition("/")[2].lower().startswith(usual)]
    if named:
        return named[0]
    return found[0] if len(found) == 1 else None
