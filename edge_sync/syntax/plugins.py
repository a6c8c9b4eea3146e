"""Which plug-ins are on for an app, and the part of a plug-in that this layer reads."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from posixpath import dirname
from typing import TYPE_CHECKING, TypeVar

from edge_sync.frozen import Frozen
from edge_sync.syntax.resolution.bundler_config import ImportRules
from edge_sync.syntax.resolution.packages import package_name
from edge_sync.workspace.file_kinds import SCRIPTS
from edge_sync.workspace.files import Commit

if TYPE_CHECKING:
    from edge_sync.syntax.project import Project


class SyntaxPlugin(Frozen, kw_only=True):
    """What a plug-in says about files and imports. Higher layers add their parts in subclasses."""

    imports: ImportRules | None = None


Part = TypeVar("Part", bound=SyntaxPlugin)


class Entry(Frozen):
    """A line of the table: where a plug-in is, and what switches it on."""

    module: str  # below `edge_sync.plugins`; it defines `PLUGIN`
    packages: tuple[str, ...] = ()  # on when a manifest or an import names one
    files: tuple[str, ...] = ()  # on when the app has one: `name.json`, `name.config.*`, `*.vue`
    assumed: bool = False  # on when the app has no manifest that could rule it out
    # Folders that hold none of the app's code. They are skipped whether or not it is on.
    output_folders: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.module.rpartition(".")[2]

    def load(self) -> object:
        return import_module(f"edge_sync.plugins.{self.module}").PLUGIN


class Plugins:
    """The table, as it applies to one project. Only a plug-in that is on is imported."""

    def __init__(self, table: Sequence[Entry], project: Project) -> None:
        self.table, self._project = table, project
        self._output_folders = {name for entry in table for name in entry.output_folders}

    def active(self, part: type[Part]) -> list[Part]:
        """The plug-ins that are on, in the table's order. `part` is the caller's view of them."""
        return [plugin for plugin in self._active if isinstance(plugin, part)]

    def of_package(self, specifier: str, part: type[Part]) -> list[Part]:
        """The plug-ins that an import of `specifier` switches on. It searches no file."""
        name = package_name(specifier)
        loaded = [entry.load() for entry in self.table if name in entry.packages]
        return [plugin for plugin in loaded if isinstance(plugin, part)]

    def import_rules(self, folder: str) -> list[ImportRules]:
        """Of the plug-ins that the package in `folder` depends on or has a config file for."""
        loaded = [entry.load() for entry in self.table if self._is_on_in(entry, folder)]
        return [one.imports for one in loaded if isinstance(one, SyntaxPlugin) and one.imports]

    def is_output(self, path: str) -> bool:
        return not self._output_folders.isdisjoint(path.split("/"))

    def _is_on_in(self, entry: Entry, folder: str) -> bool:
        packages, files = self._project.packages, self._project.files
        if entry.assumed and not packages.nearest(folder, "package.json"):
            return True
        if not packages.ranges(folder).keys().isdisjoint(entry.packages):
            return True
        names = (name.replace(".*", ending) for name in entry.files for ending in SCRIPTS)
        return any(files.join(folder, name) in files.paths for name in names)

    @cached_property
    def _active(self) -> list[object]:
        return [entry.load() for entry in self.entries]

    @cached_property
    def entries(self) -> list[Entry]:
        """The lines of the table that are on. One that names no package or file always is."""
        if self._project.base and isinstance(self._project.files, Commit):
            return self._entries_then(self._project.base.plugins)
        unsure = [entry for entry in self.table if not self._is_declared(entry)]
        imported = self._imported({name for entry in unsure for name in entry.packages})
        off = [entry for entry in unsure if imported.isdisjoint(entry.packages)]
        return [entry for entry in self.table if entry not in off]

    def _entries_then(self, now: Plugins) -> list[Entry]:
        """Today's, and what the manifests then named. Searching each old state takes too long."""
        named = _dependencies(self._project, now._manifests)
        return [e for e in self.table if e in now.entries or not named.isdisjoint(e.packages)]

    def _is_declared(self, entry: Entry) -> bool:
        if not entry.packages and not entry.files:
            return True
        if entry.assumed and not self._manifests:
            return True
        if not self._dependencies.isdisjoint(entry.packages):
            return True
        return not self._file_names.isdisjoint(entry.files)

    @cached_property
    def _paths(self) -> list[str]:
        return [path for path in self._project.files.paths if self._project.covers(path)]

    @cached_property
    def _manifests(self) -> set[str]:
        found = {path for path in self._paths if path.rpartition("/")[2] == "package.json"}
        if nearest := self._project.packages.nearest("", "package.json"):
            found.add(nearest)
        return found

    @cached_property
    def _dependencies(self) -> set[str]:
        return _dependencies(self._project, self._manifests)

    @cached_property
    def _file_names(self) -> set[str]:
        """Each file's name in the three forms that `Entry.files` takes."""
        found: set[str] = set()
        for name in {path.rpartition("/")[2] for path in self._paths}:
            stem, _, ending = name.rpartition(".")
            found.update((name, f"{stem}.*", f"*.{ending}"))
        return found

    def _imported(self, packages: set[str]) -> set[str]:
        if not packages:
            return set()
        search = self._project.search
        search.prepare(text for name in packages for text in _spellings(name))
        found = set()
        for name in packages:
            paths = {path for text in _spellings(name) for path in search.files(text)}
            if any(_imports(search.content[path], name) for path in paths):
                found.add(name)
        return found


def _dependencies(project: Project, manifests: set[str]) -> set[str]:
    return {name for path in manifests for name in project.packages.dependencies(dirname(path))}


def _spellings(package: str) -> list[str]:
    return [f'"{package}"', f"'{package}'", f'"{package}/', f"'{package}/"]


def _imports(data: bytes, package: str) -> bool:
    pattern = rb"""(?:from|import|require)\s?\(?["']%s["'/]""" % re.escape(package.encode())
    return re.search(pattern, data) is not None
