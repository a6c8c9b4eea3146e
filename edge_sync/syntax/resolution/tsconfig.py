"""Which TypeScript project a file belongs to, and what that project says about imports."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname
from typing import Any

from edge_sync.frozen import Frozen
from edge_sync.syntax.resolution import entry_points, globs
from edge_sync.syntax.resolution.aliases import Alias, best_match
from edge_sync.syntax.resolution.packages import package_name, strings, table
from edge_sync.syntax.resolution.workspaces import Workspaces
from edge_sync.workspace.files import Files

_NAMES = ("tsconfig.json", "jsconfig.json")
_MAX_EXTENDS = 20


class Setting(Frozen):
    value: Any
    folder: str  # of the file that sets it


class TsProject:
    def __init__(self, files: Files, path: str, settings: dict[str, Setting], whole: bool) -> None:
        """`whole` is false where the file, or one that it extends, could not be read."""
        self.files, self.path, self._settings, self._whole = files, path, settings, whole
        self.suffixes = strings(self._value("moduleSuffixes"))
        self.conditions = strings(self._value("customConditions"))
        self.checks_js = self._value("checkJs") is True
        self._root_dirs = self._places("rootDirs")
        self.base_url = next(iter(self._places("baseUrl")), None)

    @cached_property
    def paths(self) -> list[Alias]:
        found = []
        for pattern, written in table(self._value("paths")).items():
            folder = self.base_url or self._settings["paths"].folder
            targets = tuple(self._place(target, folder) for target in strings(written))
            # A target with no dot needs a `baseUrl`, which may be in the file that we lack.
            is_placed = all(target.startswith((".", "$")) for target in strings(written))
            certain = pattern != "*" and (self._whole or is_placed or bool(self.base_url))
            found.append(Alias(pattern, targets, certain))
        return found

    def includes(self, path: str) -> bool:
        if path in self._listed:
            return True
        path = self.files.to_top(path)
        if any(globs.matches(f"{pattern}/**", path) for pattern in self._excluded):
            return False
        return any(globs.matches(pattern, path) for pattern in self._included)

    def merged_with(self, path: str) -> list[str]:
        """The same place under each other of the `rootDirs`."""
        inside = self.files.to_top(path) + "/"
        tops = [f"{self.files.to_top(root)}/".removeprefix("./") for root in self._root_dirs]
        own = max((top for top in tops if inside.startswith(top)), key=len, default=None)
        if own is None:
            return []
        return [self.files.from_top(top + inside[len(own) :]) for top in tops if top != own]

    def closeness(self, path: str) -> int:
        """How deep the deepest folder is that holds both `path` and files of the project."""
        starts = [*self._included, *map(self.files.to_top, self._listed)]
        folders = (dirname(start.partition("*")[0]) + "/" for start in starts)
        return max((len(f) for f in folders if self.files.to_top(path).startswith(f)), default=0)

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self._places("files"))

    @cached_property
    def _excluded(self) -> list[str]:
        return [self.files.to_top(place) for place in self._places("exclude")]

    @cached_property
    def _included(self) -> list[str]:
        is_stated = "include" in self._settings or "files" in self._settings
        found = []
        for place in self._places("include") if is_stated else [dirname(self.path)]:
            pattern = self.files.to_top(place)
            found.append(pattern)
            if "*" not in basename(pattern):  # it may be a folder
                found.append("**" if pattern == "." else f"{pattern}/**")
        return found

    def _value(self, key: str) -> Any:
        return self._settings[key].value if key in self._settings else None

    def _places(self, key: str) -> list[str]:
        return [self._place(one, self._settings[key].folder) for one in strings(self._value(key))]

    def _place(self, written: str, folder: str) -> str:
        _, variable, rest = written.replace("\\", "/").rpartition("${configDir}")
        if variable:
            return self.files.join(dirname(self.path), f"./{rest.lstrip('/')}")
        return self.files.join(folder, rest)


class TsProjects:
    def __init__(self, workspaces: Workspaces) -> None:
        self.workspaces, self.packages = workspaces, workspaces.packages
        self.files = workspaces.files
        self._projects: dict[str, TsProject] = {}
        self._families: dict[str, tuple[TsProject, ...]] = {}
        self._of: dict[str, tuple[TsProject, ...]] = {}

    def of(self, path: str) -> tuple[TsProject, ...]:
        """The projects that include a file, as an editor finds them, or else the nearest."""
        if path not in self._of:
            self._of[path] = self._including(path)
        return self._of[path]

    def near(self, folder: str) -> tuple[TsProject, ...]:
        """The nearest config file's project, after those that it refers to."""
        config = self.packages.nearest(folder, *_NAMES)
        return self._family(config) if config else ()

    def _including(self, path: str) -> tuple[TsProject, ...]:
        for config in self._configs_above(dirname(path)):
            if found := tuple(one for one in self._family(config) if one.includes(path)):
                return found
        # A file that no project lists comes into one by being imported.
        return tuple(sorted(self.near(dirname(path)), key=lambda one: -one.closeness(path)))

    def _configs_above(self, folder: str) -> Iterator[str]:
        while config := self.packages.nearest(folder, *_NAMES):
            yield config
            if self.files.to_top(dirname(config)) == ".":
                return
            folder = self.files.join(dirname(config), "..")

    def _family(self, config: str) -> tuple[TsProject, ...]:
        if config not in self._families:
            paths = self._referred(config, {config})
            # A build often names this one itself, with no reference to it.
            app = self.files.join(dirname(config), "tsconfig.app.json")
            paths += [app, config] if app in self.files.paths and app not in paths else [config]
            self._families[config] = tuple(map(self._project, paths))
        return self._families[config]

    def _referred(self, config: str, seen: set[str]) -> list[str]:
        found = []
        references = self.packages.json(config).get("references")
        for reference in references if isinstance(references, list) else ():
            written = str(table(reference).get("path")).replace("\\", "/")
            path = self._existing([self.files.join(dirname(config), written)])
            if path and path not in seen:
                seen.add(path)
                found += [*self._referred(path, seen), path]
        return found

    def _project(self, path: str) -> TsProject:
        if path not in self._projects:
            chain = self._chain(path, [])
            settings: dict[str, Setting] = {}
            for config in filter(None, chain):
                content = self.packages.json(config)
                own = {
                    key: content[key] for key in ("files", "include", "exclude") if key in content
                }
                for key, value in (table(content.get("compilerOptions")) | own).items():
                    settings[key] = Setting(value, dirname(config))
            whole = None not in chain and self.packages.unreadable.isdisjoint(chain)
            self._projects[path] = TsProject(self.files, path, settings, whole)
        return self._projects[path]

    def _chain(self, config: str, opened: list[str]) -> list[str | None]:
        """The files that make up a config, weakest first. None is one that git does not have."""
        opened.append(config)
        chain: list[str | None] = []
        for name in strings(self.packages.json(config).get("extends")):
            parent = self._extended(dirname(config), name.replace("\\", "/"))
            if parent is None or len(opened) > _MAX_EXTENDS:
                chain.append(None)
            else:
                chain += self._chain(parent, opened) if parent != config else []
        return [*chain, config]

    def _extended(self, folder: str, name: str) -> str | None:
        package = package_name(name)
        home = None if name.startswith(".") else self.workspaces.linked(folder, package)
        if home is None:
            return self._existing([self.files.join(folder, name)])
        alias = best_match(entry_points.exported(self.packages, home, package, ["require"]), name)
        own = strings(self.packages.manifest(home).get("tsconfig")) if name == package else []
        places = [self.files.join(home, one) for one in (*own, f".{name[len(package) :]}")]
        return self._existing([*(alias.expand(name) if alias else ()), *places])

    def _existing(self, places: list[str]) -> str | None:
        for place in places:
            for path in (place, f"{place}.json", self.files.join(place, "tsconfig.json")):
                if path.endswith(".json") and path in self.files.paths:
                    return path
        return None
