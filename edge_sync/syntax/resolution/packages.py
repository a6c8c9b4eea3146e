"""What `package.json`, `tsconfig.json` and bundler configs say about imports. None is run."""

from __future__ import annotations

import json
import re
from functools import cached_property, partial
from posixpath import basename, dirname
from typing import Any, NamedTuple

from edge_sync.workspace.files import Files

_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_BUNDLER_CONFIGS = [
    f"{tool}.config.{ending}"
    for tool in ("vite", "svelte", "nuxt", "astro", "webpack")
    for ending in ("ts", "js", "mts", "mjs")
]
_ALIAS_BLOCK = re.compile(r"\balias\s*:\s*[{\[](.*?)\n\s*[}\]]|\balias\s*:\s*\{(.*)\}", re.S)
_ALIAS = re.compile(
    r"""(?:find:\s*)?["']?([\w@$~#/-]+?)(?:/\*)?["']?\s*(?::|,\s*replacement:)[^"'\n]*"""
    r"""["']/?([\w./-]+?)(?:/\*)?["']"""
)
# What frameworks provide through a generated config that is not in the repository.
_CONVENTIONS = {
    "$lib": ("src/lib",),
    "@": ("src", "app", "."),
    "~": ("src", "app", "."),
    "~~": (".",),
    "@@": (".",),
    "#shared": ("shared",),
}


class Alias(NamedTuple):
    pattern: str  # with at most one `*`
    targets: tuple[str, ...]
    declared: bool  # False for a guess, which proves nothing when it leads nowhere

    def expand(self, specifier: str) -> list[str]:
        head, star, tail = self.pattern.partition("*")
        if not star:
            return list(self.targets) if specifier == head else []
        if not (specifier.startswith(head) and specifier.endswith(tail)):
            return []
        middle = specifier[len(head) : len(specifier) - len(tail)]
        return [target.replace("*", middle) for target in self.targets]


