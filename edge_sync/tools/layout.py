"""Which files a run may edit."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from pathlib import Path
from posixpath import dirname

from edge_sync.errors import EdgeError
from edge_sync.frozen import Frozen
from edge_sync.syntax.project import Project
from edge_sync.workspace.app import App
from edge_sync.workspace.file_kinds import SCRIPTS, SOURCES, TEMPLATES, is_app_file

_FOLDER = re.compile(r"(?:.*?/)?(?:edge-mcp|webmcp)/tools(?=/)")
_NEVER = re.compile(r"(?:^|/)(?:resources|handles)\.[^/]*$")


class Layout(Frozen):
    folders: tuple[str, ...]  # the tools folders
    files: frozenset[str]  # the tool files that exist
    registrars: tuple[str, ...] = ()
    beside: frozenset[str] = frozenset()  # folders in which a new file is a tool file
    taken: Collection[str] = ()  # every file that exists

    @property
    def paths(self) -> tuple[str, ...]:
        return (*self.folders, *sorted(path for path in self.files if not self.folder_of(path)))

    def folder_of(self, path: str) -> str | None:
        return next((f for f in self.folders if f == "." or path.startswith(f"{f}/")), None)

    def allows(self, path: str) -> bool:
        if path in self.files:
            return True
        if _NEVER.search(path) or not path.endswith(SCRIPTS) or not is_app_file(path):
            return False
        folder = self.folder_of(path)
        inside = (
            folder is not None and not _is_hidden_in(folder, path) and not path.startswith("../")
        )
        return inside or (dirname(path) in self.beside and path not in self.taken)


def _is_hidden_in(folder: str, path: str) -> bool:
    """What a framework generates, and other programs' config, lies in hidden folders."""
    return any(name.startswith(".") for name in path.removeprefix(f"{folder}/").split("/")[:-1])


def stated_layout(app: App, project: Project) -> Layout:
    """What the settings name, or else the tools folders. It takes no parsing to tell."""
    named = [one for path in app.settings.files for one in _matches(_relative(app, path), project)]
    files = [path for path in named if _is_a_file(path, app, project)]
    own = [path for path in project.sources if not path.startswith("../")]
    folders = [path for path in named if path not in files] if named else _tools_folders(own)
    layout = Layout(tuple(folders), frozenset())
    inside = filter(layout.allows, filter(layout.folder_of, own))
    return Layout(layout.folders, editable([*files, *inside]))


def _matches(path: str, project: Project) -> list[str]:
    """Only `*` is a wildcard, as brackets are common in the names of routes."""
    if "*" not in path:
        return [path]
    from wcmatch import glob

    pattern = "*".join(map(glob.escape, path.split("*")))
    return glob.globfilter(project.sources, pattern, flags=glob.GLOBSTAR | glob.FORCEUNIX) or [path]


def _is_a_file(path: str, app: App, project: Project) -> bool:
    """As opposed to a folder. It need not exist yet, but its folder must."""
    if not path.endswith(SOURCES) or (app.root / path).is_dir():
        return False
    if path not in project.files.paths and not (app.root / path).parent.is_dir():
        raise EdgeError(f"there is no file {path}; correct `--file`, or `files` in edge-mcp.toml")
    return True


def _tools_folders(paths: list[str]) -> list[str]:
    matches = (_FOLDER.match(path) for path in paths if "mcp/tools/" in path)
    return sorted({match[0] for match in matches if match})


def editable(paths: Collection[str]) -> frozenset[str]:
    own = (path for path in paths if not path.startswith("../") and not path.endswith(TEMPLATES))
    return frozenset(path for path in own if not _NEVER.search(path))


def _relative(app: App, path: str) -> str:
    relative = Path(os.path.relpath((app.root / path).resolve(), app.root)).as_posix()
    if relative == ".." or relative.startswith("../"):
        raise EdgeError(f"{path} is outside the app ({app.root}); name a tool file or folder in it")
    return relative
