"""From an import's specifier to a file. Each source of aliases is asked in turn."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, cached_property
from posixpath import dirname
from typing import Literal, NamedTuple

from edge_sync.frozen import Frozen
from edge_sync.syntax.resolution import entry_points
from edge_sync.syntax.resolution.aliases import Alias, best_match, folder_aliases
from edge_sync.syntax.resolution.ambient import declared_modules
from edge_sync.syntax.resolution.bundler_config import BundlerConfig, RulesFor
from edge_sync.syntax.resolution.file_lookup import find_file, spellings
from edge_sync.syntax.resolution.import_maps import ImportMaps
from edge_sync.syntax.resolution.packages import Packages, package_name
from edge_sync.syntax.resolution.queries import without_query
from edge_sync.syntax.resolution.specifiers import specifier_for
from edge_sync.syntax.resolution.tsconfig import TsProject, TsProjects
from edge_sync.syntax.resolution.workspaces import Workspaces
from edge_sync.workspace.file_kinds import ASSETS, looks_generated

_PACKAGE = re.compile(r"(@[\w.-]+/)?\w[\w.-]*(/|:|$)")
_RELATIVE = re.compile(r"\.\.?(/|$)")
_FOLDER = re.compile(r"(^|/)\.{0,2}$")


class Target(NamedTuple):
    # "absent": no such file. "unknown": not found, but we may have looked in the wrong place.
    kind: Literal["file", "package", "absent", "unknown"]
    path: str  # the file, the specifier, or where the file was expected


class _Site(Frozen):
    """Where an import is written."""

    file: str
    folder: str
    projects: tuple[TsProject, ...]


class Resolver:
    def __init__(self, packages: Packages, rules_for: RulesFor) -> None:
        self.packages, self.files, self._rules_for = packages, packages.files, rules_for
        self.workspaces = Workspaces(packages)
        self.projects = TsProjects(self.workspaces)
        self.import_maps = ImportMaps(packages)
        self._bundlers: dict[str, BundlerConfig] = {}
        self._known: dict[tuple[str, tuple[TsProject, ...], str], Target] = {}
        self.resolve = cache(self._resolve_from)
        self.offers_globals = cache(self._offers_globals)

    def _resolve_from(self, importer: str, specifier: str) -> Target:
        folder, projects = dirname(importer), self.projects.of(importer)
        key = importer if importer.endswith("html") else folder, projects, specifier
        if key not in self._known:
            self._known[key] = self._resolve(_Site(importer, folder, projects), specifier)
        return self._known[key]

    def specifier(self, importer: str, path: str, like: str = ".") -> str:
        """How `importer` would name `path`, in the style of the specifier `like`."""
        return specifier_for(self, importer, path, like)

    def _offers_globals(self, importer: str, specifier: str) -> bool:
        """Whether the module exports just the names that need no import."""
        return any(specifier == one.globals_module for one in self.bundler(dirname(importer)).rules)

    def bundler(self, folder: str) -> BundlerConfig:
        root = self.packages.root(folder)
        if root not in self._bundlers:
            self._bundlers[root] = BundlerConfig(self.packages, root, self._rules_for(root))
        return self._bundlers[root]

    def conditions(self, importer: str) -> list[str]:
        custom = [one for project in self.projects.of(importer) for one in project.conditions]
        return custom + self.bundler(dirname(importer)).conditions

    def package_aliases(self, importer: str, name: str) -> list[Alias]:
        """What `importer` can import from the linked package `name`."""
        home = self.workspaces.linked(dirname(importer), name)
        if home is None:
            return []
        return entry_points.exported(self.packages, home, name, self.conditions(importer))

    def own_aliases(self, importer: str) -> list[Alias]:
        """The `#names` of the package that holds `importer`."""
        root = self.packages.root(dirname(importer))
        return entry_points.imported(self.packages, root, self.conditions(importer))

    def _resolve(self, site: _Site, written: str) -> Target:
        specifier = without_query(written)
        if _RELATIVE.match(specifier):
            return self._relative(site, specifier)
        if specifier.startswith("//"):
            return Target("package", specifier)
        if specifier.startswith("/"):  # from the site's root
            root = dirname(self.packages.nearest(site.folder, "index.html", "package.json") or "")
            bases = [self.files.join(root, top + specifier) for top in (".", "public")]
            return self._first(site, bases, certain=False)
        return self._bare(site, specifier)

    def _relative(self, site: _Site, specifier: str) -> Target:
        bases = [self.files.join(site.folder, specifier)]
        for project in site.projects:
            bases += project.merged_with(bases[0])
        if _FOLDER.search(specifier):
            bases = [f"{base}/" for base in bases]
        is_read = all(project.path not in self.packages.unreadable for project in site.projects)
        return self._first(site, bases, certain=is_read)

    def _bare(self, site: _Site, specifier: str) -> Target:
        misses = []
        for source in (self._by_paths, self._by_config, self._by_manifest, self._by_guess):
            target = source(site, specifier)
            if target and target.kind in ("file", "package"):
                return target
            misses += [target] if target else []
        if self._is_provided(site, specifier):
            return Target("package", specifier)
        if self.packages.nearest(site.folder, "package.json") in self.packages.unreadable:
            misses = []  # what it says of the name is not known
        return self._by_import_map(site, specifier) or self._not_found(specifier, misses)

    def _not_found(self, specifier: str, misses: list[Target]) -> Target:
        """`misses` are the answers of the aliases that matched."""
        if not misses and _PACKAGE.match(specifier):
            return Target("package", specifier)
        if best_match(self._ambient, specifier):
            return Target("package", specifier)
        return next((miss for miss in misses if miss.path), Target("unknown", ""))

    def _is_provided(self, site: _Site, specifier: str) -> bool:
        """Whether an installed package or the build has it."""
        name = package_name(specifier)
        if name in self.packages.ranges(site.folder):
            return self.workspaces.linked(site.folder, name) is None
        return specifier.startswith("node:") or self.bundler(site.folder).is_generated(specifier)

    def _by_paths(self, site: _Site, specifier: str) -> Target | None:
        matches = (best_match(project.paths, specifier) for project in site.projects)
        aliases = [alias for alias in matches if alias]
        if not aliases:
            return self._by_base_url(site, specifier)
        target = self._through(site, aliases, specifier)
        is_catch_all = all(alias.pattern == "*" for alias in aliases)
        return None if is_catch_all and target.kind != "file" else target

    def _by_base_url(self, site: _Site, specifier: str) -> Target | None:
        for project in site.projects:
            if project.base_url is None:
                continue
            target = self._first(site, [self.files.join(project.base_url, specifier)], False)
            first = self.files.join(project.base_url, specifier.partition("/")[0])
            if target.kind == "file" or ("/" in specifier and first in self._folders):
                return target
        return None

    def _by_config(self, site: _Site, specifier: str) -> Target | None:
        alias = best_match(self.bundler(site.folder).aliases, specifier)
        return self._through(site, [alias], specifier) if alias else None

    def _by_manifest(self, site: _Site, specifier: str) -> Target | None:
        if specifier.startswith("#"):
            return self._by_imports(site, specifier)
        name = package_name(specifier)
        home = self.workspaces.linked(site.folder, name)
        if home is None:
            return None
        alias = best_match(self.package_aliases(site.file, name), specifier)
        if alias and (alias.certain or not alias.targets):
            return self._through(site, [alias], specifier)
        sources = folder_aliases(name, (self.files.join(home, "src"), self.files.join(home, ".")))
        return self._through(site, [alias, best_match(sources, specifier)], specifier)

    def _by_imports(self, site: _Site, specifier: str) -> Target | None:
        alias = best_match(self.own_aliases(site.file), specifier)
        if alias is None:
            return None
        root = self.packages.root(site.folder)
        other = entry_points.imported_package(self.packages, root, alias, specifier)
        if other and not other.startswith("#"):
            return self._bare(site, other)
        return self._through(site, [alias], specifier)

    def _by_guess(self, site: _Site, specifier: str) -> Target | None:
        """Where the file's own projects are silent: the usual aliases, and other projects'."""
        if any(best_match(project.paths, specifier) for project in site.projects):
            return None
        tables = [project.paths for project in self.projects.near(site.folder)]
        tables.append(self.bundler(site.folder).default_aliases)
        matches = (best_match(aliases, specifier) for aliases in tables)
        guesses = [one.replace(certain=False) for one in matches if one and one.pattern != "*"]
        return self._through(site, guesses, specifier) if guesses else None

    def _by_import_map(self, site: _Site, specifier: str) -> Target | None:
        targets = set()
        for alias in self.import_maps.matching(site.file, specifier):
            found = self._through(site, [alias], specifier)
            is_ours = alias.targets and "node_modules/" not in found.path
            targets.add(found if is_ours else Target("package", specifier))
        if len(targets) > 1:  # we cannot tell which of the pages loads the script
            return Target("unknown", "")
        return next(iter(targets), None)

    def _through(self, site: _Site, aliases: Sequence[Alias | None], specifier: str) -> Target:
        matching = list(filter(None, aliases))
        bases = [self.files.join("", path) for one in matching for path in one.expand(specifier)]
        return self._first(site, bases, bool(bases) and all(one.certain for one in matching))

    def _first(self, site: _Site, bases: list[str], certain: bool) -> Target:
        suffixes = site.projects[0].suffixes if site.projects else ()
        for base in bases:
            if path := find_file(self.packages, base, suffixes):
                return Target("file", path)
        for base in bases:
            for ending in self.bundler(site.folder).endings:
                if base + ending in self.files.paths:
                    return Target("file", base + ending)
        return self._missing([base.rstrip("/") for base in bases], certain)

    def _missing(self, bases: list[str], certain: bool) -> Target:
        for base in bases:
            if base.endswith(ASSETS) or looks_generated(base):
                certain = False
            if any(map(self.files.is_hidden, spellings(base))):
                return Target("unknown", base)
        return Target("absent" if certain else "unknown", bases[0] if bases else "")

    @cached_property
    def _ambient(self) -> list[Alias]:
        return declared_modules(self.files)

    @cached_property
    def _folders(self) -> set[str]:
        direct = {path.rpartition("/")[0] for path in self.files.paths}
        return direct | {dirname(folder) for folder in direct}