class Packages:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.unreadable: set[str] = set()
        self._json: dict[str, dict[str, Any]] = {}
        self._aliases: dict[str, list[Alias]] = {}

    def json(self, path: str) -> dict[str, Any]:
        if path not in self._json:
            text = (self.files.read(path) or b"{}").decode("utf-8-sig", "replace")
            try:
                self._json[path] = _table(_load_jsonc(text))
            except (ValueError, RecursionError):
                self._json[path] = {}
                self.unreadable.add(path)
        return self._json[path]

    def nearest(self, folder: str, *names: str) -> str | None:
        """The first of `names` in `folder` or above it."""
        while True:
            for name in names:
                if (path := self.files.join(folder, name)) in self.files.paths:
                    return path
            if self.files.to_top(folder) == ".":
                return None
            folder = self.files.join(folder, "..")

    def dependencies(self, folder: str) -> set[str]:
        """The packages that the manifests at and above `folder` name."""
        manifest = self.nearest(folder, "package.json")
        if not manifest:
            return set()
        own = {name for key in _DEPENDENCIES for name in _table(self.json(manifest).get(key))}
        if self.files.to_top(dirname(manifest)) == ".":
            return own
        return own | self.dependencies(self.files.join(dirname(manifest), ".."))

    @cached_property
    def workspace(self) -> dict[str, str]:
        """The folder of each package in the repository, by name."""
        manifests = sorted(p for p in self.files.paths if p.endswith("package.json"))
        named = ((self.json(p).get("name"), p) for p in filter(_is_own_manifest, manifests))
        return {name: dirname(path) for name, path in named if isinstance(name, str)}

    def used_folders(self) -> list[str]:
        """The workspace packages outside the app that it depends on, however indirectly."""
        found: list[str] = []
        pending = [""] if self.files.prefix else []
        while pending:
            for name in sorted(self.dependencies(pending.pop()) & self.workspace.keys()):
                folder = self.workspace[name]
                if folder.startswith("../") and not folder.endswith("..") and folder not in found:
                    found.append(folder)
                    pending.append(folder)
        return found

    def provider(self, importer: str, path: str) -> str | None:
        """The other workspace package that holds `path`, if `importer`'s own depends on it."""
        ours, theirs = (self.nearest(dirname(one), "package.json") for one in (importer, path))
        name = self.json(theirs).get("name") if theirs and theirs != ours else None
        is_known = isinstance(name, str) and name in self.workspace
        return name if is_known and name in self.dependencies(dirname(importer)) else None

    def package_aliases(self, name: str) -> list[Alias]:
        """How a workspace package's name and subpaths may lead to its sources."""
        return self.entry_points(name) + self._folders(self.workspace[name], name, ("src", "."))

    def entry_points(self, name: str) -> list[Alias]:
        """What a workspace package's manifest lets others import."""
        folder = self.workspace[name]
        manifest = self.json(self.files.join(folder, "package.json"))
        exports = manifest.get("exports")
        if not any(key.startswith(".") for key in _table(exports)):
            main = [exports, *map(manifest.get, ("source", "module", "main", "types"))]
            exports = {".": main} if exports else {".": main, "./*": "./*"}
        subpaths = {name + key[1:]: value for key, value in _table(exports).items()}
        return self._mapped(folder, subpaths)

    def aliases(self, folder: str) -> list[Alias]:
        """Strongest first."""
        if folder not in self._aliases:
            config = self.nearest(folder, "tsconfig.json", "jsconfig.json")
            manifest = self.nearest(folder, "package.json")
            key = f"{config}\0{manifest}"
            if key not in self._aliases:
                self._aliases[key] = self._read_aliases(config, manifest)
            self._aliases[folder] = self._aliases[key]
        return self._aliases[folder]

    def _read_aliases(self, config: str | None, manifest: str | None) -> list[Alias]:
        root = dirname(manifest or config or "")
        found = self._tsconfig_aliases(config, set()) if config else []
        found.sort(key=lambda alias: -len(alias.pattern.partition("*")[0]))
        if manifest:
            found += self._mapped(root, _table(self.json(manifest).get("imports")))
        for name in _BUNDLER_CONFIGS:
            text = (self.files.read(self.files.join(root, name)) or b"").decode(errors="replace")
            for block in _ALIAS_BLOCK.findall(text):
                for prefix, target in _ALIAS.findall("".join(block)):
                    found += self._folders(root, prefix.rstrip("/"), (target,))
        for prefix, targets in _CONVENTIONS.items():
            found += self._folders(root, prefix, targets)
        return found

    def _tsconfig_aliases(self, path: str, seen: set[str]) -> list[Alias]:
        options = self._compiler_options(path, seen)
        base, found = None, []
        if isinstance(options.get("baseUrl", (None,))[0], str):
            base = self._place(*options["baseUrl"], dirname(path))
            found.append(Alias("*", (f"{base}/*",), False))
        if "paths" in options:
            paths, folder = options["paths"]
            place = partial(self._place, folder=base or folder, project=dirname(path))
            mapped = _table(paths).items()
            found[:0] = (
                Alias(key, tuple(map(place, _leaves(to))), key != "*") for key, to in mapped
            )
        references = self.json(path).get("references")
        for reference in references if isinstance(references, list) else ():
            target = self._config_at(dirname(path), str(_table(reference).get("path")))
            if target and target not in seen:
                found += self._tsconfig_aliases(target, seen)
        return found

    def _place(self, written: str, folder: str, project: str) -> str:
        """Where a path in a tsconfig leads. `project` is the folder of the one that extends it."""
        _, variable, rest = written.replace("\\", "/").rpartition("${configDir}")
        return self.files.join(project, f".{rest}") if variable else self.files.join(folder, rest)

    def _compiler_options(self, path: str, seen: set[str]) -> dict[str, tuple[Any, str]]:
        """Each option with the folder of the file that set it."""
        seen.add(path)
        config = self.json(path)
        options: dict[str, tuple[Any, str]] = {}
        for name in _leaves(config.get("extends")):
            parent = self._config_at(dirname(path), name)
            if parent and parent not in seen:
                options |= self._compiler_options(parent, set(seen))
        own = _table(config.get("compilerOptions"))
        return options | {key: (value, dirname(path)) for key, value in own.items()}

    def _config_at(self, folder: str, name: str) -> str | None:
        if (package := package_name(name)) in self.workspace:
            folder, name = self.workspace[package], f".{name[len(package) :]}"
        spellings = (name, f"{name}.json", f"{name}/tsconfig.json")
        paths = (self._place(spelling, folder, folder) for spelling in spellings)
        return next((path for path in paths if path in self.files.paths), None)

    def _mapped(self, folder: str, table: dict[str, Any]) -> list[Alias]:
        """A manifest's `exports` or `imports`. They name build output, and we read the sources."""
        found = []
        for pattern, value in table.items():
            targets = _leaves(value)
            targets += [re.sub(r"\b(dist|build|lib)/", "src/", t, count=1) for t in targets]
            paths = tuple(self.files.join(folder, target) for target in targets)
            found.append(Alias(pattern, paths, False))
        return found

    def _folders(self, root: str, prefix: str, targets: tuple[str, ...]) -> list[Alias]:
        paths = tuple(self.files.join(root, target) for target in targets)
        below = tuple(f"{path}/*" for path in paths)
        return [Alias(prefix, paths, False), Alias(f"{prefix}/*", below, False)]


def package_name(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def _is_own_manifest(path: str) -> bool:
    return basename(path) == "package.json" and "node_modules/" not in path


def _load_jsonc(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        import pyjson5  # slow to import, and most of these files are plain JSON

        try:
            # In a list, so that a file of comments alone is as valid as the compiler finds it.
            return next(iter(pyjson5.decode(f"[{text}\n]")), {})
        except pyjson5.Json5Exception as error:
            raise ValueError from error


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _leaves(value: object) -> list[str]:
    if isinstance(value, str):
        return [value]
    items = value if isinstance(value, list) else _table(value).values()
    return [leaf for item in items for leaf in _leaves(item)]
