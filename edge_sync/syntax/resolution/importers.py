"""The imports that lead to a file. A text search picks the few files that are worth parsing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from edge_sync.syntax.module import Import, Module, last_name
from edge_sync.syntax.resolution.aliases import Alias, without_script_ending
from edge_sync.syntax.resolution.entry_points import main_files
from edge_sync.syntax.resolution.file_lookup import find_file

if TYPE_CHECKING:
    from edge_sync.syntax.project import Project

# An import of `.`, `../..` or `./index` spells no name of the file that it means.
_NAMELESS = re.compile(rb"""(?:from|import|require)[\s(]*["'][./]+(?:index[\w.]*)?["']""")
_LONGEST = 300  # of a specifier
_NAMELESS_NEEDLES = ("'.'", '"."', "..'", '.."', "./'", './"', "./index")


def _strings_with(needle: str, data: bytes) -> set[str]:
    found, wanted = set(), needle.encode(errors="replace")
    offset = data.find(wanted)
    while offset >= 0:
        inside = offset + 1  # the needle may begin with a quote
        for quote in b"'\"`":
            start = data.rfind(quote, max(inside - _LONGEST, 0), inside)
            end = data.find(quote, inside, inside + _LONGEST)
            if start >= 0 and end >= 0 and b"\n" not in data[start:end]:
                found.add(data[start + 1 : end].decode(errors="replace"))
        offset = data.find(wanted, inside)
    return found


class Importers:
    def __init__(self, project: Project) -> None:
        self._project, self._resolver = project, project.resolver
        self._needles: dict[str, dict[str, list[str]]] = {}
        self._targets: dict[str, dict[str, set[str]]] = {}

    def prepare(self, paths: Iterable[str]) -> None:
        """Search for the importers of many files in one pass."""
        groups = [needles for path in paths for needles in self._names(path).values()]
        self._project.search.prepare(needle for needles in groups for needle in needles)

    def of(self, path: str, spelling: str) -> list[tuple[Module, Import]]:
        found = self.each(path, spelling)
        return sorted(found, key=lambda pair: (pair[0].path, pair[1].source.start))

    def each(self, path: str, spelling: str) -> Iterator[tuple[Module, Import]]:
        self.prepare([path])
        project, word = self._project, spelling.encode(errors="replace")
        for name, needles in self._names(path).items():
            files = (
                f for f in self._files(path, name, needles) if word in project.search.content[f]
            )
            for module in filter(None, map(project.module, files)):
                for one in module.imports_named(name):
                    if self._resolver.resolve(module.path, one.specifier) == ("file", path):
                        yield module, one

    def _files(self, path: str, name: str, needles: list[str]) -> set[str]:
        search = self._project.search
        if name:
            return {file for needle in needles for file in self._leading(needle).get(path, ())}
        files = {file for needle in needles for file in search.files(needle)}
        folder = self._folder_named_by(path) or ""
        return {f for f in files if f.startswith(folder) and _NAMELESS.search(search.content[f])}

    def _leading(self, needle: str) -> dict[str, set[str]]:
        """The files that have `needle` in a string, by the file that an import of that leads to."""
        if needle not in self._targets:
            found = self._targets.setdefault(needle, {})
            search = self._project.search
            for file in search.files(needle):
                for specifier in _strings_with(needle, search.content[file]):
                    found.setdefault(self._resolver.resolve(file, specifier).path, set()).add(file)
        return self._targets[needle]

    def _names(self, path: str) -> dict[str, list[str]]:
        """Each name that a specifier for `path` can end in, with the texts that would show it."""
        if path not in self._needles:
            self._needles[path] = found = {}
            folder = self._folder_named_by(path)
            names = [last_name(path)]
            if folder is not None:
                found[""] = list(_NAMELESS_NEEDLES)
                names.append(last_name(self._project.files.to_top(folder)))
            for name in filter(None, names):
                found[name] = self._needles_for(name, is_folder=folder is not None)
            for specifier in self._renamed(path):
                found.setdefault(last_name(specifier), []).extend(q + specifier for q in "'\"")
        return self._needles[path]

    def _needles_for(self, name: str, is_folder: bool) -> list[str]:
        endings = ["'", '"', "`", ".", "?", *(("/index", "/'", '/"') if is_folder else ())]
        needles = [f"/{name}{ending}" for ending in endings]
        if any(alias.pattern == "*" for alias in self._aliases):
            needles += [f"'{name}'", f'"{name}"', f"'{name}/index", f'"{name}/index']
        return needles

    def _folder_named_by(self, path: str) -> str | None:
        """The folder that stands for `path` in an import, if there is one."""
        if basename(path).partition(".")[0] == "index":
            return dirname(path)
        packages = self._resolver.packages
        root = packages.root(dirname(path))
        has_main = main_files(packages.manifest(root))
        return root if has_main and find_file(packages, f"{root or '.'}/") == path else None

    def _renamed(self, path: str) -> list[str]:
        """The specifiers that lead to `path` by an alias, and end in another name than its."""
        bare = without_script_ending(path)
        found = self._exact.get(path, []).copy()
        for alias in self._aliases:
            if "*" in alias.pattern:
                found += alias.specifiers([bare.removesuffix("/index"), bare])
        return [one for one in found if "/" not in one or last_name(one) != last_name(path)]

    @cached_property
    def _exact(self) -> dict[str, list[str]]:
        """For a file, the aliases with no `*` that stand for it."""
        found: dict[str, list[str]] = {}
        for alias in self._aliases:
            for target in alias.targets if "*" not in alias.pattern else ():
                if path := find_file(self._resolver.packages, target):
                    found.setdefault(path, []).append(alias.pattern)
        return found

    @cached_property
    def _aliases(self) -> list[Alias]:
        """All that any source file can use."""
        resolver = self._resolver
        found = resolver.import_maps.aliases
        for folder in self._config_folders():
            bundler, inside = resolver.bundler(folder), resolver.files.join(folder, "index.ts")
            found += [*bundler.aliases, *bundler.default_aliases, *resolver.own_aliases(inside)]
            for project in resolver.projects.near(folder):
                found += project.paths
                found += [Alias("*", ())] if project.base_url else []
            own = resolver.packages.manifest(folder).get("name")
            for name in (*resolver.packages.ranges(folder), str(own)):
                found += resolver.package_aliases(inside, name)
        return list(dict.fromkeys(found))

    def _config_folders(self) -> list[str]:
        names = ("package.json", "tsconfig.json", "jsconfig.json")
        configs = (path for path in self._project.files.paths if path.endswith(names))
        return sorted({"", *(dirname(path) for path in configs if self._project.covers(path))})
